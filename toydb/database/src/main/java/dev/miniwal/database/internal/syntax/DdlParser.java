package dev.miniwal.database.internal.syntax;

import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.syntax.Ddl.Action;
import dev.miniwal.database.internal.syntax.Ddl.AddColumn;
import dev.miniwal.database.internal.syntax.Ddl.AddIdentity;
import dev.miniwal.database.internal.syntax.Ddl.AddLabel;
import dev.miniwal.database.internal.syntax.Ddl.Alter;
import dev.miniwal.database.internal.syntax.Ddl.AlterIdentity;
import dev.miniwal.database.internal.syntax.Ddl.AlterSequence;
import dev.miniwal.database.internal.syntax.Ddl.ColumnClause;
import dev.miniwal.database.internal.syntax.Ddl.Comment;
import dev.miniwal.database.internal.syntax.Ddl.ConstraintClause;
import dev.miniwal.database.internal.syntax.Ddl.CreateEnum;
import dev.miniwal.database.internal.syntax.Ddl.CreateIndex;
import dev.miniwal.database.internal.syntax.Ddl.CreateSchema;
import dev.miniwal.database.internal.syntax.Ddl.CreateSequence;
import dev.miniwal.database.internal.syntax.Ddl.CreateTable;
import dev.miniwal.database.internal.syntax.Ddl.CreateTableAs;
import dev.miniwal.database.internal.syntax.Ddl.CreateView;
import dev.miniwal.database.internal.syntax.Ddl.Drop;
import dev.miniwal.database.internal.syntax.Ddl.DropColumn;
import dev.miniwal.database.internal.syntax.Ddl.DropConstraint;
import dev.miniwal.database.internal.syntax.Ddl.DropIdentity;
import dev.miniwal.database.internal.syntax.Ddl.IndexKey;
import dev.miniwal.database.internal.syntax.Ddl.Rename;
import dev.miniwal.database.internal.syntax.Ddl.RenameColumn;
import dev.miniwal.database.internal.syntax.Ddl.RenameConstraint;
import dev.miniwal.database.internal.syntax.Ddl.RenameLabel;
import dev.miniwal.database.internal.syntax.Ddl.SetDefault;
import dev.miniwal.database.internal.syntax.Ddl.SetNotNull;
import dev.miniwal.database.internal.syntax.Ddl.SetSchema;
import dev.miniwal.database.internal.syntax.Ddl.SetType;
import dev.miniwal.database.internal.syntax.Ddl.Truncate;
import dev.miniwal.database.internal.syntax.Ddl.ValidateConstraint;
import dev.miniwal.database.internal.syntax.Ddl.Written;
import dev.miniwal.database.internal.syntax.Expression.TypeName;
import dev.miniwal.database.internal.syntax.Query.Order;
import dev.miniwal.database.internal.syntax.Statement.Name;
import dev.miniwal.database.internal.syntax.Statement.QualifiedName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Parses the statements that make, change and remove definitions. */
final class DdlParser {
    private static final Set<String> OTHER_OBJECTS = Tokens.words("""
access aggregate cast collation constraint conversion database default domain event extension foreign
function group language large materialized operator owned policy procedural procedure publication recursive
role routine rule server statistics subscription tablespace text transform trigger trusted unlogged user""");

    private final Tokens tokens;
    private final QueryParser queries;
    private final ExpressionParser expressions;
    private final ColumnParser columns;

    DdlParser(Tokens tokens, QueryParser queries) {
        this.tokens = tokens;
        this.queries = queries;
        this.expressions = queries.expressions;
        this.columns = new ColumnParser(tokens, expressions);
    }

    private ObjectKind kind(String verb) {
        for (ObjectKind kind : ObjectKind.values()) {
            if (tokens.accept(kind.word())) {
                return kind;
            }
        }
        if (OTHER_OBJECTS.contains(tokens.word())) {
            String more = tokens.peek(1).is("table") || tokens.peek(1).is("view")
                    ? " " + tokens.peek(1).text()
                    : "";
            throw tokens.unsupported((verb + " " + tokens.word() + more).toUpperCase(Locale.ROOT));
        }
        throw tokens.syntaxError();
    }

    Ddl create() {
        boolean replace = tokens.accept("or", "replace");
        if (tokens.at("index") || tokens.at("unique")) {
            return index();
        }
        tokens.acceptAny("global", "local");
        boolean temporary = tokens.acceptAny("temp", "temporary");
        boolean unlogged = !temporary && tokens.peek(1).is("table") && tokens.accept("unlogged");
        ObjectKind kind = kind("create");
        if (kind == ObjectKind.INDEX || (replace && kind != ObjectKind.VIEW)) {
            throw tokens.syntaxError();
        }
        boolean ifNotExists =
                kind != ObjectKind.VIEW && kind != ObjectKind.TYPE && tokens.accept("if", "not", "exists");
        return switch (kind) {
            case TABLE -> table(temporary, unlogged, ifNotExists);
            case SEQUENCE ->
                new CreateSequence(tokens.qualifiedName(), temporary, ifNotExists, columns.sequenceOptions());
            case VIEW -> view(temporary, replace);
            case TYPE -> enumeration();
            default -> {
                tokens.refuse("authorization");
                Name name = tokens.name();
                tokens.refuse("authorization");
                tokens.refuseAs("CREATE SCHEMA with statements", "create", "grant");
                yield new CreateSchema(name, ifNotExists);
            }
        };
    }

