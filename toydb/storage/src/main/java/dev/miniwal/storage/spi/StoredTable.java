package dev.miniwal.storage.spi;

import dev.miniwal.storage.spi.lock.RowLock;
import org.jspecify.annotations.Nullable;

/**
 * A map from keys, ordered as unsigned bytes, to values, as one transaction has opened it. Reads never wait for a
 * transaction. Writes wait for one that has locked or written the same key.
 */
public interface StoredTable {
    /** Four must fit a branch. With three, a split can leave one side full, and the tree grows a level each time. */
    int MAX_KEY_BYTES = 2000;

    int MAX_VALUE_BYTES = 32 << 20;

    String name();

    /** Whether a salvage left it ahead of the log, so that rows may be missing. */
    boolean isQuarantined();

    /** Whether this transaction made the file. */
    boolean isOwn();

    /** False if the snapshot is pinned, and the table was not there yet, or has since been defined anew. */
    boolean existsFor(Snapshot statement);

    /** The number of the table's file. No committed table has had it before. */
    int id();

    @Nullable
    StoredRow get(Snapshot statement, byte[] key);

    /** The rows from one key up to, but not including, another, or to the end if that is null. */
    Scan scan(Snapshot statement, byte[] from, byte @Nullable [] to);

    /** Returns false, having written nothing, if the key is taken, whether or not the statement sees that row. */
    boolean insert(Snapshot statement, byte[] key, byte[] value);

    /** The row that has the key now, whoever can see it. It waits for a transaction that is writing there. */
    @Nullable
    StoredRow occupant(byte[] key);

    /** Deletes a row with no lock first, as an index does for a row that is locked. Returns false if there is none. */
    boolean remove(Snapshot statement, byte[] key);

    /**
     * Locks a row that the statement has read, until the transaction ends.
     *
     * @return {@code seen} itself if it is still the newest version; else the newest, perhaps under another key; or
     *     null if the row has been deleted, is busy and to be skipped, or this transaction has changed it since
     */
    @Nullable
    StoredRow lock(Snapshot statement, StoredRow seen, RowLock strength, RowLock.Wait ifBusy);

    /**
     * Gives a new value, and perhaps a new key, to what {@link #lock} returned. A new key takes {@link RowLock#UPDATE}.
     *
     * @return false, having written nothing, if the key is another row's
     */
    boolean update(Snapshot statement, StoredRow locked, byte[] key, byte[] value);

    /** Deletes what {@link #lock} returned. */
    void delete(Snapshot statement, StoredRow locked);

    /**
     * Counts from 1, outside any transaction. A crash may skip values, and repeats none that a committed row holds.
     *
     * @param sequence any number, such as that of a column; a table can have 256 sequences
     */
    long nextValue(int sequence);

    /** The count as it stands. */
    long latestValue(int sequence);

    /** A few bytes that say what a sequence's count stands for, or none. Like the count, they ignore a rollback. */
    byte[] origin(int sequence);

    /** Each has the same length. */
    void setOrigin(int sequence, byte[] origin);

    /** Prunes every version that no snapshot can see, and frees the pages that this empties. */
    void vacuum();

    /** The size of the table's file once all its pages are written. */
    long sizeInBytes();

    /** A copy of a page as it is in memory, which may be ahead of the file. The block must exist. */
    byte[] page(int block);
}
