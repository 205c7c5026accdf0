package dev.miniwal.testkit.internal.contract;

import java.util.Locale;

/**
 * One transaction on the ledger. It makes one kind of change, and leaves a receipt.
 *
 * @param bytes the length of each row's filler, or {@link #DELETE}
 */
public record Posting(String owner, Kind kind, int firstRow, int lastRow, int bytes, Ending ending) {
    public static final int DELETE = -1;

    /** What the transaction changes. */
    public enum Kind {
        /** It overwrites or deletes a range of its owner's rows. */
        ROWS,
        /** It drops its owner's own table, and unless it deletes, makes another with these rows. */
        NEW_TABLE,
        /** It truncates that table, and fills it with these rows. */
        EMPTIED_TABLE,
        /** It takes a serial number, and counts that in the one row that all owners share. */
        TICKET
    }

    /** How the transaction ends. */
    public enum Ending {
        COMMIT,
        ASYNCHRONOUS_COMMIT,
        ROLLBACK
    }

    /** The table that its rows go into. */
    String table() {
        return switch (kind) {
            case ROWS -> "ledger";
            case NEW_TABLE, EMPTIED_TABLE -> "own_" + owner.toLowerCase(Locale.ROOT);
            case TICKET -> "tickets";
        };
    }

    /** Filler that tells which commit wrote it, so that stale bytes cannot pass for new ones. */
    String filler(int commit) {
        String word = owner + commit + " ";
        return word.repeat(bytes / word.length() + 1).substring(0, bytes);
    }
}
