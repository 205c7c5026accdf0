package dev.miniwal.wal.spi.write;

import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * A run of bytes that stays in the arrays where its pieces lie, so that it is copied only once.
 *
 * <p>In PostgreSQL: a chain of {@code XLogRecData}.
 */
final class Pieces {
    private static final byte[] RELEASED = {};

    private byte[][] arrays = new byte[4][];
    private int[] offsets = new int[arrays.length];
    private int[] lengths = new int[arrays.length];
    private int count;
    private long totalLength;

    void add(byte[] array, int offset, int length) {
        if (count == arrays.length) {
            arrays = Arrays.copyOf(arrays, 2 * count);
            offsets = Arrays.copyOf(offsets, 2 * count);
            lengths = Arrays.copyOf(lengths, 2 * count);
        }
        arrays[count] = array;
        offsets[count] = offset;
        lengths[count] = length;
        count++;
        totalLength += length;
    }

    void addAll(Pieces others) {
        for (int i = 0; i < others.count; i++) {
            add(others.arrays[i], others.offsets[i], others.lengths[i]);
        }
    }

    void clear() {
        Arrays.fill(arrays, 0, count, RELEASED);
        count = 0;
        totalLength = 0;
    }

    void sumInto(CRC32C checksum) {
        for (int i = 0; i < count; i++) {
            checksum.update(arrays[i], offsets[i], lengths[i]);
        }
    }

    int count() {
        return count;
    }

    long totalLength() {
        return totalLength;
    }

    byte[] array(int index) {
        return arrays[index];
    }

    int offset(int index) {
        return offsets[index];
    }

    int length(int index) {
        return lengths[index];
    }
}
