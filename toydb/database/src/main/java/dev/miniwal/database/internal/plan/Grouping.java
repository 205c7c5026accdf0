package dev.miniwal.database.internal.plan;

import static dev.miniwal.database.internal.SqlState.GROUPING_ERROR;
import static dev.miniwal.database.internal.SqlState.quote;
import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Call;
import dev.miniwal.database.internal.expression.Scalar.Field;
import dev.miniwal.database.internal.expression.Scope;
import dev.miniwal.database.internal.function.Routine.Accumulator;
import dev.miniwal.database.internal.function.Rows;
import dev.miniwal.database.internal.type.Footprint;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * {@code GROUP BY} and aggregates. A group's row is its first input row followed by the aggregates' results, so the
 * select list needs no rewriting, only a check that it reads no column on which the group's rows may differ.
 */
final class Grouping {
    private static final int ACCUMULATOR_BYTES = 64;

    private record Aggregate(Call call, boolean distinct, Scalar filter) {}

    private final int width;
    private final List<Aggregate> aggregates = new ArrayList<>();
    private final List<Scalar> keys = new ArrayList<>();

    Grouping(int width) {
        this.width = width;
    }

    Scalar addAggregate(Call call, boolean distinct, Scalar filter) {
        Aggregate aggregate = new Aggregate(call, distinct, filter);
        if (!aggregates.contains(aggregate)) {
            aggregates.add(aggregate);
        }
        return new Field(call.type(), width + aggregates.indexOf(aggregate));
    }

    void addKey(Scalar key, int position) {
        if (readsAggregate(key)) {
            throw GROUPING_ERROR.error("aggregate functions are not allowed in GROUP BY", position);
        }
        keys.add(key);
    }

    private boolean readsAggregate(Scalar scalar) {
        return scalar instanceof Field field
                ? field.index() >= width
                : scalar.operands().stream().anyMatch(this::readsAggregate);
    }

    boolean isEmpty() {
        return aggregates.isEmpty() && keys.isEmpty();
    }

    /** Grouping by a whole primary key decides every column. */
    void check(Scalar scalar, Scope scope, List<Scalar> primaryKey) {
        if (keys.contains(scalar) || (!primaryKey.isEmpty() && keys.containsAll(primaryKey))) {
            return;
        }
        if (scalar instanceof Field field && field.index() < width) {
            Scope.Variable column = scope.variables().get(field.index());
            throw GROUPING_ERROR.error("column " + quote(column.table() + "." + column.name())
                    + " must appear in the GROUP BY clause or be used in an aggregate function");
        }
        scalar.operands().forEach(operand -> check(operand, scope, primaryKey));
    }

    Rows group(Rows input, Execution run) {
        Map<Object[], Group> groups = new TreeMap<>(Sorting.byAll(keys));
        if (keys.isEmpty()) {
            groups.put(Scalar.NO_ROW, new Group(Scalar.NO_ROW, run));
        }
        for (Object[] row = input.next(); row != null; row = input.next()) {
            Object[] key = Scalar.evaluateAll(keys, row, run);
            Group group = groups.get(key);
            if (group == null) {
                run.hold(
                        Footprint.ofRow(key) + Footprint.ofRow(row) + (aggregates.size() + 1L) * ACCUMULATOR_BYTES,
                        "GROUP BY");
                group = new Group(row, run);
                groups.put(key, group);
            }
            group.add(row, run);
        }
        return Rows.of(groups.values().stream().map(Group::result));
    }

    private final class Group {
        private final Object[] first;
        private final Accumulator[] accumulators = new Accumulator[aggregates.size()];

        Group(Object[] first, Execution run) {
            this.first = first;
            for (int i = 0; i < accumulators.length; i++) {
                Call call = aggregates.get(i).call();
                Accumulator accumulator =
                        (Accumulator) requireNonNull(call.routine().call(Scalar.NO_ROW, run.context()));
                accumulators[i] = aggregates.get(i).distinct() ? new Distinct(accumulator, call) : accumulator;
            }
        }

        void add(Object[] row, Execution run) {
            for (int i = 0; i < accumulators.length; i++) {
                Aggregate aggregate = aggregates.get(i);
                if (aggregate.filter().holds(row, run)) {
                    Object[] arguments = Scalar.evaluateAll(aggregate.call().operands(), row, run);
                    int grown = arguments.length > 0 && arguments[0] == null ? 0 : accumulators[i].add(arguments);
                    if (grown != 0) {
                        run.hold(grown, "an aggregate");
                    }
                }
            }
        }

        Object[] result() {
            Object[] row = Arrays.copyOf(first, width + accumulators.length);
            for (int i = 0; i < accumulators.length; i++) {
                row[width + i] = accumulators[i].result();
            }
            return row;
        }
    }

    /** Passes each value on once, in order, as PostgreSQL does. */
    private static final class Distinct implements Accumulator {
        private final Accumulator target;
        private final Set<Object[]> seen;

        Distinct(Accumulator target, Call call) {
            this.target = target;
            this.seen = new TreeSet<>(Sorting.byAll(call.operands()));
        }

        @Override
        public int add(Object[] arguments) {
            return seen.add(arguments) ? Math.toIntExact(Footprint.ofRow(arguments)) : 0;
        }

        @Override
        public @Nullable Object result() {
            seen.forEach(target::add);
            return target.result();
        }
    }
}
