package dev.miniwal.database.internal.plan;

import static dev.miniwal.database.internal.SqlState.INVALID_COLUMN_REFERENCE;
import static dev.miniwal.database.internal.SqlState.INVALID_ROW_COUNT_IN_LIMIT_CLAUSE;
import static dev.miniwal.database.internal.SqlState.INVALID_ROW_COUNT_IN_RESULT_OFFSET_CLAUSE;
import static dev.miniwal.database.internal.SqlState.unsupported;

import dev.miniwal.database.internal.SqlState;
import dev.miniwal.database.internal.expression.Binder;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Call;
import dev.miniwal.database.internal.expression.Scalar.Constant;
import dev.miniwal.database.internal.expression.Scalar.Field;
import dev.miniwal.database.internal.expression.Scope;
import dev.miniwal.database.internal.expression.Typing;
import dev.miniwal.database.internal.function.Rows;
import dev.miniwal.database.internal.syntax.Expression;
import dev.miniwal.database.internal.syntax.Expression.Reference;
import dev.miniwal.database.internal.syntax.Statement.Order;
import dev.miniwal.database.internal.syntax.Statement.Select;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.sql.Column;
import dev.miniwal.database.sql.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A query, as a chain of lazy steps: read, filter, group, compute the outputs, drop repeats, sort, lock, cut. */
final class SelectPlan implements Plan, Binder.Extras {
    private final Typing typing;
    private final Input input;
    private final Grouping grouping;
    private final Outputs outputs;
    private final Scalar where;
    private final Scalar having;
    private final List<Sorting.Key> order = new ArrayList<>();
    private final Scalar offset;
    private final Scalar limit;
    private final boolean grouped;
    private final boolean distinct;
    private final @Nullable TableInput locked;
    private final Function<Execution, Rows> reader;

    /** The clauses are bound in PostgreSQL's order, so that of several mistakes the same one is reported. */
    SelectPlan(Select select, Planner planner) {
        typing = planner.typing();
        input = planner.input(select.from());
        grouping = new Grouping(input.width());
        Scope scope = input.scope();
        Binder binder = new Binder(typing, scope, "HAVING", this);
        outputs = new Outputs(select.items(), scope, binder);
        where = new Binder(typing, scope, "WHERE").condition(select.where());
        having = binder.condition(select.having());
        select.orderBy().forEach(key -> orderBy(key, binder));
        select.groupBy().forEach(this::groupBy);
        distinct = select.distinct();
        if (distinct) {
            outputs.settle(typing);
        }
        if (distinct && outputs.values().size() > outputs.shown()) {
            throw INVALID_COLUMN_REFERENCE.error(
                    "for SELECT DISTINCT, ORDER BY expressions must appear in select list");
        }
        offset = rowCount(select.offset(), "OFFSET");
        limit = rowCount(select.limit(), "LIMIT");
        grouped = !grouping.isEmpty() || select.having() != null;
        if (select.forUpdate() && (grouped || distinct)) {
            throw unsupported("FOR UPDATE with DISTINCT, GROUP BY or an aggregate");
        }
        locked = select.forUpdate() && input instanceof TableInput table ? table : null;
        if (grouped) {
            checkGrouping();
        } else if (comesInOrder()) {
            order.clear();
        }
        reader = input.reader(where);
    }

    @Override
    public Scalar aggregate(Call call, boolean distinctArguments, Scalar filter) {
        return grouping.addAggregate(call, distinctArguments, filter);
    }

    @Override
    public Scalar rows(Call call, int position) {
        return input instanceof NoInput none
                ? none.generateFrom(call, position)
                : Binder.Extras.super.rows(call, position);
    }

    private void orderBy(Order key, Binder binder) {
        int found = outputs.find(key.expression(), "ORDER BY");
        int index = found >= 0 ? found : outputs.include(binder.bind(key.expression()));
        order.add(new Sorting.Key(index, settled(index).base(), key.descending(), key.nullsFirst()));
    }

    /** Unlike in ORDER BY, a column of the input wins over an output of the same name. */
    private void groupBy(Expression key) {
        int found =
                key instanceof Reference name && input.scope().has(name.column()) ? -1 : outputs.find(key, "GROUP BY");
        grouping.addKey(
                found >= 0 ? settled(found) : typing.settle(new Binder(typing, input.scope(), "GROUP BY").bind(key)),
                key.position());
    }

