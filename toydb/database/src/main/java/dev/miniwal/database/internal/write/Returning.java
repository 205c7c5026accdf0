package dev.miniwal.database.internal.write;

import dev.miniwal.database.internal.bind.Binder;
import dev.miniwal.database.internal.bind.Binding;
import dev.miniwal.database.internal.bind.Outputs;
import dev.miniwal.database.internal.bind.Scope;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.function.Rows;
import dev.miniwal.database.internal.plan.Plan.Outcome;
import dev.miniwal.database.internal.plan.Plan.ResultColumn;
import dev.miniwal.database.internal.syntax.Query.Item;
import dev.miniwal.database.internal.type.Footprint;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code RETURNING} list of a statement that writes, which may be empty. Its rows wait in memory. */
final class Returning {
    private final Outputs outputs;
    private final List<ResultColumn> columns;
    private final int first;

    /** The written table's columns begin at a slot. */
    Returning(List<Item> items, Scope scope, int first, Binding binding) {
        this.outputs = new Outputs(items, new Binder(binding, scope, "RETURNING"));
        outputs.settle();
        this.columns = ResultColumn.of(outputs.names(), outputs.values(), binding);
        this.first = first;
    }

    List<ResultColumn> columns() {
        return columns;
    }

    Results start(Execution run) {
        return new Results(run);
    }

    /** What one run has written. */
    final class Results {
        private final List<Object[]> rows = new ArrayList<>();
        private final Execution run;
        private final Execution.@Nullable Account memory;
        private long count;

        private Results(Execution run) {
            this.run = run;
            this.memory = columns.isEmpty() ? null : run.account(this, "RETURNING");
        }

        /** The statement's row is left as it was, for the scan that is in the middle of it. */
        void add(Object[] written, Object[] row) {
            count++;
            if (memory != null) {
                Object[] before = Arrays.copyOfRange(row, first, first + written.length);
                System.arraycopy(written, 0, row, first, written.length);
                Object[] result = Scalar.evaluateAll(outputs.values(), row, run);
                System.arraycopy(before, 0, row, first, before.length);
                memory.hold(Footprint.ofRow(result));
                rows.add(result);
            }
        }

        Outcome outcome(String command) {
            return new Outcome(command, count, Rows.of(rows));
        }
    }
}
