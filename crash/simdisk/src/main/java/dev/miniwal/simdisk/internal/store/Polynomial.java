package dev.miniwal.simdisk.internal.store;

import java.nio.ByteBuffer;

/**
 * A hash of bytes as a polynomial modulo the prime 2<sup>61</sup> - 1. Zeros add nothing and parts add up, so a file's
 * hash comes from those of its extents, however it was cut into them.
 */
final class Polynomial {
    private static final long PRIME = (1L << 61) - 1;
    private static final long BASE = 0x0B7E151628AED2A7L;

    private Polynomial() {}

    static long of(ByteBuffer bytes) {
        long hash = 0;
        for (int i = bytes.limit() - 1; i >= 0; i--) {
            hash = plus(times(hash, BASE), Byte.toUnsignedInt(bytes.get(i)));
        }
        return hash;
    }

    /** The hash of the same bytes after so many zeros. */
    static long shifted(long hash, long offset) {
        long result = hash;
        long power = BASE;
        for (long bits = offset; bits > 0; bits >>= 1) {
            result = (bits & 1) == 0 ? result : times(result, power);
            power = times(power, power);
        }
        return result;
    }

    static long plus(long a, long b) {
        return a + b >= PRIME ? a + b - PRIME : a + b;
    }

    /** Appends a number, which must be below the prime, to a sequence. */
    static long then(long hash, long next) {
        // Another base than that of the bytes, or a byte's place in its file could be traded for the file's place.
        return plus(times(hash, 0x1243F6A8885A308DL), next);
    }

    private static long times(long a, long b) {
        long low = a * b;
        return plus(low & PRIME, (Math.multiplyHigh(a, b) << 3) | (low >>> 61));
    }
}
