package dev.miniwal.wal;

/** Log that is known to have been flushed cannot be read. Nothing on disk was changed. */
public final class DamagedLogException extends WalException {
    private static final long serialVersionUID = 1L;

    private final String segment;
    private final long lsn;

    public DamagedLogException(String message, String segment, Lsn lsn) {
        super(message);
        this.segment = segment;
        this.lsn = lsn.value();
    }

    /** The name of the file in which reading failed. */
    public String segment() {
        return segment;
    }

    /** Where the first record that cannot be read starts. */
    public Lsn lsn() {
        return new Lsn(lsn);
    }
}
