package dev.miniwal.simdisk.model;

import java.util.Locale;

/**
 * An operation that had returned, and that a power cut undid.
 *
 * @param operation the call, with its source line if callers were being recorded
 * @param kind how it was lost
 */
public record Loss(Operation operation, Kind kind) {
    /** The ways to lose an operation. */
    public enum Kind {
        /** It was never synced, and its effect is gone. */
        UNSYNCED,
        /** It was a write that was never synced, and only some of it is there. */
        TORN,
        /** It was a write, or a change of name, whose sync failed, and it was not made again. */
        SYNC_FAILED
    }

    @Override
    public String toString() {
        return kind.name().toLowerCase(Locale.ROOT).replace('_', ' ') + ": " + operation;
    }
}
