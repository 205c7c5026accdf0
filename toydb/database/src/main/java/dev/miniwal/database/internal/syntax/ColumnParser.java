package dev.miniwal.database.internal.syntax;

import static dev.miniwal.database.internal.SqlState.INVALID_PARAMETER_VALUE;
import static dev.miniwal.database.internal.SqlState.SYNTAX_ERROR;
import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.syntax.Ddl.CheckClause;
import dev.miniwal.database.internal.syntax.Ddl.ColumnClause;
import dev.miniwal.database.internal.syntax.Ddl.ConstraintClause;
import dev.miniwal.database.internal.syntax.Ddl.IdentityClause;
import dev.miniwal.database.internal.syntax.Ddl.KeyClause;
import dev.miniwal.database.internal.syntax.Ddl.ReferencesClause;
import dev.miniwal.database.internal.syntax.Ddl.SequenceOptions;
import dev.miniwal.database.internal.syntax.Ddl.Written;
import dev.miniwal.database.internal.syntax.Expression.TypeName;
import dev.miniwal.database.internal.syntax.Statement.Name;
import dev.miniwal.database.internal.syntax.Statement.QualifiedName;
import dev.miniwal.database.internal.type.Style;
import dev.miniwal.database.internal.type.TextForm;
import dev.miniwal.database.internal.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Parses what a table is made of: columns, constraints and the options of sequences. */
final class ColumnParser {
    private final Tokens tokens;
    private final ExpressionParser expressions;

    ColumnParser(Tokens tokens, ExpressionParser expressions) {
        this.tokens = tokens;
        this.expressions = expressions;
    }

    boolean atTableConstraint() {
        return tokens.atAny("constraint", "primary", "unique", "check", "foreign", "not")
                || (tokens.at("exclude")
                        && (tokens.peek(1).is("using") || tokens.peek(1).is("(")));
    }

    /** The column's constraints are added to the table's. */
    ColumnClause column(List<ConstraintClause> constraints) {
        Name name = tokens.name();
        TypeName type = TypeNames.parse(tokens);
        boolean notNull = false;
        boolean nullable = false;
        Written<Expression> defaultValue = null;
        IdentityClause identity = null;
        while (!tokens.atAny(",", ")") && !tokens.atStatementEnd()) {
            String constraint = tokens.accept("constraint") ? tokens.name().text() : null;
            tokens.refuse("storage", "compression");
            if (!nullable && tokens.accept("not", "null")) {
                notNull = true;
            } else if (!notNull && tokens.accept("null")) {
                nullable = true;
            } else if (defaultValue == null && identity == null && tokens.accept("default")) {
                defaultValue = tokens.written(expressions::arithmetic);
            } else if (defaultValue == null && identity == null && tokens.at("generated")) {
                identity = identity();
            } else if (tokens.at("collate")) {
                expressions.collation();
            } else {
                constraints.add(constraint(constraint, List.of(name)));
            }
        }
        return new ColumnClause(name, type, notNull, defaultValue, identity);
    }

    IdentityClause identity() {
        boolean always = generatedAlways();
        tokens.expect("as");
        tokens.refuseAs("a generated column", "(");
        tokens.expect("identity");
        return new IdentityClause(
                always, tokens.at("(") ? tokens.enclosed(this::sequenceOptions) : SequenceOptions.NONE);
    }

    boolean generatedAlways() {
        tokens.expect("generated");
        if (tokens.accept("always")) {
            return true;
        }
        tokens.expect("by", "default");
        return false;
    }

    ConstraintClause tableConstraint() {
        String name = tokens.accept("constraint") ? tokens.name().text() : null;
        tokens.refuse("exclude");
        tokens.refuseAs("NOT NULL as a table constraint", "not");
        return constraint(name, List.of());
    }

    /** With no column, the constraint names its own. */
    private ConstraintClause constraint(@Nullable String name, List<Name> column) {
        int position = tokens.position();
        if (tokens.accept("check")) {
            Written<Expression> condition = tokens.enclosed(() -> tokens.written(expressions::expression));
            tokens.accept("no", "inherit");
            return new CheckClause(name, condition, valid());
        } else if (column.isEmpty() ? tokens.accept("foreign", "key") : tokens.at("references")) {
            return references(name, column.isEmpty() ? tokens.inParentheses(tokens::name) : column);
        }
        boolean primary = tokens.accept("primary", "key");
        if (!primary) {
            tokens.expect("unique");
        }
        boolean nullsDistinct = nullsDistinct();
        tokens.refuseAs("a constraint made from an index", "using");
        KeyClause key = new KeyClause(
                name,
                primary,
                column.isEmpty() ? tokens.inParentheses(tokens::name) : column,
                included(),
                nullsDistinct,
                position);
        storageParameters();
        tokens.accept("not", "deferrable");
        tokens.accept("initially", "immediate");
        tokens.refuseAs("a deferrable key", "deferrable", "initially");
        tokens.refuseAs("a tablespace", "using");
        return key;
    }

