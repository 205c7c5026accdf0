package dev.miniwal.simdisk.internal.store;

import dev.miniwal.simdisk.model.Operation;

/**
 * Something that a power cut keeps or loses as one: a run of a write's sectors, counted from its first, or with no
 * sectors an operation's change to a name or a size.
 */
public record Piece(Operation operation, long from, long to) {
    static Piece metadata(Operation operation) {
        return new Piece(operation, 0, 0);
    }

    boolean isMetadata() {
        return from == to;
    }

    long sectors() {
        return to - from;
    }

    /** Whether another piece of the same operation begins within this one. */
    boolean covers(Piece other) {
        return other.isMetadata() ? isMetadata() : from <= other.from && other.from < to;
    }
}
