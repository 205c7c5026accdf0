package dev.miniwal.wal;

/** A record is longer than {@link RecordBuilder#MAX_RECORD_BYTES}. Nothing of it was logged. */
public final class RecordTooLargeException extends WalException {
    private static final long serialVersionUID = 1L;

    public RecordTooLargeException(long bytes) {
        super("a record of " + bytes + " bytes is larger than the limit of " + RecordBuilder.MAX_RECORD_BYTES);
    }
}
