package dev.miniwal.storage.internal.transaction;

import static java.util.Objects.requireNonNull;

import dev.miniwal.engine.Transaction;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.host.spi.WaitQueue;
import dev.miniwal.storage.spi.error.StorageException;
import dev.miniwal.storage.spi.lock.LockMode;
import dev.miniwal.storage.spi.lock.RowLock;
import dev.miniwal.storage.spi.lock.Supervisor;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One session among the others, running one transaction after another. For one thread at a time. */
public final class Participant {
    /** Any number would do. Scenario files show this one, in the bytes of a row that a first statement wrote. */
    private static final int FIRST_COMMAND = 2;

    private final Transactions transactions;
    private final Supplier<Transaction> xact;
    final Supervisor supervisor;
    private final UndoLog undoLog;
    private final Set<Locks.Held> locks = new HashSet<>();
    private final List<Locks.Held> sessionLocks = new ArrayList<>();
    private final Set<String> changedNames = new LinkedHashSet<>();
    /** In repeatable read, the view whose moment all others share. */
    private @Nullable Visibility pinned;

    private boolean serializable;
    private final Set<Integer> filesRead = new HashSet<>();
    private final Set<Integer> filesWritten = new HashSet<>();
    private final List<Visibility> views = new ArrayList<>();
    final WaitQueue wakeUps;

    /** 0 until the transaction writes. */
    private long id;

    private int commands = FIRST_COMMAND;

    /** On a standby: why replay could not wait for this transaction. */
    private volatile @Nullable String conflict;

    public Participant(
            Transactions transactions, Supplier<Transaction> xact, WaitQueue wakeUps, Supervisor supervisor) {
        this.transactions = transactions;
        this.xact = xact;
        this.wakeUps = wakeUps;
        this.supervisor = supervisor;
        this.undoLog = new UndoLog(supervisor);
    }

    public Transactions transactions() {
        return transactions;
    }

    /** Call {@link #id} before logging a record of the transaction, so that others know that it runs. */
    public Transaction xact() {
        return xact.get();
    }

    public long id() {
        if (id == 0) {
            id = transactions.begin(xact());
            transactions.locks.begin(this, id);
        }
        return id;
    }

    public boolean hasId() {
        return id != 0;
    }

    public boolean is(long other) {
        return id == other && hasId();
    }

    /** A view of the pinned moment needs no place among the others: the one that pinned it holds back the pruning. */
    public Visibility newView() {
        return pinned == null
                ? newCatalogView()
                : new Visibility(this, pinned.moment, nextCommand(), Visibility.Kind.PINNED);
    }

    public Visibility newLatestView() {
        return open(pinned == null ? Visibility.Kind.LATEST : Visibility.Kind.LATEST_OF_PINNED);
    }

    /** A view as in read committed, whatever the isolation. */
    public Visibility newCatalogView() {
        return open(Visibility.Kind.LATEST);
    }

    /** The same for one that writes nothing, and so needs no command of its own. */
    public Visibility newCatalogReader() {
        Visibility view = transactions.open(this, commands, Visibility.Kind.LATEST);
        views.add(view);
        return view;
    }

    private Visibility open(Visibility.Kind kind) {
        Visibility view = transactions.open(this, nextCommand(), kind);
        views.add(view);
        return view;
    }

    private int nextCommand() {
        commands = Math.incrementExact(commands);
        return commands - 1;
    }

    public void pin(boolean isSerializable) {
        pinned = newCatalogView();
        serializable = isSerializable;
    }

    public boolean isPinned() {
        return pinned != null;
    }

    /** Whether the pinned snapshot is from before another transaction's commit. */
    public boolean hasMissed(long other) {
        return pinned != null && !is(other) && !pinned.moment.hasCommitted(other);
    }

    /** Returns whether it matters, as it does to a serializable transaction. */
    public boolean noteRead(int file) {
        if (serializable) {
            filesRead.add(file);
        }
        return serializable;
    }

    public void noteWrite(int file) {
        if (serializable) {
            filesWritten.add(file);
        }
    }

    /**
     * Serializable writers commit one at a time, and each only if no table that it read has been written by another since its
     * snapshot. So it might as well have run at the instant of its commit, and a reader at that of its snapshot.
     */
    public void checkSerializable() {
        if (filesWritten.isEmpty() || !hasId()) {
            return;
        }
        lock("\0serializable", LockMode.ACCESS_EXCLUSIVE, true);
        if (filesRead.stream()
                .map(transactions.serialWriters::get)
                .anyMatch(writer ->
                        writer != null && !requireNonNull(pinned).moment.hasEnded(writer))) {
            throw serializationFailure("read/write dependencies among transactions");
        }
        filesWritten.forEach(file -> transactions.serialWriters.put(file, id));
    }

