package dev.miniwal.database.internal.syntax;

import static dev.miniwal.database.internal.SqlState.INVALID_PARAMETER_VALUE;
import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.syntax.Expression.TypeName;
import dev.miniwal.database.internal.syntax.Statement.AddPrimaryKey;
import dev.miniwal.database.internal.syntax.Statement.ColumnClause;
import dev.miniwal.database.internal.syntax.Statement.CreateTable;
import dev.miniwal.database.internal.syntax.Statement.DefaultClause;
import dev.miniwal.database.internal.syntax.Statement.DropTable;
import dev.miniwal.database.internal.syntax.Statement.Name;
import dev.miniwal.database.internal.syntax.Statement.PrimaryKey;
import dev.miniwal.database.internal.syntax.Statement.Truncate;
import dev.miniwal.database.internal.syntax.Statement.Vacuum;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses the statements that make, change and remove tables. */
final class TableParser {
    private static final Set<String> OTHER_OBJECTS = Tokens.words("""
            access aggregate cast collation constraint conversion database default domain event extension foreign
            function global group index language local materialized operator owned policy procedure publication
            recursive role routine rule schema sequence server statistics subscription tablespace temp temporary text
            transform trigger type unique unlogged user view""");

    private final Tokens tokens;
    private final ExpressionParser expressions;

    TableParser(Tokens tokens, ExpressionParser expressions) {
        this.tokens = tokens;
        this.expressions = expressions;
    }

    CreateTable create() {
        expectTable();
        boolean ifNotExists = tokens.accept("if", "not", "exists");
        Name table = tokens.qualifiedName();
        tokens.refuseAs("CREATE TABLE AS", "as");
        tokens.refuse("partition", "of");
        List<ColumnClause> columns = new ArrayList<>();
        List<PrimaryKey> keys = new ArrayList<>();
        tokens.expect("(");
        tokens.refuseAs("a table with no columns", ")");
        do {
            if (tokens.atName()) {
                columns.add(column(keys));
            } else {
                keys.add(tableConstraint());
            }
        } while (tokens.accept(","));
        tokens.expect(")");
        if (tokens.accept("with")) {
            tokens.inParentheses(this::fillFactor);
        }
        tokens.refuse("inherits", "partition", "using", "tablespace", "without", "on");
        return new CreateTable(table, ifNotExists, columns, keys);
    }

    private ColumnClause column(List<PrimaryKey> keys) {
        Name name = tokens.name();
        TypeName type = TypeNames.parse(tokens);
        boolean notNull = false;
        boolean nullable = false;
        DefaultClause defaultValue = null;
        while (!tokens.at(",") && !tokens.at(")")) {
            int position = tokens.position();
            String constraint = constraintName();
            if (tokens.accept("primary", "key")) {
                keys.add(new PrimaryKey(constraint, List.of(name), position));
            } else if (!nullable && tokens.accept("not", "null")) {
                notNull = true;
            } else if (!notNull && tokens.accept("null")) {
                nullable = true;
            } else if (defaultValue == null && tokens.accept("default")) {
                int start = tokens.position();
                defaultValue = new DefaultClause(expressions.arithmetic(), tokens.textFrom(start));
            } else {
                throw tokens.syntaxError();
            }
        }
        return new ColumnClause(name, type, notNull, defaultValue);
    }

    private PrimaryKey tableConstraint() {
        int position = tokens.position();
        String name = constraintName();
        tokens.expect("primary", "key");
        PrimaryKey key = new PrimaryKey(name, tokens.inParentheses(tokens::name), position);
        tokens.refuse("include", "using", "with", "deferrable", "initially");
        return key;
    }

    private @Nullable String constraintName() {
        String name = tokens.accept("constraint") ? tokens.name().text() : null;
        tokens.refuseAs("FOREIGN KEY", "foreign", "references");
        tokens.refuse("unique", "check", "generated", "collate", "like", "deferrable", "initially", "storage");
        return name;
    }

    /** pgbench gives one. It is checked, and is only a hint. */
    private int fillFactor() {
        if (!tokens.accept("fillfactor", "=")) {
            throw tokens.unsupported("storage parameter " + quote(tokens.label()));
        }
        int percent = tokens.integer();
        if (percent < 10 || percent > 100) {
            throw INVALID_PARAMETER_VALUE.error("fillfactor must be between 10 and 100, not " + percent);
        }
        return percent;
    }

    AddPrimaryKey alter() {
        expectTable();
        tokens.refuseAs("ALTER TABLE IF EXISTS", "if");
        tokens.accept("only");
        Name table = tokens.qualifiedName();
        if (tokens.atStatementEnd()) {
            throw tokens.syntaxError();
        }
        if (!tokens.accept("add") || tokens.atName() || tokens.at("column")) {
            throw tokens.unsupported("ALTER TABLE other than ADD PRIMARY KEY");
        }
        PrimaryKey key = tableConstraint();
        tokens.refuseAs("ALTER TABLE with several actions", ",");
        return new AddPrimaryKey(table, key);
    }

    DropTable drop() {
        expectTable();
        boolean ifExists = tokens.accept("if", "exists");
        List<Name> tables = tokens.list(tokens::qualifiedName);
        tokens.acceptAny("cascade", "restrict"); // Nothing can depend on a table.
        return new DropTable(tables, ifExists);
    }

    Truncate truncate() {
        tokens.expect("truncate");
        tokens.accept("table");
        tokens.accept("only");
        List<Name> tables = tokens.list(tokens::qualifiedName);
        boolean restart = !tokens.accept("continue", "identity") && tokens.accept("restart", "identity");
        tokens.acceptAny("cascade", "restrict");
        return new Truncate(tables, restart);
    }

    Vacuum vacuum() {
        tokens.expect("vacuum");
        tokens.refuseAs("VACUUM with an option other than ANALYZE", "full", "freeze", "verbose");
        // There is no planner, so there are no statistics for ANALYZE to gather.
        if (!tokens.acceptAny("analyze", "analyse") && !tokens.accept("(", "analyze", ")")) {
            tokens.refuseAs("VACUUM with an option other than ANALYZE", "(");
        }
        return new Vacuum(tokens.atStatementEnd() ? List.of() : tokens.list(tokens::qualifiedName));
    }

    private void expectTable() {
        String verb = tokens.take().text();
        tokens.accept("or", "replace");
        if (tokens.peek().kind() == Token.Kind.WORD
                && OTHER_OBJECTS.contains(tokens.peek().text())) {
            String more = tokens.peek(1).is("table")
                            || tokens.peek(1).is("index")
                            || tokens.peek(1).is("view")
                    ? " " + tokens.peek(1).text()
                    : "";
            throw tokens.unsupported((verb + " " + tokens.peek().text() + more).toUpperCase(Locale.ROOT));
        }
        tokens.expect("table");
    }
}
