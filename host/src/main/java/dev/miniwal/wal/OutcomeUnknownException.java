package dev.miniwal.wal;

/**
 * The engine stopped in the middle of a commit. The transaction was not rolled back: it may or may not be durable, and
 * only opening the directory again can tell.
 */
public final class OutcomeUnknownException extends WalException {
    private static final long serialVersionUID = 1L;

    public OutcomeUnknownException(EngineStoppedException cause) {
        super("the commit's outcome is unknown: " + cause.getMessage(), cause);
    }
}