    private Ddl table(boolean temporary, boolean unlogged, boolean ifNotExists) {
        QualifiedName name = tokens.qualifiedName();
        tokens.refuse("partition", "of");
        boolean fromQuery =
                !tokens.at("(") || tokens.peek(2).is(",") || tokens.peek(2).is(")");
        List<Name> names = fromQuery ? tokens.namesInParentheses() : List.of();
        List<ColumnClause> clauses = new ArrayList<>();
        List<ConstraintClause> constraints = new ArrayList<>();
        if (!fromQuery && !tokens.accept("(", ")")) {
            tokens.inParentheses(() -> {
                tokens.refuseAs("CREATE TABLE with LIKE", "like");
                return columns.atTableConstraint()
                        ? constraints.add(columns.tableConstraint())
                        : clauses.add(columns.column(constraints));
            });
        }
        columns.storageParameters();
        tokens.accept("without", "oids");
        String onCommit = tokens.accept("on", "commit", "drop")
                ? "drop"
                : tokens.accept("on", "commit", "delete", "rows") ? "delete" : "preserve";
        tokens.accept("on", "commit", "preserve", "rows");
        tokens.refuse("inherits", "partition", "using", "tablespace");
        CreateTable table = new CreateTable(name, temporary, unlogged, ifNotExists, clauses, constraints, onCommit);
        if (!fromQuery) {
            return table;
        }
        tokens.expect("as");
        tokens.refuseAs("CREATE TABLE AS EXECUTE", "execute");
        return new CreateTableAs(
                table, names, queries.query(), tokens.accept("with", "data") || !tokens.accept("with", "no", "data"));
    }

    private Ddl index() {
        boolean unique = tokens.accept("unique");
        tokens.expect("index");
        boolean concurrently = tokens.accept("concurrently");
        boolean ifNotExists = tokens.accept("if", "not", "exists");
        String name = tokens.at("on") && !ifNotExists ? null : tokens.name().text();
        tokens.expect("on");
        QualifiedName table = queries.tableName();
        if (tokens.accept("using") && !tokens.accept("btree")) {
            throw tokens.unsupported("index method " + quote(tokens.label()));
        }
        List<IndexKey> keys = tokens.inParentheses(() -> {
            Written<Expression> value = tokens.written(expressions::expression);
            // These order by bytes, as every index here does.
            tokens.acceptAny("text_pattern_ops", "varchar_pattern_ops", "bpchar_pattern_ops");
            if (tokens.atName() && !tokens.at("nulls")) {
                throw tokens.unsupported("operator class " + quote(tokens.label()));
            }
            Order order = expressions.orderOf(value.tree());
            return new IndexKey(value, order.descending(), order.nullsFirst());
        });
        List<Name> included = columns.included();
        boolean nullsDistinct = columns.nullsDistinct();
        columns.storageParameters();
        tokens.refuse("tablespace");
        return new CreateIndex(
                name,
                table,
                unique,
                concurrently,
                ifNotExists,
                keys,
                included,
                nullsDistinct,
                tokens.accept("where") ? tokens.written(expressions::expression) : null);
    }

    private Ddl view(boolean temporary, boolean replace) {
        QualifiedName name = tokens.qualifiedName();
        List<Name> names = tokens.namesInParentheses();
        tokens.refuseAs("a view with options", "with");
        tokens.expect("as");
        Ddl view = new CreateView(name, temporary, replace, names, tokens.written(queries::query));
        tokens.refuseAs("WITH CHECK OPTION", "with");
        return view;
    }

    private Ddl enumeration() {
        QualifiedName name = tokens.qualifiedName();
        if (!tokens.accept("as", "enum")) {
            throw tokens.unsupported("CREATE TYPE other than AS ENUM");
        }
        return new CreateEnum(name, tokens.accept("(", ")") ? List.of() : tokens.inParentheses(tokens::string));
    }

    Ddl drop() {
        ObjectKind kind = kind("drop");
        tokens.accept("concurrently");
        boolean ifExists = tokens.accept("if", "exists");
        return new Drop(kind, tokens.list(tokens::qualifiedName), ifExists, cascade());
    }

    private boolean cascade() {
        return !tokens.accept("restrict") && tokens.accept("cascade");
    }

    Ddl truncate() {
        tokens.accept("table");
        List<QualifiedName> tables = tokens.list(queries::tableName);
        return new Truncate(
                tables, !tokens.accept("continue", "identity") && tokens.accept("restart", "identity"), cascade());
    }