    public static StorageException serializationFailure(String cause) {
        return new StorageException("40001", "could not serialize access due to " + cause);
    }

    /** The names that the transaction has changed in the catalog. */
    public Set<String> changedNames() {
        return changedNames;
    }

    public UndoLog undoLog() {
        return undoLog;
    }

    public void onRollback(Runnable undo) {
        undoLog.add(0, undo);
    }

    public void rollBackTo(UndoLog.Mark mark) {
        undoLog.rollBackTo(mark);
        transactions.locks.rolledBack();
    }

    /** Keeps the versions that are live now from being pruned, beyond the end of the transaction, until it is closed. */
    public Visibility holdBackPruning() {
        return transactions.open(this, commands, Visibility.Kind.LATEST);
    }

    void close(Visibility view) {
        views.remove(view);
        transactions.close(view);
    }

    public void checkCancelled() {
        checkConflict();
        supervisor.checkCancelled();
    }

    /** For any thread. Once it returns, replay may remove what the transaction sees, so every read checks under its latch. */
    void cancelForReplay(String why) {
        conflict = why;
        wake();
    }

    boolean isCancelledForReplay() {
        return conflict != null;
    }

    public void checkConflict() {
        String why = conflict;
        if (why != null) {
            throw new StorageException("40001", "canceling statement due to conflict with recovery", why);
        }
    }

    /** For any thread. */
    public void wake() {
        wakeUps.wakeAll();
    }

    public boolean lock(String name, LockMode mode, boolean waits) {
        Locks.Held lock = new Locks.Held(this, name, mode);
        if (locks.contains(lock)) {
            return true;
        } else if (!transactions.locks.acquire(lock, waits)) {
            return false;
        }
        locks.add(lock);
        onRollback(() -> {
            locks.remove(lock);
            transactions.locks.release(List.of(lock));
        });
        return true;
    }

    public boolean lockForSession(String name, LockMode mode, boolean waits) {
        Locks.Held lock = new Locks.Held(this, name, mode);
        return transactions.locks.acquire(lock, waits) && sessionLocks.add(lock);
    }

    public boolean unlockForSession(String name, LockMode mode) {
        Locks.Held lock = new Locks.Held(this, name, mode);
        boolean held = sessionLocks.remove(lock);
        if (held) {
            transactions.locks.release(List.of(lock));
        }
        return held;
    }

    public void unlockAllForSession() {
        transactions.locks.release(sessionLocks);
        sessionLocks.clear();
    }

    /** Takes a shared lock on a row. The caller holds the latch, and has found no claim against it. */
    public void share(int relation, byte[] key, RowLock strength) {
        Runnable release = transactions.locks.shared.add(id(), relation, key, strength);
        if (release != null) {
            undoLog.add(key.length, release);
        }
    }

    /** Another transaction whose shared lock on a row stands against this one, or 0. */
    public long sharerAgainst(int relation, byte[] key, RowLock strength) {
        return transactions.locks.shared.against(id, relation, key, strength);
    }

    /** Waits until it is worth trying again for a row that another transaction holds. See {@link #leaveLine}. */
    public void awaitRow(int relation, byte[] key, long holder, boolean upgrading, long rollbacksSeen) {
        transactions.locks.awaitRow(
                this,
                relation,
                key,
                holder,
                upgrading || transactions.locks.shared.holds(id, relation, key),
                rollbacksSeen);
    }

    /** Lets the next in line for the row have a try. */
    public void leaveLine() {
        transactions.locks.leaveLine(this);
    }

    public long commit(Settings settings) {
        return commit(settings, failure -> {
            throw failure;
        });
    }

    /** The transaction runs, as far as anyone can see, until its commit is as durable as the settings ask, or the wait for standbys fails. */
    public long commit(Settings settings, Consumer<RuntimeException> unconfirmed) {
        try {
            long commitEndLsn = xact().commit(settings);
            try {
                if (commitEndLsn != 0) {
                    supervisor.awaitStandbys(commitEndLsn);
                }
            } catch (RuntimeException failure) {
                unconfirmed.accept(failure);
            }
            return commitEndLsn;
        } finally {
            end();
        }
    }

    public void abort() {
        xact().abort();
        changedNames.clear();
        end();
    }

    private void end() {
        views.forEach(transactions::close);
        views.clear();
        if (hasId()) {
            transactions.end(id, changedNames);
        }
        transactions.locks.end(id, locks);
        conflict = null;
        locks.clear();
        changedNames.clear();
        undoLog.clear();
        filesRead.clear();
        filesWritten.clear();
        pinned = null;
        serializable = false;
        id = 0;
        commands = FIRST_COMMAND;
    }
}
