package dev.miniwal.database.internal.plan;

import static dev.miniwal.database.internal.SqlState.DATATYPE_MISMATCH;
import static dev.miniwal.database.internal.SqlState.DUPLICATE_COLUMN;
import static dev.miniwal.database.internal.SqlState.SYNTAX_ERROR;
import static dev.miniwal.database.internal.SqlState.UNDEFINED_COLUMN;
import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.expression.Binder;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Call;
import dev.miniwal.database.internal.expression.Scalar.Constant;
import dev.miniwal.database.internal.expression.Scope;
import dev.miniwal.database.internal.expression.Typing;
import dev.miniwal.database.internal.function.Routine;
import dev.miniwal.database.internal.syntax.Expression;
import dev.miniwal.database.internal.syntax.Expression.Default;
import dev.miniwal.database.internal.syntax.Parser;
import dev.miniwal.database.internal.syntax.Statement.Assignment;
import dev.miniwal.database.internal.syntax.Statement.Name;
import dev.miniwal.database.internal.table.Definition;
import dev.miniwal.database.internal.table.TypedTable;
import dev.miniwal.database.internal.type.Casts;
import dev.miniwal.database.sql.SqlException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Binds values to the columns of a table that is written. */
final class Targets {
    private final TypedTable table;
    private final Definition definition;
    private final Typing typing;

    Targets(TypedTable table, Typing typing) {
        this.table = table;
        this.definition = table.definition();
        this.typing = typing;
    }

    /** The numbers of the named columns, or of all if none is named. */
    List<Integer> columns(List<Name> names) {
        return names.isEmpty()
                ? IntStream.range(0, definition.columns().size()).boxed().toList()
                : resolve(definition, names);
    }

    static List<Integer> resolve(Definition definition, List<Name> names) {
        List<Integer> columns = new ArrayList<>();
        for (Name name : names) {
            int column = definition.indexOf(name.text());
            if (column < 0) {
                throw UNDEFINED_COLUMN.error(
                        "column " + quote(name.text()) + " of relation " + quote(definition.name()) + " does not exist",
                        name.position());
            } else if (columns.contains(column)) {
                throw duplicate(name);
            }
            columns.add(column);
        }
        return columns;
    }

    static SqlException duplicate(Name column) {
        return DUPLICATE_COLUMN.error(
                "column " + quote(column.text()) + " specified more than once", column.position());
    }

    Scalar value(int column, Expression expression, Binder binder) {
        return expression instanceof Default
                ? defaultOf(column)
                : cast(column, binder.bind(expression), expression.position());
    }

    Scalar cast(int column, Scalar value, int position) {
        return cast(definition.columns().get(column), value, typing, position);
    }

    static Scalar cast(Definition.Attribute column, Scalar value, Typing typing, int position) {
        Scalar cast = typing.tryCast(value, column.type(), Casts.Strength.ASSIGNMENT);
        if (cast == null) {
            throw DATATYPE_MISMATCH.error(
                    "column " + quote(column.name()) + " is of type "
                            + column.type().base() + " but expression is of type " + value.base(),
                    position);
        }
        return cast;
    }

    Scalar defaultOf(int column) {
        Definition.Attribute attribute = definition.columns().get(column);
        if (attribute.serial()) {
            Routine next = new Routine(
                    "nextval", List.of(), List.of(), Routine.Kind.VOLATILE, true, a -> table.nextSerial(column));
            return new Call(attribute.type(), next, List.of());
        } else if (attribute.defaultSql().isEmpty()) {
            return new Constant(attribute.type(), null);
        }
        return value(column, Parser.expression(attribute.defaultSql()), new Binder(typing, Scope.EMPTY, "DEFAULT"));
    }

    /** A value for every column: the given ones for theirs, and defaults for the rest. */
    List<Scalar> wholeRow(List<Integer> columns, List<Scalar> given) {
        List<Scalar> row = new ArrayList<>();
        for (int column = 0; column < definition.columns().size(); column++) {
            int index = columns.indexOf(column);
            row.add(index >= 0 && index < given.size() ? given.get(index) : defaultOf(column));
        }
        return row;
    }

    /** A value for every column: the assigned ones, and for the rest what the row had. */
    List<Scalar> assign(List<Assignment> assignments, Scope scope) {
        List<Scalar> row = new ArrayList<>();
        IntStream.range(0, definition.columns().size()).forEach(column -> row.add(scope.field(column)));
        Binder binder = new Binder(typing, scope, "UPDATE");
        Set<Integer> assigned = new HashSet<>();
        for (Assignment assignment : assignments) {
            int column = resolve(definition, List.of(assignment.column())).get(0);
            row.set(column, value(column, assignment.value(), binder));
            if (!assigned.add(column)) {
                throw SYNTAX_ERROR.error(
                        "multiple assignments to same column "
                                + quote(assignment.column().text()),
                        assignment.column().position());
            }
        }
        return row;
    }
}
