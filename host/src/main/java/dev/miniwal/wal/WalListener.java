package dev.miniwal.wal;

/**
 * Hears what the log does. Each call comes on the thread that did the work, often under a lock of the engine, so it
 * must be quick, must be safe for many threads, and must not call back into the engine. An exception from it is logged,
 * and an {@link Error} stops the engine.
 */
public interface WalListener {
    /** A record is in the log's buffers. */
    default void inserted(long startLsn, long endLsn, int resourceManager, int type) {}

    /** The log is durable up to a position. */
    default void flushed(long lsn) {}

    /** A commit is about to return. Unless it is synchronous, its COMMIT record may not be durable yet. */
    default void committed(long endLsn, boolean synchronous) {}

    /** A segment is complete and synced, and writing moves on to the next. */
    default void switched(String finishedSegment) {}

    /** A new segment file has its name. */
    default void created(String segment) {}

    /** An old segment was renamed for reuse. */
    default void recycled(String oldName, String newName) {}

    /** A segment file was deleted. */
    default void removed(String segment) {}

    /** A file is in the archive, and is durably marked as done. */
    default void archived(String fileName) {}

    /** A checkpoint or restartpoint counts: recovery would now start at its redo point. */
    default void checkpointed(Lsn redo) {}

    /** Recovery replayed a record. */
    default void redone(LogRecord record) {}

    /** A thread passed an injection point whose action is {@code notice}. */
    default void noticed(InjectionPoint point) {}

    /**
     * The engine stopped itself: after a failure, or because a standby was to shut down at its target. If the heap is
     * full, this call can come late, twice or not at all.
     */
    default void panicked(EngineStoppedException reason) {}
}
