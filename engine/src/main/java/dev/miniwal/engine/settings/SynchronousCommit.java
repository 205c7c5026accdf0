package dev.miniwal.engine.settings;

/**
 * What a commit waits for. Every level but {@link #OFF} waits for the local flush. With {@code synchronous_standby_names}, the other three then wait until a standby has written, flushed ({@link #ON}) or replayed it.
 */
public enum SynchronousCommit {
    LOCAL,
    REMOTE_WRITE,
    REMOTE_APPLY,
    ON,
    OFF;

    public boolean waitsForFlush() {
        return this != OFF;
    }
}
