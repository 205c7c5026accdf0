package dev.miniwal.checkpointer;

import dev.miniwal.wal.WalException;

/** A call on a replication slot was refused, and changed nothing. */
public final class SlotException extends WalException {
    private static final long serialVersionUID = 1L;

    /** Why. */
    public enum Reason {
        BAD_NAME,
        EXISTS,
        MISSING,
        TOO_MANY,
        IN_USE,
        UNUSED,
        LOST,
        BACKWARDS
    }

    private final Reason reason;

    public SlotException(Reason reason, String slot, String problem) {
        super("replication slot \"" + slot + "\" " + problem);
        this.reason = reason;
    }

    public Reason reason() {
        return reason;
    }
}
