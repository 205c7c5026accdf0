package dev.miniwal.testkit.internal.contract;

/**
 * One transaction on the ledger. It overwrites or deletes a range of its owner's rows, and leaves a receipt.
 *
 * @param bytes the length of each row's filler, or {@link #DELETE}
 */
public record Posting(String owner, int firstRow, int lastRow, int bytes, Ending ending) {
    public static final int DELETE = -1;

    /** How the transaction ends. */
    public enum Ending {
        COMMIT,
        ASYNCHRONOUS_COMMIT,
        ROLLBACK
    }

    /** Filler that tells which commit wrote it, so that stale bytes cannot pass for new ones. */
    String filler(int commit) {
        String word = owner + commit + " ";
        return word.repeat(bytes / word.length() + 1).substring(0, bytes);
    }
}
