package dev.miniwal.database.internal.operator;

import dev.miniwal.database.internal.expression.Cursor;
import dev.miniwal.database.internal.expression.Deparser;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.table.TypedTable;
import dev.miniwal.storage.spi.StoredRow;
import dev.miniwal.storage.spi.lock.RowLock;
import java.util.List;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Locks each row as it is asked for, so that a {@code LIMIT} locks no more than it returns. In read committed, a row that
 * another transaction changed meanwhile is tested again as it is now, and left out if it is gone or no longer passes.
 *
 * @param recheck the conditions of {@code WHERE} and of the joins
 */
public record LockRows(Operator input, List<Target> targets, BiPredicate<Object[], Execution> recheck, Carried slots)
        implements Operator {
    /** A table whose columns begin at a slot. */
    public record Target(TypedTable table, int first, RowLock strength, RowLock.Wait ifBusy) {}

    @Override
    public Cursor open(Object[] row, Execution run) {
        Cursor rows = input.open(row, run);
        return new Cursor() {
            /** The row as the input left it, if newer versions have taken its place. */
            private Object @Nullable [] asRead;

            @Override
            public boolean next() {
                do {
                    if (asRead != null) {
                        slots.restore(asRead, row);
                        asRead = null;
                    }
                    if (!rows.next()) {
                        return false;
                    }
                } while (!targets.stream().allMatch(this::lock) || (asRead != null && !recheck.test(row, run)));
                return true;
            }

            private boolean lock(Target target) {
                int versionSlot = target.first + target.table.width();
                StoredRow seen = (StoredRow) row[versionSlot];
                StoredRow newest = target.table.stored().lock(run.snapshot(), seen, target.strength, target.ifBusy);
                if (newest != null && !newest.equals(seen)) {
                    asRead = asRead == null ? slots.save(row) : asRead;
                    target.table.decode(newest, row, target.first);
                    row[versionSlot] = newest;
                }
                return newest != null;
            }
        };
    }

    @Override
    public String describe(Deparser sql) {
        return "Lock Rows";
    }

    @Override
    public List<Operator> inputs() {
        return List.of(input);
    }
}
