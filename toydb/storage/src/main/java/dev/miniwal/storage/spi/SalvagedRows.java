package dev.miniwal.storage.spi;

/** What reading a quarantined table gives: the values of {@code salvaged_rows}. */
public enum SalvagedRows {
    /** An error, since rows may be missing. */
    NONE,
    /** What is left of the rows that the surviving commits wrote. */
    COMMITTED,
    /** The newest version that is left of every row, whether or not its transaction committed. */
    ALL
}
