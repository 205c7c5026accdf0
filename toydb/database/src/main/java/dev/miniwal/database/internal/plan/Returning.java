package dev.miniwal.database.internal.plan;

import dev.miniwal.database.internal.expression.Binder;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scope;
import dev.miniwal.database.internal.expression.Typing;
import dev.miniwal.database.internal.function.Rows;
import dev.miniwal.database.internal.syntax.Statement.Item;
import dev.miniwal.database.internal.type.Footprint;
import dev.miniwal.database.sql.Column;
import java.util.ArrayList;
import java.util.List;

/** The {@code RETURNING} list of a statement that writes, which may be empty. Its rows wait in memory. */
final class Returning {
    private final Outputs outputs;

    Returning(List<Item> items, Scope scope, Typing typing) {
        outputs = new Outputs(items, scope, new Binder(typing, scope, "RETURNING"));
        outputs.settle(typing);
    }

    List<Column> columns() {
        return outputs.columns();
    }

    /** Does the statement's work, by reading all the rows that it writes. */
    Plan.Outcome drain(String command, Rows written, Execution run) {
        List<Object[]> results = new ArrayList<>();
        long count = 0;
        for (Object[] row = written.next(); row != null; row = written.next()) {
            run.context().checkCancelled();
            count++;
            if (outputs.shown() > 0) {
                Object[] result = outputs.evaluate(row, run);
                run.hold(Footprint.ofRow(result), "RETURNING");
                results.add(result);
            }
        }
        return new Plan.Outcome(command, count, Rows.of(results));
    }
}
