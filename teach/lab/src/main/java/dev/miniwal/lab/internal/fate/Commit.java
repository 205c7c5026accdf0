package dev.miniwal.lab.internal.fate;

/** A COMMIT record, and what its client has been told. */
public final class Commit {
    /** What a commit's client has heard. */
    public enum Told {
        NOTHING,
        RETURNED_EARLY,
        ACKNOWLEDGED,
        /** It came from an archive, and its client was not seen. */
        UNKNOWN
    }

    final String owner;
    final long startLsn;
    final long endLsn;
    Told told = Told.NOTHING;

    public Commit(String owner, long startLsn, long endLsn) {
        this.owner = owner;
        this.startLsn = startLsn;
        this.endLsn = endLsn;
    }

    public String owner() {
        return owner;
    }

    public void tell(Told news) {
        told = news;
    }
}
