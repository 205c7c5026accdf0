package dev.miniwal.wal;

/**
 * One file of {@code pg_wal} at one moment.
 *
 * @param keptBy why the file is still there, in words; empty if the next checkpoint will take it
 */
public record SegmentStatus(String name, State state, Origin origin, String keptBy) {
    /** Where a segment is in its life. */
    public enum State {
        /** Finished and not needed: the next checkpoint recycles or removes it. */
        OLD,

        /** Finished, and not needed by recovery, but held back by a slot, the archive, a backup or a setting. */
        KEPT,

        /** Finished, and recovery would read it. */
        NEEDED,

        /** Being written, or on a standby replayed. */
        CURRENT,

        /** Unused, under a name that is durable. */
        READY,

        /** Unused, under a name that a power cut could still undo. */
        AWAITING_SYNC
    }

    /** How a segment came by its name. */
    public enum Origin {
        /** It was there when the engine started. */
        FOUND,

        /** Written with zeros from end to end. */
        ZERO_FILLED,

        /** Given its size by one byte at its end. */
        SPARSE,

        /** Reserved with {@code fallocate}. */
        FALLOCATED,

        /** Reserved with {@code fallocate}, then written with zeros. */
        FALLOCATED_ZERO_FILLED,

        /** Renamed from an old segment, whose bytes it still holds. */
        RECYCLED,

        /** Copied from the archive. */
        RESTORED
    }
}
