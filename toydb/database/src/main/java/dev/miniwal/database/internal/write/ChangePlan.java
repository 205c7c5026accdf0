package dev.miniwal.database.internal.write;

import dev.miniwal.database.internal.bind.Binder;
import dev.miniwal.database.internal.bind.Binding;
import dev.miniwal.database.internal.bind.FromBinder;
import dev.miniwal.database.internal.bind.QueryBinder;
import dev.miniwal.database.internal.bind.Scope;
import dev.miniwal.database.internal.expression.Cursor;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.operator.Operator;
import dev.miniwal.database.internal.plan.Plan;
import dev.miniwal.database.internal.plan.Plan.Outcome;
import dev.miniwal.database.internal.plan.Plan.ResultColumn;
import dev.miniwal.database.internal.planner.PlanText;
import dev.miniwal.database.internal.planner.Source.TableSource;
import dev.miniwal.database.internal.syntax.Statement.Change;
import dev.miniwal.database.internal.table.TypedTable;
import dev.miniwal.storage.spi.StoredRow;
import dev.miniwal.storage.spi.lock.RowLock;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/** An {@code UPDATE} or a {@code DELETE}: it finds rows, locks each, and writes from its newest version. */
public final class ChangePlan implements Plan {
    private final Binding binding;
    private final DeferredChecks deferred;
    private final TypedTable table;
    private final int first;
    private final Returning returning;
    /** With none it deletes. */
    private final Map<Integer, Scalar> assignments;

    private final Operator input;
    private final BiPredicate<Object[], Execution> recheck;

    public ChangePlan(Change change, Scope outer, Binding binding, DeferredChecks deferred) {
        this.binding = binding;
        this.deferred = deferred;
        FromBinder from = new FromBinder(binding, new QueryBinder(binding).with(change.with(), outer), List.of());
        table = binding.lookup().target(change.table().name());
        FromBinder.Bound target = from.table(table, change.table());
        first = ((TableSource) target.source()).first();
        binding.slots().use(first + table.width());
        FromBinder.Bound all = from.crossed(target, change.from());
        Scalar where = new Binder(binding, all.scope(), "WHERE").condition(change.where());
        returning = new Returning(change.returning(), all.scope(), first, binding);
        assignments = new Targets(table, binding).assign(change.assignments(), all.scope());
        input = binding.planner().plan(all.source(), where);
        recheck = binding.planner().recheck(all.source(), where);
    }

    @Override
    public List<ResultColumn> columns() {
        return returning.columns();
    }

    @Override
    public Outcome start(Execution run) {
        String command = assignments.isEmpty() ? "DELETE" : "UPDATE";
        run.context().checkWritable(command);
        Object[] row = new Object[binding.slots().size()];
        TableWriter writer = new TableWriter(table, run.snapshot(), run);
        ForeignKeys keys = new ForeignKeys(binding.tables(), deferred, run);
        Returning.Results results = returning.start(run);
        for (Cursor rows = input.open(row, run); rows.next(); ) {
            write(row, writer, keys, results, run);
        }
        WithPlan.finish(keys, run);
        return results.outcome(command);
    }

    /**
     * Read committed: a row that another transaction changed meanwhile is tested again, and left alone if it is gone or no
     * longer passes. So is one that a join brings a second time.
     */
    private void write(Object[] found, TableWriter writer, ForeignKeys keys, Returning.Results results, Execution run) {
        Object[] row = found;
        StoredRow version = (StoredRow) row[first + table.width()];
        while (true) {
            Object[] old = table.decode(version);
            Object[] changed = assignments.isEmpty() ? null : Targets.assigned(assignments, old, row, run);
            StoredRow newest = writer.lock(version, changed == null ? RowLock.UPDATE : writer.lockFor(old, changed));
            if (newest == null) {
                return;
            } else if (newest.equals(version)) {
                if (changed == null) {
                    writer.delete(version, old);
                } else {
                    writer.update(version, old, changed);
                }
                keys.changed(table, old, changed);
                results.add(changed == null ? old : changed, row);
                return;
            }
            // A copy, since the scan is in the middle of the original.
            row = row.clone();
            version = newest;
            table.decode(version, row, first);
            if (!recheck.test(row, run)) {
                return;
            }
        }
    }

    @Override
    public List<String> explain(ZoneId zone) {
        return PlanText.of(
                (assignments.isEmpty() ? "Delete on " : "Update on ")
                        + table.definition().name(),
                input,
                binding.slots(),
                zone);
    }
}
