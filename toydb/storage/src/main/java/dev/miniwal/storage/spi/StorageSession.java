package dev.miniwal.storage.spi;

import dev.miniwal.engine.settings.Settings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One transaction after another, at read committed. A transaction begins with its first call. Its end releases its
 * locks, and ends the life of its tables, snapshots and scans. For one thread at a time, except for {@link #wake}.
 */
public interface StorageSession {
    /** How a table is locked until the transaction ends. */
    enum Access {
        /** To read and write rows. */
        SHARED,

        /** To drop or replace the table. */
        EXCLUSIVE
    }

    /** Locks a table, waiting if need be, and returns it as it is then, or null if there is none of that name. */
    @Nullable
    StoredTable open(String name, Access access);

    /** Makes an empty table that is locked exclusively, or returns null if the name is taken. */
    @Nullable
    StoredTable create(String name, byte[] definition);

    /**
     * Puts an empty table in the place of one that is locked exclusively. That is all of TRUNCATE. The old one can
     * still be scanned until the transaction ends, so that its rows can be copied under new keys.
     */
    StoredTable replace(StoredTable table, byte[] definition, boolean restartSequences);

    /** Drops a table that is locked exclusively. */
    void drop(StoredTable table);

    /** The names of the tables as of now, in order. It locks none. */
    List<String> tableNames();

    /**
     * Begins a statement. Open its tables first: to a snapshot from before the wait for its lock, a table that was
     * replaced meanwhile looks empty.
     */
    Snapshot snapshot();

    /** The transaction's id, which is given out on first need. */
    long id();

    /** Whether the transaction has an id, and so has something to commit. */
    boolean hasId();

    /** Logs a message as {@code Transaction.emitMessage} does, and returns its end LSN. */
    long emitMessage(boolean transactional, String prefix, byte[] content);

    /**
     * Commits as {@code Transaction.commit} does. The transaction is over even if this throws.
     *
     * @return the end of the COMMIT record, or 0 if there was nothing to commit
     */
    long commit(Settings settings);

    /** Ends the transaction, if there is one, without committing it. It never fails. */
    void abort();

    /** Makes a wait for a lock check whether it is cancelled. For any thread. */
    void wake();
}
