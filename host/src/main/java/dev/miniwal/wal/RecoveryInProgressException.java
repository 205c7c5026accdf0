package dev.miniwal.wal;

/** The engine is replaying an archive, and writes no log of its own until it is promoted. */
public final class RecoveryInProgressException extends WalException {
    private static final long serialVersionUID = 1L;

    public RecoveryInProgressException() {
        super("recovery is in progress");
    }
}
