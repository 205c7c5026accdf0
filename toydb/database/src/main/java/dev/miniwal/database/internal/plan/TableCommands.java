package dev.miniwal.database.internal.plan;

import static dev.miniwal.database.internal.SqlState.DUPLICATE_TABLE;
import static dev.miniwal.database.internal.SqlState.INVALID_TABLE_DEFINITION;
import static dev.miniwal.database.internal.SqlState.OBJECT_IN_USE;
import static dev.miniwal.database.internal.SqlState.SUCCESSFUL_COMPLETION;
import static dev.miniwal.database.internal.SqlState.SYNTAX_ERROR;
import static dev.miniwal.database.internal.SqlState.TOO_MANY_COLUMNS;
import static dev.miniwal.database.internal.SqlState.UNDEFINED_COLUMN;
import static dev.miniwal.database.internal.SqlState.UNDEFINED_TABLE;
import static dev.miniwal.database.internal.SqlState.WRONG_OBJECT_TYPE;
import static dev.miniwal.database.internal.SqlState.quote;
import static dev.miniwal.database.internal.SqlState.unsupported;

import dev.miniwal.database.internal.expression.Binder;
import dev.miniwal.database.internal.expression.Scope;
import dev.miniwal.database.internal.expression.Typing;
import dev.miniwal.database.internal.function.Builtins;
import dev.miniwal.database.internal.function.Context;
import dev.miniwal.database.internal.plan.Plan.Outcome;
import dev.miniwal.database.internal.syntax.Expression;
import dev.miniwal.database.internal.syntax.Statement.AddPrimaryKey;
import dev.miniwal.database.internal.syntax.Statement.ColumnClause;
import dev.miniwal.database.internal.syntax.Statement.CreateTable;
import dev.miniwal.database.internal.syntax.Statement.DefaultClause;
import dev.miniwal.database.internal.syntax.Statement.DropTable;
import dev.miniwal.database.internal.syntax.Statement.Name;
import dev.miniwal.database.internal.syntax.Statement.PrimaryKey;
import dev.miniwal.database.internal.syntax.Statement.Truncate;
import dev.miniwal.database.internal.syntax.Statement.Vacuum;
import dev.miniwal.database.internal.table.Definition;
import dev.miniwal.database.internal.table.Definition.Attribute;
import dev.miniwal.database.internal.table.Tables;
import dev.miniwal.database.internal.table.TypedTable;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.sql.SqlException;
import dev.miniwal.database.sql.SqlType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The statements on whole tables. They look their names up as they run. */
final class TableCommands {
    private static final int MAX_COLUMNS = 1600;
    private static final Map<String, SqlType> SERIALS = Map.of(
            "smallserial",
            SqlType.SMALLINT,
            "serial2",
            SqlType.SMALLINT,
            "serial",
            SqlType.INTEGER,
            "serial4",
            SqlType.INTEGER,
            "bigserial",
            SqlType.BIGINT,
            "serial8",
            SqlType.BIGINT);

    private final Tables tables;
    private final Context context;

    TableCommands(Tables tables, Context context) {
        this.tables = tables;
        this.context = context;
    }

    Outcome create(CreateTable create) {
        context.checkWritable("CREATE TABLE");
        String name = create.table().text();
        if (create.columns().size() > MAX_COLUMNS) {
            throw TOO_MANY_COLUMNS.error("tables can have at most " + MAX_COLUMNS + " columns");
        }
        List<Attribute> columns = new ArrayList<>();
        for (ColumnClause column : create.columns()) {
            if (columns.stream()
                    .anyMatch(earlier -> earlier.name().equals(column.name().text()))) {
                throw Targets.duplicate(column.name());
            }
            columns.add(attribute(column));
        }
        Definition definition = new Definition(name, columns, List.of(), "");
        for (PrimaryKey key : create.keys()) {
            definition = withKey(definition, key);
        }
        if (isView(create.table()) || !tables.create(definition)) {
            String message = "relation " + quote(name) + " already exists";
            if (!create.ifNotExists()) {
                throw DUPLICATE_TABLE.error(message);
            }
            context.notice(DUPLICATE_TABLE.notice(message + ", skipping"));
        }
        return Outcome.done("CREATE TABLE");
    }

