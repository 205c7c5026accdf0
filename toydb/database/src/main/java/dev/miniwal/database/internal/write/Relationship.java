package dev.miniwal.database.internal.write;

import dev.miniwal.database.internal.catalog.ForeignKey;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.table.KeyRange;
import dev.miniwal.database.internal.table.Tables;
import dev.miniwal.database.internal.table.TypedIndex;
import dev.miniwal.database.internal.table.TypedTable;
import dev.miniwal.database.internal.type.Casts;
import dev.miniwal.database.internal.type.Ordering;
import dev.miniwal.database.internal.type.Tuple;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.storage.spi.Scan;
import dev.miniwal.storage.spi.Snapshot;
import dev.miniwal.storage.spi.StoredRow;
import dev.miniwal.storage.spi.lock.LockMode;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A foreign key between two locked tables. A key is the values of its columns, in the parent's types. */
public record Relationship(ForeignKey key, TypedTable child, TypedTable parent) {
    /** Locks both tables. Returns null if the key has been dropped meanwhile, and throws if a salvage lost its parent. */
    public static @Nullable Relationship open(ForeignKey key, Tables tables, LockMode onChild) {
        if (tables.lock(key.table(), onChild) == null) {
            return null;
        }
        // A parent that was dropped has taken the key along, so it is the key that is looked for.
        tables.lock(key.parent(), LockMode.ROW_SHARE);
        TypedTable child = tables.get(key.table());
        return child.definition().foreignKeys().stream()
                .filter(known -> known.title().oid() == key.title().oid())
                .findAny()
                .map(known -> new Relationship(known, child, tables.get(key.parent())))
                .orElse(null);
    }

    Type typeOf(int part) {
        return parent.definition().columns().get(key.parentColumns().get(part)).type();
    }

    Type childTypeOf(int part) {
        return child.definition().columns().get(key.columns().get(part)).type();
    }

    /** Whether the two columns have the same values in Java and in an index, as integers of any width do. */
    private boolean isAlike(int part) {
        Type ours = childTypeOf(part).unmodified();
        Type theirs = typeOf(part).unmodified();
        return Casts.changesNothing(ours, theirs) || Casts.changesNothing(theirs, ours);
    }

    Object[] keyOfChild(Object[] row, Execution run) {
        Object[] values = new Object[key.columns().size()];
        for (int i = 0; i < values.length; i++) {
            Object value = row[key.columns().get(i)];
            values[i] = value == null || isAlike(i)
                    ? value
                    : Casts.convert(value, childTypeOf(i), typeOf(i), run.context());
        }
        return values;
    }

    Object hashable(Object[] values) {
        return new Tuple(IntStream.range(0, values.length)
                .mapToObj(i -> values[i] == null ? null : Ordering.hashable(values[i], typeOf(i)))
                .toArray());
    }

    /** Whether a child with this key needs no parent. */
    boolean isExempt(Object[] values) {
        int nulls = Collections.frequency(Arrays.asList(values), null);
        return key.matchFull() ? nulls == values.length : nulls > 0;
    }

    @Nullable
    StoredRow findParent(Object[] values, Snapshot snapshot, Execution run) {
        if (Arrays.asList(values).contains(null)) {
            return null;
        }
        TypedIndex index = parent.index(key.parentIndex());
        return parent.scan(snapshot, index, List.of(index.rangeOf(inOrderOf(index, key.parentColumns(), values))), run)
                .next();
    }

    private static Object[] inOrderOf(TypedIndex index, List<Integer> columns, Object[] values) {
        Object[] ordered = new Object[values.length];
        Arrays.setAll(
                ordered,
                i -> values[columns.indexOf(index.definition().keys().get(i).column())]);
        return ordered;
    }

    /** Rows among which are all children with these keys. With no index on the key, one scan serves them all. */
    Scan candidates(Collection<Object[]> keys, Snapshot snapshot, Execution run) {
        int width = key.columns().size();
        for (TypedIndex index : child.indexes()) {
            List<Integer> columns = index.definition().columns();
            if (index.definition().condition() == null
                    && columns.size() >= width
                    && Set.copyOf(columns.subList(0, width)).equals(Set.copyOf(key.columns()))
                    && IntStream.range(0, width).allMatch(this::isAlike)) {
                return child.scan(
                        snapshot,
                        index,
                        KeyRange.inOrder(keys.stream()
                                .map(values -> index.rangeOf(inOrderOf(index, key.columns(), values)))
                                .toList()),
                        run);
            }
        }
        return child.scan(snapshot);
    }

    /** Throws for the first child that has no parent. It locks no row. */
    public void validate(Snapshot snapshot, Execution run) {
        Scan rows = child.scan(snapshot);
        for (StoredRow row = rows.next(); row != null; row = rows.next()) {
            Object[] values = keyOfChild(child.decode(row), run);
            if (!isExempt(values) && findParent(values, snapshot, run) == null) {
                throw Violations.noParent(this, values, run);
            }
        }
    }
}
