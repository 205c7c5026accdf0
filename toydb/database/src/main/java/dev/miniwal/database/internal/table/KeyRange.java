package dev.miniwal.database.internal.table;

import dev.miniwal.database.internal.type.Type;
import dev.miniwal.storage.spi.Scan;
import dev.miniwal.storage.spi.Snapshot;
import dev.miniwal.storage.spi.StoredRow;
import dev.miniwal.storage.spi.StoredTable;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The keys that begin with some columns' values and lie from one encoded key up to, but not including, another. */
public final class KeyRange {
    public static final KeyRange ALL = new KeyRange(new byte[0], new byte[0], Keys.after(new byte[0]), false);

    private final byte[] prefix;
    final byte[] from;
    final byte[] to;

    /** Whether {@link #from} is a whole key, and the only one in the range. */
    final boolean single;

    private KeyRange(byte[] prefix, byte[] from, byte[] to, boolean single) {
        this.prefix = prefix;
        this.from = from;
        this.to = to;
        this.single = single;
    }

    /** Sorts ranges that are either equal or apart, and drops the repeats. */
    public static List<KeyRange> inOrder(List<KeyRange> ranges) {
        if (ranges.size() < 2) {
            return ranges;
        }
        Set<KeyRange> sorted = new TreeSet<>((left, right) -> Arrays.compareUnsigned(left.prefix, right.prefix));
        sorted.addAll(ranges);
        return List.copyOf(sorted);
    }

    /** The rows of ranges that are in order. */
    static Scan scan(StoredTable tree, Snapshot snapshot, List<KeyRange> ranges) {
        Iterator<KeyRange> remaining = ranges.iterator();
        return new Scan() {
            private Scan scan = () -> null;

            @Override
            public @Nullable StoredRow next() {
                StoredRow row = scan.next();
                while (row == null && remaining.hasNext()) {
                    KeyRange range = remaining.next();
                    scan = range.single || range.isEmpty() ? () -> null : tree.scan(snapshot, range.from, range.to);
                    row = range.single ? tree.get(snapshot, range.from) : scan.next();
                }
                return row;
            }
        };
    }

    /** Whether a key lies in one of some ranges that are in order. */
    static boolean anyHolds(List<KeyRange> ranges, byte[] key) {
        int found = Collections.binarySearch(
                ranges,
                new KeyRange(key, key, key, false),
                (left, right) -> Arrays.compareUnsigned(left.from, right.from));
        int last = found >= 0 ? found : -found - 2;
        return last >= 0 && Arrays.compareUnsigned(key, ranges.get(last).to) < 0;
    }

    private boolean isEmpty() {
        return Arrays.compareUnsigned(from, to) >= 0;
    }

    /** Pins the next column down. */
    public KeyRange equalTo(Object value, Type type, boolean lastColumn) {
        byte[] longer = Keys.append(prefix, value, type);
        return new KeyRange(longer, longer, Keys.after(longer), lastColumn);
    }

    public KeyRange above(Object value, Type type, boolean inclusive) {
        byte[] bound = bound(value, type, !inclusive);
        return Arrays.compareUnsigned(bound, from) > 0 ? new KeyRange(prefix, bound, to, false) : this;
    }

    public KeyRange below(Object value, Type type, boolean inclusive) {
        byte[] bound = bound(value, type, inclusive);
        return Arrays.compareUnsigned(bound, to) < 0 ? new KeyRange(prefix, from, bound, false) : this;
    }

    private byte[] bound(Object value, Type type, boolean pastValue) {
        byte[] atValue = Keys.append(prefix, value, type);
        return pastValue ? Keys.after(atValue) : atValue;
    }
}
