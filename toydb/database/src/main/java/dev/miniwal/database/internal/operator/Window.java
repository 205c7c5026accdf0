package dev.miniwal.database.internal.operator;

import dev.miniwal.database.internal.expression.Cursor;
import dev.miniwal.database.internal.expression.Deparser;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Call;
import dev.miniwal.database.internal.function.Routine;
import dev.miniwal.database.internal.function.Routine.WindowRow;
import dev.miniwal.database.internal.type.Footprint;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes one window function: it sorts the rows into their partitions, and gives each row its value. */
public record Window(Operator input, WindowCall window, Carried slots) implements Operator {
    @Override
    public Cursor open(Object[] row, Execution run) {
        Execution.Account memory = run.account(this, "a window function");
        List<SortKey> keys = new ArrayList<>(SortKey.ascending(window.partitionBy()));
        Comparator<Object[]> byPartition = SortKey.comparator(List.copyOf(keys), run);
        keys.addAll(window.orderBy());
        Comparator<Object[]> byAll = SortKey.comparator(keys, run);
        List<Object[]> sorted = new ArrayList<>();
        for (Cursor rows = input.open(row, run); rows.next(); ) {
            memory.hold(Footprint.ofRow(new Object[keys.size() + 2]));
            sorted.add(SortKey.evaluate(keys, slots.save(row, memory), row, run));
        }
        sorted.sort(byAll);
        List<@Nullable Object> results = new ArrayList<>();
        for (int start = 0; start < sorted.size(); start = results.size()) {
            new Partition(sorted.subList(start, endOfRun(sorted, start, byPartition)), byAll, row, run, memory)
                    .compute(results);
        }
        Cursor rows = slots.replay(
                sorted.stream().map(entry -> (Object[]) entry[keys.size()]).toList(), row, run);
        Iterator<@Nullable Object> values = results.iterator();
        return () -> {
            boolean more = rows.next();
            row[window.inner().slot()] = more ? values.next() : null;
            return more;
        };
    }

    private static int endOfRun(List<Object[]> rows, int start, Comparator<Object[]> order) {
        int end = start + 1;
        while (end < rows.size() && order.compare(rows.get(start), rows.get(end)) == 0) {
            end++;
        }
        return end;
    }

    /** The rows of one partition, and the current one's place among them. */
    private final class Partition implements WindowRow {
        private final List<Object[]> rows;
        private final Comparator<Object[]> order;
        private final Object[] row;
        private final Execution run;
        private final Execution.Account memory;
        private int current;
        private int firstPeer;
        private int pastPeers;
        private int peerGroup;

        Partition(
                List<Object[]> rows,
                Comparator<Object[]> order,
                Object[] row,
                Execution run,
                Execution.Account memory) {
            this.rows = rows;
            this.order = order;
            this.row = row;
            this.run = run;
            this.memory = memory;
        }

        void compute(List<@Nullable Object> results) {
            Call call = window.inner().call();
            AggregateCall.State state = call.routine().kind() == Routine.Kind.AGGREGATE
                    ? window.inner().start(run)
                    : null;
            Object result = null;
            for (int added = 0; current < rows.size(); current++) {
                if (current == pastPeers) {
                    firstPeer = current;
                    pastPeers = endOfRun(rows, current, order);
                    peerGroup++;
                }
                if (state == null) {
                    result = call.routine().call(new Object[] {this}, call.operandTypes(), run.context());
                } else if (added < frameSize()) {
                    while (added < frameSize()) {
                        state.add(load(added++), memory);
                    }
                    result = state.result();
                    memory.hold(Footprint.of(result));
                }
                results.add(result);
            }
        }

        private Object[] load(int index) {
            Object[] entry = rows.get(index);
            slots.restore((Object[]) entry[entry.length - 1], row);
            return row;
        }

        @Override
        public int index() {
            return current;
        }

        @Override
        public int rank() {
            return firstPeer + 1;
        }

        @Override
        public int denseRank() {
            return peerGroup;
        }

        @Override
        public int partitionSize() {
            return rows.size();
        }

        @Override
        public int frameSize() {
            return switch (window.frame()) {
                case TO_LAST_PEER -> pastPeers;
                case TO_CURRENT_ROW -> current + 1;
                case TO_END -> rows.size();
            };
        }

        @Override
        public @Nullable Object argument(int argument, int ofRow) {
            List<Scalar> operands = window.inner().call().operands();
            return argument < operands.size() ? operands.get(argument).evaluate(load(ofRow), run) : null;
        }
    }

    @Override
    public String describe(Deparser sql) {
        return "Window: " + sql.sql(window.inner().call())
                + (window.partitionBy().isEmpty() ? "" : " by " + sql.list(window.partitionBy()))
                + (window.orderBy().isEmpty() ? "" : " in order of " + SortKey.describe(window.orderBy(), sql));
    }

    @Override
    public List<Operator> inputs() {
        return List.of(input);
    }
}
