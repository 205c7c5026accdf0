package dev.miniwal.wal;

/** Who makes segments ahead of need: the values of {@code wal_preallocate}. */
public enum Preallocation {
    /** A background agent, as far ahead as the recent rate of writing calls for. */
    AUTO,

    /** A checkpoint that ends in the last quarter of a segment makes the next one, as in PostgreSQL. */
    CHECKPOINT,

    /** Nobody: the thread that runs out of log makes the next segment while all others wait. */
    OFF
}
