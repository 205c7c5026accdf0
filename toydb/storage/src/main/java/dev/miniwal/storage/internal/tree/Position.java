package dev.miniwal.storage.internal.tree;

import dev.miniwal.storage.internal.page.Page;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * A place in a tree's order: by key, and within a key by falling stamp, so that a row's newest version comes first.
 * Every cell of a leaf or a branch begins with one.
 *
 * <pre>
 * length of the key 2, the key, stamp 8, the payload
 * </pre>
 */
public final class Position {
    public static final Position START = before(new byte[0]);

    private final byte[] key;
    private final long stamp;

    public Position(byte[] key, long stamp) {
        this.key = key;
        this.stamp = stamp;
    }

    /** Before every entry with this key. */
    public static Position before(byte[] key) {
        return new Position(key, Long.MAX_VALUE);
    }

    /** After every entry with this key. */
    public static Position after(byte[] key) {
        return new Position(key, Long.MIN_VALUE);
    }

    public static Position at(Page page, int slot) {
        int keyOffset = keyOffset(page, slot);
        int stampOffset = stampOffset(page, slot);
        return new Position(Arrays.copyOfRange(page.bytes(), keyOffset, stampOffset), page.longAt(stampOffset));
    }

    /** Where in the page a cell's payload starts. */
    public static int payloadOffset(Page page, int slot) {
        return stampOffset(page, slot) + Long.BYTES;
    }

    public static long stampAt(Page page, int slot) {
        return page.longAt(stampOffset(page, slot));
    }

    /** Compares a cell's key with another, in place. */
    public static int compareKeyAt(Page page, int slot, byte[] other) {
        return Arrays.compareUnsigned(
                page.bytes(), keyOffset(page, slot), stampOffset(page, slot), other, 0, other.length);
    }

    private static int keyOffset(Page page, int slot) {
        return page.offset(slot) + Short.BYTES;
    }

    private static int stampOffset(Page page, int slot) {
        return keyOffset(page, slot) + page.shortAt(page.offset(slot));
    }

    public byte[] key() {
        return key;
    }

    public long stamp() {
        return stamp;
    }

    /** Negative if this comes before the cell. */
    int compareTo(Page page, int slot) {
        int byKey = compareKeyAt(page, slot, key);
        return byKey != 0 ? -byKey : Long.compare(stampAt(page, slot), stamp);
    }

    public int cellLength(int payloadLength) {
        return Short.BYTES + key.length + Long.BYTES + payloadLength;
    }

    /** A cell for this position, which the caller completes. */
    public ByteBuffer newCell(int payloadLength) {
        return Page.buffer(cellLength(payloadLength))
                .putChar((char) key.length)
                .put(key)
                .putLong(stamp);
    }
}
