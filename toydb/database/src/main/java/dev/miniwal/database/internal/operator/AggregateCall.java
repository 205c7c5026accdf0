package dev.miniwal.database.internal.operator;

import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Call;
import dev.miniwal.database.internal.function.Routine.Accumulator;
import dev.miniwal.database.internal.type.Footprint;
import dev.miniwal.database.internal.type.Ordering;
import dev.miniwal.database.internal.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One aggregate of a query, and the slot for its result. */
public record AggregateCall(Call call, boolean distinct, List<SortKey> order, Scalar filter, int slot) {
    private static final int ENTRY_BYTES = 48;

    State start(Execution run) {
        return new State(run);
    }

    /** The aggregate's progress through one group. */
    final class State {
        private final Execution run;
        private final Accumulator accumulator;
        /** With {@code DISTINCT} or {@code ORDER BY}, the arguments wait here for the end of the group. */
        private final @Nullable List<Object[]> waiting;

        private final @Nullable Set<Object> seen;

        private State(Execution run) {
            this.run = run;
            this.accumulator = call.routine().start(call.operandTypes(), run.context());
            this.waiting = distinct || !order.isEmpty() ? new ArrayList<>() : null;
            this.seen = distinct ? new HashSet<>() : null;
        }

        void add(Object[] row, Execution.Account memory) {
            if (!filter.holds(row, run)) {
                return;
            }
            Object[] arguments = Scalar.evaluateAll(call.operands(), row, run);
            if (call.routine().strict() && arguments.length > 0 && arguments[0] == null) {
                return;
            } else if (waiting == null) {
                long grown = accumulator.add(arguments);
                if (grown != 0) {
                    memory.hold(grown);
                }
            } else if (seen == null || seen.add(Ordering.hashable(Arrays.asList(arguments), argumentsType()))) {
                Object[] entry = order.isEmpty()
                        ? Arrays.copyOf(arguments, arguments.length + 1)
                        : SortKey.evaluate(order, arguments, row, run);
                entry[entry.length - 1] = arguments;
                memory.hold(ENTRY_BYTES + Footprint.ofRow(entry));
                waiting.add(entry);
            }
        }

        private Type argumentsType() {
            return Type.recordOf(call.operandTypes().stream()
                    .map(type -> new Type.Member("", type))
                    .toList());
        }

        /** As in PostgreSQL, distinct values are passed on in order. */
        @Nullable
        Object result() {
            if (waiting != null) {
                waiting.sort(SortKey.comparator(order.isEmpty() ? SortKey.ascending(call.operands()) : order, run));
                waiting.forEach(entry -> accumulator.add((Object[]) entry[entry.length - 1]));
                waiting.clear();
            }
            return accumulator.result();
        }
    }
}
