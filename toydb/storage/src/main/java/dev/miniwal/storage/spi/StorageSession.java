package dev.miniwal.storage.spi;

import dev.miniwal.engine.settings.Settings;
import dev.miniwal.storage.spi.lock.LockMode;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One transaction after another. A transaction begins with its first call. Its end releases its locks, and ends the life
 * of its tables, snapshots and scans. For one thread at a time, except for {@link #wake}.
 */
public interface StorageSession {
    /**
     * Locks a name until the transaction ends. It need be no table's.
     *
     * @return false if it would have had to wait, and may not
     */
    boolean lock(String name, LockMode mode, boolean waits);

    /** Locks a name until it is unlocked as many times, whatever becomes of the transaction. */
    boolean lockForSession(String name, LockMode mode, boolean waits);

    /** Returns false if the session does not hold that lock. */
    boolean unlockForSession(String name, LockMode mode);

    void unlockAllForSession();

    /** Returns null if there is no table of that name. The caller holds a lock that keeps it from being dropped. */
    @Nullable
    StoredTable open(String name);

    /** A number that no object or file has had. */
    int newId();

    /** Makes an empty table, under a new id and a name that is free and locked exclusively. */
    StoredTable create(String name, int id, byte[] definition);

    /**
     * Puts an empty table in the place of one that is locked exclusively. That is all of TRUNCATE. The old one can
     * still be scanned until the transaction ends, so that its rows can be copied under new keys.
     */
    StoredTable replace(StoredTable table, byte[] definition, boolean restartSequences);

    /** Stops logging the changes to a table that this transaction has made. A crash empties it, and its replacements. */
    void makeUnlogged(String name);

    boolean isUnlogged(String name);

    /** Gives a name a new definition. It keeps its file, and a new name has none. */
    void define(String name, byte[] definition);

    /** Both names are locked exclusively, and the new one is free. */
    void rename(String name, String newName);

    /** Drops a name that is locked exclusively, with its file. */
    void undefine(String name);

    /** What has changed in the catalog since the last call, by commits or by this session. The first call gives all of it. */
    List<StoredDefinition> catalogChanges();

    /**
     * From now on, every {@link #snapshot} of the transaction sees the same commits: repeatable read. A write to a row that
     * has changed since fails with 40001.
     *
     * @param serializable whether its commit also fails, if it writes, and another such has meanwhile written to a table
     *     that it read
     */
    void pinSnapshot(boolean serializable);

    /**
     * Begins a statement. Lock its tables first: to a snapshot from before the wait for its lock, a table that was
     * replaced meanwhile looks empty.
     */
    Snapshot snapshot();

    /** Begins a statement that sees the latest commits, whatever the isolation. */
    Snapshot latestSnapshot();

    /** From here until its release, the transaction keeps a note in memory of each write and lock. */
    Savepoint savepoint();

    /** Takes back the writes and locks since then. The savepoint stays, and later ones are gone. */
    void rollBackTo(Savepoint savepoint);

    /** Forgets it, and all later ones. */
    void release(Savepoint savepoint);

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

    /** What has become of a transaction. A standby cannot tell one that has aborted from one that runs. */
    enum Standing {
        IN_PROGRESS,
        COMMITTED,
        ABORTED
    }

    /** Empty if no transaction has had that id. */
    Optional<Standing> standingOf(long transactionId);

    /** Throws if replay has cancelled the transaction. */
    void checkConflict();
}
