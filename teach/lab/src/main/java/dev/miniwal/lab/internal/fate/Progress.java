package dev.miniwal.lab.internal.fate;

/** How far an engine has taken its log, or had when it ended. */
public record Progress(long writeLsn, long flushLsn) {
    /** Records that no engine is known to have written were read from files. */
    public static final Progress ALL_ON_DISK = new Progress(Long.MAX_VALUE, Long.MAX_VALUE);

    /** How far a record has come on its way to the disk. */
    public enum Place {
        FLUSHED,
        WRITTEN,
        IN_MEMORY
    }

    public Place placeOf(long endLsn) {
        if (endLsn <= flushLsn) {
            return Place.FLUSHED;
        }
        return endLsn <= writeLsn ? Place.WRITTEN : Place.IN_MEMORY;
    }
}
