package dev.miniwal.database.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.expression.Cursor;
import dev.miniwal.database.internal.expression.Deparser;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * {@code GROUP BY} and aggregates, by hashing. A group's row is its first input row with the aggregates' results in their
 * slots, so the select list needs no rewriting. Groups come out in the order of their keys.
 */
public record Aggregate(Operator input, List<Scalar> keys, List<AggregateCall> calls, Carried slots)
        implements Operator {
    private static final int STATE_BYTES = 96;

    private static final class Group {
        final Object[] first;
        final AggregateCall.State[] states;

        Group(Object[] first, AggregateCall.State[] states) {
            this.first = first;
            this.states = states;
        }
    }

    @Override
    public Cursor open(Object[] row, Execution run) {
        Execution.Account memory = run.account(this, keys.isEmpty() ? "an aggregate" : "GROUP BY");
        List<SortKey> order = SortKey.ascending(keys);
        Map<Object, Group> groups = new HashMap<>();
        List<Object[]> sorted = new ArrayList<>();
        Supplier<Group> newGroup = () -> {
            memory.hold((calls.size() + 2L) * STATE_BYTES);
            Group group = new Group(
                    slots.save(row, memory),
                    calls.stream().map(call -> call.start(run)).toArray(AggregateCall.State[]::new));
            sorted.add(SortKey.evaluate(order, group, row, run));
            return group;
        };
        Group only = keys.isEmpty() ? newGroup.get() : null;
        Function<Object, Group> firstOfGroup = key -> newGroup.get();
        for (Cursor rows = input.open(row, run); rows.next(); ) {
            Group group = only != null
                    ? only
                    : groups.computeIfAbsent(requireNonNull(Scalar.hashKey(keys, true, row, run)), firstOfGroup);
            for (AggregateCall.State state : group.states) {
                state.add(row, memory);
            }
        }
        sorted.sort(SortKey.comparator(order, run));
        Iterator<Object[]> remaining = sorted.iterator();
        return () -> {
            run.context().checkCancelled();
            if (!remaining.hasNext()) {
                return false;
            }
            Group group = (Group) remaining.next()[keys.size()];
            slots.restore(group.first, row);
            for (int i = 0; i < calls.size(); i++) {
                row[calls.get(i).slot()] = group.states[i].result();
            }
            return true;
        };
    }

    @Override
    public String describe(Deparser sql) {
        return keys.isEmpty() ? "Aggregate" : "Hash Aggregate: " + sql.list(keys);
    }

    @Override
    public List<Operator> inputs() {
        return List.of(input);
    }
}
