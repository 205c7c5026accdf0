package dev.miniwal.engine.settings;

/** What a commit waits for. There are no standbys, so every level but {@link #OFF} waits for the local flush alone. */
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