    private Scalar settled(int output) {
        outputs.values().set(output, typing.settle(outputs.values().get(output)));
        return outputs.values().get(output);
    }

    private Scalar rowCount(@Nullable Expression expression, String clause) {
        if (expression == null) {
            return new Constant(Type.of(SqlType.BIGINT), null);
        }
        Scalar count = typing.require(
                new Binder(typing, input.scope(), clause).bind(expression),
                SqlType.BIGINT,
                clause,
                expression.position());
        if (readsRow(count)) {
            throw INVALID_COLUMN_REFERENCE.error(
                    "argument of " + clause + " must not contain variables", expression.position());
        }
        return count;
    }

    private static boolean readsRow(Scalar scalar) {
        return scalar instanceof Field || scalar.operands().stream().anyMatch(SelectPlan::readsRow);
    }

    private void checkGrouping() {
        if (input instanceof NoInput none && none.generates()) {
            throw unsupported("a function that returns rows beside an aggregate");
        }
        outputs.values().forEach(value -> grouping.check(value, input.scope(), input.key()));
        grouping.check(having, input.scope(), input.key());
    }

    private boolean comesInOrder() {
        List<Scalar> key = input.key();
        for (int i = 0; i < Math.min(order.size(), key.size()); i++) {
            if (order.get(i).descending()
                    || !outputs.values().get(order.get(i).index()).equals(key.get(i))) {
                return false;
            }
        }
        return !key.isEmpty();
    }

    Outputs outputs() {
        return outputs;
    }

    @Override
    public List<Column> columns() {
        return outputs.columns();
    }

    @Override
    public Outcome start(Execution run) {
        long skip = evaluate(offset, 0, INVALID_ROW_COUNT_IN_RESULT_OFFSET_CLAUSE, "OFFSET", run);
        long take = evaluate(limit, Long.MAX_VALUE, INVALID_ROW_COUNT_IN_LIMIT_CLAUSE, "LIMIT", run);
        if (locked != null) {
            run.context().checkWritable("SELECT FOR UPDATE");
        }
        if (take == 0) {
            return new Outcome("SELECT", Outcome.AS_READ, Rows.NONE);
        }
        Rows rows = run.matching(reader.apply(run), where);
        if (grouped) {
            rows = grouping.group(rows, run).filter(row -> having.holds(row, run));
        }
        if (locked != null) {
            rows = lockInOrder(rows, locked, run).map(row -> outputs.evaluate(row, run));
        } else {
            rows = rows.map(row -> outputs.evaluate(row, run));
            rows = distinct ? Sorting.distinct(rows, outputs.values(), run) : rows;
            rows = order.isEmpty()
                    ? rows
                    : Sorting.sort(rows, order, take + Math.min(skip, Long.MAX_VALUE - take), run);
        }
        return new Outcome("SELECT", Outcome.AS_READ, rows.slice(skip, take));
    }

    /** Sorts first and locks only as rows are asked for, so that a LIMIT locks no more than it returns. */
    private Rows lockInOrder(Rows rows, TableInput table, Execution run) {
        if (order.isEmpty()) {
            return table.lockEach(rows, where, run);
        }
        int sortWidth = outputs.values().size();
        Rows withKeys = rows.map(row -> {
            Object[] both = new Object[sortWidth + row.length];
            order.forEach(
                    key -> both[key.index()] = outputs.values().get(key.index()).evaluate(row, run));
            System.arraycopy(row, 0, both, sortWidth, row.length);
            return both;
        });
        Rows sorted = Sorting.sort(withKeys, order, Long.MAX_VALUE, run);
        return table.lockEach(sorted.map(both -> Arrays.copyOfRange(both, sortWidth, both.length)), where, run);
    }

    private static long evaluate(Scalar count, long ifNull, SqlState ifNegative, String clause, Execution run) {
        long value = count.evaluate(Scalar.NO_ROW, run) instanceof Long given ? given : ifNull;
        if (value < 0) {
            throw ifNegative.error(clause + " must not be negative");
        }
        return value;
    }
}
