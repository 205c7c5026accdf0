package dev.miniwal.testkit.internal.contract;

import org.jspecify.annotations.Nullable;

/**
 * A way in which a database broke the contract.
 *
 * @param commit the transaction that shows it, if there is one
 */
public record Violation(Kind kind, @Nullable Commit commit, String message) {
    /** The clauses of the contract. */
    public enum Kind {
        /** A commit that had to survive did not. */
        LOST,
        /** A transaction that was rolled back or dropped is there. */
        RESURRECTED,
        /** A commit survived and an earlier one did not. */
        GAP,
        /** The rows are not those that the surviving commits wrote. */
        WRONG_ROWS,
        /** Damage was refused without its file being named, or {@code verify} and recovery disagreed about it. */
        DAMAGE,
        /** The archive has a gap or has changed, or was handed a file twice. */
        ARCHIVE
    }
}
