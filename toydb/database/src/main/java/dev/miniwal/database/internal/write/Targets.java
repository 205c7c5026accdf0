package dev.miniwal.database.internal.write;

import static dev.miniwal.database.internal.SqlState.GENERATED_ALWAYS;
import static dev.miniwal.database.internal.SqlState.SYNTAX_ERROR;
import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.bind.Binder;
import dev.miniwal.database.internal.bind.Binding;
import dev.miniwal.database.internal.bind.Scope;
import dev.miniwal.database.internal.catalog.Attribute;
import dev.miniwal.database.internal.catalog.StoredSql;
import dev.miniwal.database.internal.catalog.Table;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Constant;
import dev.miniwal.database.internal.syntax.Expression;
import dev.miniwal.database.internal.syntax.Expression.Default;
import dev.miniwal.database.internal.syntax.Statement.Assignment;
import dev.miniwal.database.internal.syntax.Statement.Name;
import dev.miniwal.database.internal.table.TypedTable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Binds values to the columns of a table that is written. */
final class Targets {
    private final Table table;
    private final Binding binding;
    private final Map<Integer, Scalar> defaults = new HashMap<>();

    Targets(TypedTable table, Binding binding) {
        this.table = table.definition();
        this.binding = binding;
    }

    /** The numbers of the named columns, or of all if none is named. */
    List<Integer> columns(List<Name> names) {
        return names.isEmpty() ? table.liveColumns() : table.require(names);
    }

    Scalar cast(int column, Scalar value, int position) {
        return binding.typing().assign(value, table.columns().get(column), position);
    }

    Scalar defaultOf(int column) {
        Attribute attribute = table.columns().get(column);
        StoredSql sql = attribute.defaultValue();
        return defaults.computeIfAbsent(
                column,
                none -> sql == null
                        ? new Constant(attribute.type(), null)
                        : cast(column, binding.stored(table, sql, 0), 0));
    }

    /** What a column gets for a value that a statement gives. An identity column may refuse it, or ignore it. */
    Scalar given(int column, Scalar value, String overriding, int position) {
        Scalar cast = cast(column, value, position);
        Attribute attribute = table.columns().get(column);
        if (attribute.identity() == Attribute.Identity.ALWAYS && overriding.isEmpty()) {
            throw GENERATED_ALWAYS
                    .error("column " + quote(attribute.name()) + " can only be given its DEFAULT")
                    .withDetail("It is an identity column defined as GENERATED ALWAYS.");
        }
        return attribute.identity() != Attribute.Identity.NONE && overriding.equals("user") ? defaultOf(column) : cast;
    }

    Scalar value(int column, Expression expression, Binder binder, String overriding) {
        return expression instanceof Default
                ? defaultOf(column)
                : given(column, binder.bind(expression), overriding, expression.position());
    }

    /** A value for every column: the given ones for theirs, and defaults for the rest. */
    List<Scalar> wholeRow(List<Integer> columns, List<Scalar> given) {
        Scalar[] row = new Scalar[table.columns().size()];
        IntStream.range(0, given.size()).forEach(i -> row[columns.get(i)] = given.get(i));
        Arrays.setAll(row, column -> row[column] != null ? row[column] : defaultOf(column));
        return List.of(row);
    }

    /** The assigned values by their columns, in the order of those. */
    Map<Integer, Scalar> assign(List<Assignment> assignments, Scope scope) {
        Map<Integer, Scalar> values = new TreeMap<>();
        Binder binder = new Binder(binding, scope, "UPDATE");
        for (Assignment assignment : assignments) {
            int column = table.require(assignment.column());
            if (values.put(column, value(column, assignment.value(), binder, "")) != null) {
                throw SYNTAX_ERROR.error(
                        "multiple assignments to same column "
                                + quote(assignment.column().text()),
                        assignment.column().position());
            }
        }
        return values;
    }

    static Object[] assigned(Map<Integer, Scalar> assignments, Object[] old, Object[] row, Execution run) {
        Object[] changed = old.clone();
        assignments.forEach((column, value) -> changed[column] = value.evaluate(row, run));
        return changed;
    }
}