    private Attribute attribute(ColumnClause column) {
        SqlType serial =
                column.type().modifiers().isEmpty() ? SERIALS.get(column.type().name()) : null;
        Type type = serial != null ? Type.of(serial) : Binder.type(column.type());
        DefaultClause clause = column.defaultValue();
        Attribute attribute = new Attribute(
                column.name().text(),
                type,
                column.notNull() || serial != null,
                serial != null,
                clause == null ? "" : clause.sql());
        if (clause != null) {
            checkDefault(attribute, clause.expression());
        }
        return attribute;
    }

    private void checkDefault(Attribute column, Expression expression) {
        if (column.serial()) {
            throw SYNTAX_ERROR.error(
                    "serial column " + quote(column.name()) + " has a default already", expression.position());
        }
        Typing typing = new Typing(context, null);
        try {
            Targets.cast(
                    column, new Binder(typing, Scope.EMPTY, "DEFAULT").bind(expression), typing, expression.position());
        } catch (SqlException e) {
            throw UNDEFINED_COLUMN.is(e) ? unsupported("a column in a DEFAULT").withPosition(expression.position()) : e;
        }
    }

    private static Definition withKey(Definition definition, PrimaryKey key) {
        List<Integer> columns = Targets.resolve(definition, key.columns());
        if (!definition.key().isEmpty()) {
            throw INVALID_TABLE_DEFINITION.error(
                    "multiple primary keys for table " + quote(definition.name()) + " are not allowed", key.position());
        }
        return definition.withKey(columns, key.name());
    }

    Outcome addPrimaryKey(AddPrimaryKey alter) {
        context.checkWritable("ALTER TABLE");
        TypedTable table = exclusive(alter.table());
        tables.rewrite(table, withKey(table.definition(), alter.key()));
        return Outcome.done("ALTER TABLE");
    }

    Outcome drop(DropTable drop) {
        context.checkWritable("DROP TABLE");
        Set<String> dropped = new HashSet<>();
        for (Name name : drop.tables()) {
            if (drop.ifExists() && !isView(name) && tables.openExclusively(name.text()) == null) {
                context.notice(
                        SUCCESSFUL_COMPLETION.notice("table " + quote(name.text()) + " does not exist, skipping"));
            } else if (dropped.add(name.text())) {
                tables.drop(exclusive(name));
            }
        }
        return Outcome.done("DROP TABLE");
    }

    Outcome truncate(Truncate truncate) {
        context.checkWritable("TRUNCATE TABLE");
        truncate.tables().forEach(name -> tables.truncate(exclusive(name), truncate.restartIdentity()));
        return Outcome.done("TRUNCATE TABLE");
    }

    Outcome vacuum(Vacuum vacuum) {
        vacuum.tables().forEach(name -> tables.vacuum(found(tables.open(name.text()), name)));
        if (vacuum.tables().isEmpty()) {
            tables.names().stream().map(tables::open).filter(Objects::nonNull).forEach(tables::vacuum);
        }
        return Outcome.done("VACUUM");
    }

    private TypedTable exclusive(Name name) {
        TypedTable table = found(tables.openExclusively(name.text()), name);
        if (context.isReading(name.text())) {
            throw OBJECT_IN_USE.error(
                    "table " + quote(name.text()) + " is being read by an open result of this session");
        }
        return table;
    }

    static boolean isView(Name name) {
        return !Builtins.VIEWS.overloads(name.text()).isEmpty();
    }

    static TypedTable found(@Nullable TypedTable table, Name name) {
        if (table != null) {
            return table;
        } else if (isView(name)) {
            throw WRONG_OBJECT_TYPE.error(quote(name.text()) + " is a view, not a table", name.position());
        } else if (name.text().startsWith("pg_")) {
            throw unsupported("system catalog " + quote(name.text())).withPosition(name.position());
        }
        throw UNDEFINED_TABLE.error("relation " + quote(name.text()) + " does not exist", name.position());
    }
}