    Ddl comment() {
        tokens.expect("on");
        if (tokens.accept("column")) {
            List<Name> names = columns.dotted();
            int last = names.size() - 1;
            QualifiedName table = new QualifiedName(
                    last > 1 ? names.get(last - 2).text() : null,
                    names.get(last - 1).text(),
                    names.get(0).position());
            return new Comment(ObjectKind.TABLE, table, names.get(last), null, commentText());
        } else if (tokens.accept("constraint")) {
            Name constraint = tokens.name();
            tokens.expect("on");
            return new Comment(ObjectKind.TABLE, tokens.qualifiedName(), null, constraint, commentText());
        }
        return new Comment(kind("comment on"), tokens.qualifiedName(), null, null, commentText());
    }

    private String commentText() {
        tokens.expect("is");
        return tokens.accept("null") ? "" : tokens.string();
    }

    Ddl alter() {
        ObjectKind kind = kind("alter");
        boolean ifExists = tokens.accept("if", "exists");
        QualifiedName name = queries.tableName();
        tokens.refuseAs("OWNER TO", "owner");
        if (tokens.atStatementEnd()) {
            throw tokens.syntaxError();
        } else if (tokens.accept("rename")) {
            return new Alter(kind, name, ifExists, List.of(rename(kind)));
        } else if (tokens.accept("set", "schema")) {
            return new Alter(kind, name, ifExists, List.of(new SetSchema(tokens.name())));
        }
        return new Alter(
                kind,
                name,
                ifExists,
                switch (kind) {
                    case TABLE -> tokens.list(this::tableAction);
                    case SEQUENCE -> List.of(new AlterSequence(columns.sequenceOptions()));
                    default -> List.of(addLabel(kind));
                });
    }

    private Action rename(ObjectKind kind) {
        if (tokens.accept("to")) {
            return new Rename(tokens.name().text());
        } else if (kind == ObjectKind.TYPE && tokens.accept("value")) {
            String label = tokens.string();
            tokens.expect("to");
            return new RenameLabel(label, tokens.string());
        }
        boolean constraint = tokens.accept("constraint");
        tokens.accept("column");
        Name old = tokens.name();
        tokens.expect("to");
        return constraint
                ? new RenameConstraint(old, tokens.name().text())
                : new RenameColumn(old, tokens.name().text());
    }

    private Action addLabel(ObjectKind kind) {
        if (kind != ObjectKind.TYPE || !tokens.accept("add", "value")) {
            throw tokens.unsupported("this form of ALTER " + kind);
        }
        boolean ifNotExists = tokens.accept("if", "not", "exists");
        String label = tokens.string();
        boolean before = tokens.at("before");
        return new AddLabel(label, ifNotExists, tokens.acceptAny("before", "after") ? tokens.string() : null, before);
    }

    private Action tableAction() {
        if (tokens.accept("add")) {
            if (columns.atTableConstraint()) {
                return columns.tableConstraint();
            }
            tokens.accept("column");
            boolean ifNotExists = tokens.accept("if", "not", "exists");
            List<ConstraintClause> constraints = new ArrayList<>();
            return new AddColumn(columns.column(constraints), constraints, ifNotExists);
        } else if (tokens.accept("drop")) {
            boolean constraint = tokens.accept("constraint");
            tokens.accept("column");
            boolean ifExists = tokens.accept("if", "exists");
            return constraint
                    ? new DropConstraint(tokens.name(), ifExists, cascade())
                    : new DropColumn(tokens.name(), ifExists, cascade());
        } else if (tokens.accept("validate", "constraint")) {
            return new ValidateConstraint(tokens.name());
        } else if (tokens.accept("alter")) {
            tokens.refuseAs("ALTER CONSTRAINT", "constraint");
            tokens.accept("column");
            return columnAction(tokens.name());
        }
        boolean known = tokens.atAny(
                "attach", "cluster", "detach", "disable", "enable", "force", "inherit", "no", "not", "of", "owner",
                "replica", "reset", "set");
        throw known
                ? tokens.unsupported("ALTER TABLE ... " + tokens.word().toUpperCase(Locale.ROOT))
                : tokens.syntaxError();
    }

    private Action columnAction(Name column) {
        if (tokens.accept("type") || tokens.accept("set", "data", "type")) {
            TypeName type = TypeNames.parse(tokens);
            expressions.collation();
            return new SetType(column, type, expressions.after("using"));
        } else if (tokens.accept("set", "default")) {
            return new SetDefault(column, tokens.written(expressions::expression));
        } else if (tokens.accept("drop", "default")) {
            return new SetDefault(column, null);
        } else if (tokens.accept("set", "not", "null")) {
            return new SetNotNull(column, true);
        } else if (tokens.accept("drop", "not", "null")) {
            return new SetNotNull(column, false);
        } else if (tokens.accept("add")) {
            return new AddIdentity(column, columns.identity());
        } else if (tokens.accept("drop", "identity")) {
            return new DropIdentity(column, tokens.accept("if", "exists"));
        } else if (!tokens.at("restart") && !tokens.accept("set")) {
            tokens.refuseAs("this form of ALTER COLUMN", "reset", "drop");
            throw tokens.syntaxError();
        }
        tokens.refuseAs("this form of ALTER COLUMN", "statistics", "storage", "compression", "expression", "(");
        return new AlterIdentity(
                column, tokens.at("generated") ? columns.generatedAlways() : null, columns.sequenceOptions());
    }
}