    boolean nullsDistinct() {
        return tokens.accept("nulls", "distinct") || !tokens.accept("nulls", "not", "distinct");
    }

    List<Name> included() {
        return tokens.accept("include") ? tokens.inParentheses(tokens::name) : List.of();
    }

    private boolean valid() {
        if (tokens.accept("not", "enforced")) {
            throw tokens.unsupported("NOT ENFORCED");
        }
        tokens.accept("enforced");
        return !tokens.accept("not", "valid");
    }

    private ConstraintClause references(@Nullable String name, List<Name> columns) {
        tokens.expect("references");
        QualifiedName parent = tokens.qualifiedName();
        List<Name> parentColumns = tokens.namesInParentheses();
        boolean matchFull = !tokens.accept("match", "simple") && tokens.accept("match", "full");
        tokens.refuseAs("MATCH PARTIAL", "match");
        String onDelete = action("delete", "no action");
        String onUpdate = action("update", "no action");
        onDelete = action("delete", onDelete);
        boolean deferrable = !tokens.accept("not", "deferrable") && tokens.accept("deferrable");
        boolean deferred = !tokens.accept("initially", "immediate") && tokens.accept("initially", "deferred");
        deferrable |= tokens.accept("deferrable") || deferred;
        return new ReferencesClause(
                name, columns, parent, parentColumns, matchFull, onDelete, onUpdate, deferrable, deferred, valid());
    }

    private String action(String event, String otherwise) {
        if (!tokens.accept("on", event)) {
            return otherwise;
        }
        for (String action : List.of("no action", "restrict", "cascade", "set null", "set default")) {
            if (tokens.accept(action.split(" "))) {
                tokens.refuseAs("SET NULL or SET DEFAULT of some columns", "(");
                return action;
            }
        }
        throw tokens.syntaxError();
    }

    /** pgbench gives a fill factor. It is checked, and is only a hint. */
    void storageParameters() {
        if (tokens.accept("with")) {
            tokens.inParentheses(this::fillFactor);
        }
    }

    private long fillFactor() {
        if (!tokens.accept("fillfactor", "=")) {
            throw tokens.unsupported("storage parameter " + quote(tokens.label()));
        }
        long percent =
                tokens.atString() ? (Long) TextForm.parse(tokens.string(), Type.INTEGER, Style.UTC) : tokens.integer();
        if (percent < 10 || percent > 100) {
            throw INVALID_PARAMETER_VALUE.error("fillfactor must be between 10 and 100, not " + percent);
        }
        return percent;
    }

    SequenceOptions sequenceOptions() {
        TypeName type = null;
        Map<String, Optional<Long>> numbers = new HashMap<>();
        Boolean cycle = null;
        List<Name> ownedBy = null;
        QualifiedName name = null;
        while (!tokens.atStatementEnd() && !tokens.atAny(")", ",")) {
            tokens.accept("set");
            if (tokens.accept("as")) {
                type = TypeNames.parse(tokens);
            } else if (tokens.at("cycle") || tokens.peek(1).is("cycle")) {
                cycle = !tokens.accept("no");
                tokens.expect("cycle");
            } else if (tokens.accept("owned", "by")) {
                ownedBy = tokens.accept("none") ? List.of() : dotted();
            } else if (tokens.accept("sequence", "name")) {
                name = tokens.qualifiedName();
            } else {
                sequenceNumber(numbers);
            }
        }
        return new SequenceOptions(type, numbers, cycle, ownedBy, name);
    }

    private void sequenceNumber(Map<String, Optional<Long>> numbers) {
        boolean none = tokens.accept("no");
        if (!tokens.atAny("minvalue", "maxvalue")
                && (none || !tokens.atAny("increment", "start", "restart", "cache"))) {
            throw tokens.syntaxError();
        }
        int position = tokens.position();
        String option = tokens.take().text();
        boolean given = !none
                && (tokens.acceptAny("by", "with")
                        || !option.equals("restart")
                        || tokens.at("-")
                        || tokens.peek().kind() == Token.Kind.NUMBER);
        if (numbers.put(option, given ? Optional.of(tokens.signedNumber()) : Optional.empty()) != null) {
            throw SYNTAX_ERROR.error("conflicting or redundant options", position);
        }
    }

    /** A column with its table, and perhaps more before that. */
    List<Name> dotted() {
        List<Name> names = new ArrayList<>(List.of(tokens.name()));
        do {
            tokens.expect(".");
            names.add(new Name(tokens.label(), names.get(0).position()));
        } while (tokens.at("."));
        return names;
    }
}
