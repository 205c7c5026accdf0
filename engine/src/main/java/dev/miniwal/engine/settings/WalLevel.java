package dev.miniwal.engine.settings;

/** PostgreSQL's levels of logging. Checkpoints record the level; it does not change what is logged. */
public enum WalLevel {
    MINIMAL(0),
    REPLICA(1),
    LOGICAL(2);

    private final int code;

    WalLevel(int code) {
        this.code = code;
    }

    /** The number that stands for this level in the log. */
    public int code() {
        return code;
    }
}
