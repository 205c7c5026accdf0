package dev.miniwal.checkpointer.spi;

/**
 * Why a checkpoint is taken, with the words that PostgreSQL's log uses for that.
 *
 * <p>PostgreSQL combines flags, such as {@code CHECKPOINT_CAUSE_TIME}, where this has five cases.
 */
public enum CheckpointCause {
    TIME("time"),
    VOLUME("wal"),
    REQUEST("immediate force wait"),
    END_OF_RECOVERY("end-of-recovery immediate wait"),
    SHUTDOWN("shutdown immediate");

    private final String words;

    CheckpointCause(String words) {
        this.words = words;
    }

    /** Whether others insert meanwhile. If not, the checkpoint record is its own redo point. */
    boolean isOnline() {
        return this != END_OF_RECOVERY && this != SHUTDOWN;
    }

    String words() {
        return words;
    }
}
