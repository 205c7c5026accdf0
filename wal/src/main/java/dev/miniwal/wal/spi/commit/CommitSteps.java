package dev.miniwal.wal.spi.commit;

/**
 * The two steps of a commit that depend on the state.
 *
 * <p>In PostgreSQL they are {@code XactLogCommitRecord} and {@code TransactionIdCommitTree}.
 */
public interface CommitSteps {
    /** Inserts whatever is left of the transaction, ending with its COMMIT, and returns the end of that; or 0 to call it off. */
    default long log(TransactionWriter transaction) {
        return transaction.insertCommit();
    }

    /** Makes the commit part of the state that the next checkpoint will save. */
    void mark(long transactionId, long commitEndLsn);
}
