package dev.miniwal.wal;

/** Everything that an engine counts, from the moment that it was opened. */
public enum Counter {
    /** Records inserted. */
    RECORDS,

    /** Page images in those records. */
    PAGE_IMAGES,

    /** The total length of those records. */
    RECORD_BYTES,

    /** Times that an inserter had to write the log itself, to free a buffer. */
    BUFFERS_FULL,

    /** Writes to the current segment. */
    WRITES,

    /** Syncs of the current segment. */
    SYNCS,

    /** Segments made by a thread that had run out of log, while all committers waited. */
    SEGMENTS_CREATED_INLINE,

    /** Segments made ahead of need. */
    SEGMENTS_CREATED_AHEAD,

    /** Old segments renamed for reuse. */
    SEGMENTS_RECYCLED,

    /** Segments deleted, by a checkpoint or a trim. */
    SEGMENTS_REMOVED,

    /** Times that the writer reached a segment beyond the frontier, and made its name durable itself. */
    FRONTIER_FALLBACKS,

    /** Syncs of {@code pg_wal}. */
    DIRECTORY_SYNCS,

    /** How long the writer, and so every committer, waited for inline creations and frontier fallbacks. */
    SEGMENT_WAIT_NANOS,

    /** Checkpoints that fell due by time, including those skipped because nothing had been logged. */
    CHECKPOINTS_TIMED,

    /** Checkpoints that were asked for, by a caller or by the volume of log. */
    CHECKPOINTS_REQUESTED,

    /** Timed and requested checkpoints that were completed. */
    CHECKPOINTS_DONE,

    /** Time that checkpoints spent writing the state, pauses included. */
    CHECKPOINT_WRITE_NANOS,

    /** Time that checkpoints spent syncing the state. */
    CHECKPOINT_SYNC_NANOS,

    /** Buffers that checkpoints wrote. */
    CHECKPOINT_BUFFERS
}
