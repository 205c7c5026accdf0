package dev.miniwal.storage.spi.lock;

/** PostgreSQL's four ways to lock a row, from the weakest on. */
public enum RowLock {
    /** Keeps the row from being deleted or changing its keys, as a foreign key needs. */
    KEY_SHARE,
    SHARE,
    NO_KEY_UPDATE,
    UPDATE;

    /** What to do about a row that another transaction holds. Of two clauses for one table, the later here wins. */
    public enum Wait {
        BLOCK,
        SKIP,
        FAIL
    }

    public boolean isExclusive() {
        return compareTo(NO_KEY_UPDATE) >= 0;
    }

    public boolean conflictsWith(RowLock other) {
        return this == UPDATE
                || other == UPDATE
                || (this != KEY_SHARE && other != KEY_SHARE && (isExclusive() || other.isExclusive()));
    }
}
