package dev.miniwal.database.internal.table;

import dev.miniwal.database.internal.catalog.Index;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An index with its expressions bound over a row of its table.
 *
 * <p>It is a tree of versions like any table, so it is logged, recovered, rolled back and pruned as one. An entry's key
 * is the row's values, followed by the row's own key unless they are unique. Its value is the row's key. So two
 * writers of one unique value meet at one key, and the second waits.
 */
public record TypedIndex(Index definition, List<Scalar> keys, Scalar condition) {
    /** The values as a key, or null if the row is not in the index or, having a NULL, is like no other. */
    public byte @Nullable [] uniqueKey(Object[] row, Execution run) {
        if (!condition.holds(row, run)) {
            return null;
        }
        Object[] values = Scalar.evaluateAll(keys, row, run);
        return isUnique(values) ? encode(values) : null;
    }

    /** The key of a row's entry, or null if it has none. */
    public byte @Nullable [] entryKey(Object[] row, byte[] rowKey, Execution run) {
        if (!condition.holds(row, run)) {
            return null;
        }
        Object[] values = Scalar.evaluateAll(keys, row, run);
        byte[] key = encode(values);
        return isUnique(values)
                ? key
                : ByteBuffer.allocate(key.length + rowKey.length)
                        .put(key)
                        .put(rowKey)
                        .array();
    }

    private boolean isUnique(Object[] values) {
        return definition.isUnique()
                && (!definition.nullsDistinct() || !Arrays.asList(values).contains(null));
    }

    byte[] encode(Object[] values) {
        byte[] key = {};
        for (int i = 0; i < values.length; i++) {
            key = Keys.append(key, values[i], keys.get(i).type());
        }
        return key;
    }

    /** The entries whose first keys have these values, none of which is NULL. */
    public KeyRange rangeOf(Object[] values) {
        KeyRange range = KeyRange.ALL;
        for (int i = 0; i < values.length; i++) {
            range = range.equalTo(values[i], keys.get(i).type(), definition.isUnique() && i == keys.size() - 1);
        }
        return range;
    }
}
