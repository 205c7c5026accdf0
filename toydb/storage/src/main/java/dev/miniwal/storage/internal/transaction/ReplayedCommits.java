package dev.miniwal.storage.internal.transaction;

import dev.miniwal.engine.Transaction;
import dev.miniwal.host.spi.WaitQueue;
import dev.miniwal.storage.spi.error.StorageException;
import dev.miniwal.storage.spi.lock.LockMode;
import dev.miniwal.storage.spi.lock.Supervisor;
import dev.miniwal.wal.RecoveryInProgressException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongPredicate;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * A primary's transactions, as a standby learns of them. A snapshot here is a prefix of the log's commits. The primary
 * knows nothing of these readers, so replay waits for one that is in its way, and in the end cancels it. For the thread
 * that replays.
 *
 * <p>PostgreSQL logs which transactions run and which tables they lock. Here the order of the commits is enough.
 */
public final class ReplayedCommits {
    /** A wait for a lock looks at the settings again so often. */
    private static final long SLICE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    /** An open snapshot costs memory for each later commit, so it is cancelled after so many. */
    private static final int MOST_RECENT = 500_000;

    private final CommitLog commits;
    private final Transactions transactions;
    private final Participant replay;
    private final LongSupplier patienceNanos;

    /** The place in the order of each commit that an open snapshot must not see, and the same commits in that order. */
    private final Map<Long, Long> places = new ConcurrentHashMap<>();

    private final Deque<Long> recent = new ArrayDeque<>();

    private long count;

    /** {@code patienceNanos} says how much longer replay may wait. */
    public ReplayedCommits(CommitLog commits, long nextId, WaitQueue wakeUps, LongSupplier patienceNanos) {
        this.commits = commits;
        this.patienceNanos = patienceNanos;
        this.transactions = new Transactions(new MvccSnapshot(commits, nextId, new Later(places, 0)));
        Supplier<Transaction> noLog = () -> {
            throw new RecoveryInProgressException();
        };
        this.replay = new Participant(transactions, noLog, wakeUps, new Supervisor() {
            @Override
            public void checkCancelled() {}

            @Override
            public long patienceNanos() {
                return Math.min(SLICE_NANOS, patienceNanos.getAsLong());
            }

            @Override
            public RuntimeException timedOut() {
                return new StorageException("55P03", "replay has waited long enough");
            }
        });
    }

    private record Later(Map<Long, Long> places, long place) implements LongPredicate {
        @Override
        public boolean test(long id) {
            return !places.isEmpty() && places.getOrDefault(id, 0L) > place;
        }
    }

    public Transactions transactions() {
        return transactions;
    }

    /** Makes a commit visible, once nobody uses the names that it changed in the catalog. */
    public void commit(long id, long commitEndLsn, long nextId, Set<String> changedNames) {
        List<Locks.Held> locks = changedNames.stream()
                .map(name -> new Locks.Held(replay, name, LockMode.ACCESS_EXCLUSIVE))
                .toList();
        locks.forEach(this::acquire);
        // Noted before the bit is set, so that a reader who finds the bit finds this too.
        places.put(id, ++count);
        recent.add(id);
        commits.mark(id, commitEndLsn);
        transactions.moveTo(new MvccSnapshot(commits, nextId, new Later(places, count)), changedNames);
        forgetWhatAllSee();
        if (!locks.isEmpty()) {
            transactions.locks.release(locks);
        }
    }

    private void forgetWhatAllSee() {
        Optional<Visibility> oldest = transactions.oldestUncancelled();
        if (recent.size() > MOST_RECENT) {
            oldest.ifPresent(view -> transactions.cancel(view, "The snapshot is " + MOST_RECENT + " commits old."));
        }
        while (!recent.isEmpty()
                && oldest.map(view -> view.moment.hasCommitted(recent.getFirst()))
                        .orElse(true)) {
            places.remove(recent.removeFirst());
        }
    }

    private void acquire(Locks.Held lock) {
        while (!tryAcquire(lock)) {
            if (patienceNanos.getAsLong() == 0) {
                transactions.locks.seize(
                        lock, "The transaction used a table that the primary has since changed or dropped.");
                return;
            }
            // After a deadlock, which comes at once, this keeps the loop from spinning.
            replay.wakeUps.await(() -> false, POLL_NANOS);
        }
    }

    private boolean tryAcquire(Locks.Held lock) {
        try {
            return transactions.locks.acquire(lock, true);
        } catch (StorageException timeoutOrDeadlock) {
            return false;
        }
    }

    /** Whether any snapshot is behind the latest commit, and so could miss what the primary prunes. */
    public boolean hasOldReaders() {
        return !recent.isEmpty();
    }

    /** Returns when each snapshot that needs something is closed or cancelled. */
    public void clearWay(Predicate<Visibility> needs) {
        for (Visibility view : transactions.views()) {
            BooleanSupplier isGone = () ->
                    view.owner().isCancelledForReplay() || !transactions.views().contains(view);
            boolean inTheWay = !isGone.getAsBoolean() && needs.test(view);
            while (inTheWay && patienceNanos.getAsLong() > 0) {
                inTheWay = !replay.wakeUps.await(isGone, Math.min(POLL_NANOS, patienceNanos.getAsLong()));
            }
            if (inTheWay) {
                transactions.cancel(view, "The statement could still see rows that the primary has removed.");
            }
        }
    }

    /** Replay is over, so whatever has not committed is aborted. Open snapshots stay as they are. */
    public void end(long nextId) {
        transactions.moveTo(new MvccSnapshot(commits, nextId), List.of());
    }
}
