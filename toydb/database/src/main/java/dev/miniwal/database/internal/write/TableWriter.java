package dev.miniwal.database.internal.write;

import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.catalog.Attribute;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.table.TypedIndex;
import dev.miniwal.database.internal.table.TypedTable;
import dev.miniwal.database.internal.type.Ordering;
import dev.miniwal.storage.spi.Snapshot;
import dev.miniwal.storage.spi.StoredRow;
import dev.miniwal.storage.spi.StoredTable;
import dev.miniwal.storage.spi.lock.RowLock;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the rows of one table for one statement. It checks each row by itself, and keeps every index in step. */
public final class TableWriter {
    private final TypedTable table;
    private final Snapshot snapshot;
    private final Execution run;
    private final StoredTable stored;

    public TableWriter(TypedTable table, Snapshot snapshot, Execution run) {
        this.table = table;
        this.snapshot = snapshot;
        this.run = run;
        this.stored = table.stored();
    }

    public void check(Object[] row) {
        List<Attribute> columns = table.definition().columns();
        for (int column = 0; column < columns.size(); column++) {
            if (row[column] == null && columns.get(column).notNull()) {
                throw Violations.notNull(table, columns.get(column), row, run);
            }
        }
        for (TypedTable.TypedCheck check : table.checks()) {
            // A check that is not valid yet spares only the rows from before it.
            if (!check.admits(row, run)) {
                throw Violations.check(table, check.definition(), row, run);
            }
        }
    }

    public void insert(Object[] row) {
        check(row);
        TypedIndex taken = tryInsert(row);
        if (taken != null) {
            throw Violations.duplicate(table, taken, row, run);
        }
    }

    /** Returns the unique index that has the row's values already, if one does. The row may then be half written. */
    public @Nullable TypedIndex tryInsert(Object[] row) {
        byte[] key = table.keyOf(row, run);
        if (!stored.insert(snapshot, key, table.encode(row))) {
            return requireNonNull(table.primaryKey());
        }
        for (TypedIndex index : table.secondaryIndexes()) {
            if (!addEntry(index, index.entryKey(row, key, run), key)) {
                return index;
            }
        }
        return null;
    }

    public boolean addEntry(TypedIndex index, byte @Nullable [] entry, byte[] rowKey) {
        if (entry == null || table.stored(index).insert(snapshot, entry, rowKey)) {
            return true;
        }
        // Whoever is changing the row in the way may yet give up the value, so PostgreSQL waits for them.
        StoredRow taken = table.stored(index).occupant(entry);
        if (taken != null) {
            stored.occupant(taken.value());
        }
        return table.stored(index).insert(snapshot, entry, rowKey);
    }

    private void removeEntry(TypedIndex index, byte @Nullable [] entry) {
        if (entry != null && !table.stored(index).remove(snapshot, entry)) {
            throw table.damaged(index, "lacks the entry of a row");
        }
    }

    /** A change to what a foreign key could refer to needs the stronger lock. Any other lets children be added meanwhile. */
    RowLock lockFor(Object[] old, Object[] changed) {
        for (TypedIndex index : table.indexes()) {
            if (index.definition().isReferable() && differ(index.definition().columns(), old, changed, table)) {
                return RowLock.UPDATE;
            }
        }
        return RowLock.NO_KEY_UPDATE;
    }

    static boolean differ(List<Integer> columns, Object[] old, Object[] changed, TypedTable table) {
        for (int column : columns) {
            if (Ordering.compareNullsLast(
                            old[column],
                            changed[column],
                            table.definition().columns().get(column).type())
                    != 0) {
                return true;
            }
        }
        return false;
    }

    /** See {@link StoredTable#lock}. */
    @Nullable
    StoredRow lock(StoredRow seen, RowLock strength) {
        return stored.lock(snapshot, seen, strength, RowLock.Wait.BLOCK);
    }

    /** An index is left alone if the row's entry stays the same. */
    void update(StoredRow locked, Object[] old, Object[] changed) {
        check(changed);
        TypedIndex primaryKey = table.primaryKey();
        byte[] key = primaryKey == null ? locked.key() : table.keyOf(changed, run);
        if (!stored.update(snapshot, locked, key, table.encode(changed))) {
            throw Violations.duplicate(table, requireNonNull(primaryKey), changed, run);
        }
        for (TypedIndex index : table.secondaryIndexes()) {
            byte[] before = index.entryKey(old, locked.key(), run);
            byte[] after = index.entryKey(changed, key, run);
            if (!Arrays.equals(before, after) || !Arrays.equals(key, locked.key())) {
                removeEntry(index, before);
                if (!addEntry(index, after, key)) {
                    throw Violations.duplicate(table, index, changed, run);
                }
            }
        }
    }

    void delete(StoredRow locked, Object[] old) {
        stored.delete(snapshot, locked);
        for (TypedIndex index : table.secondaryIndexes()) {
            removeEntry(index, index.entryKey(old, locked.key(), run));
        }
    }
}
