package dev.miniwal.storage.internal.transaction;

import static java.util.Objects.requireNonNull;

import dev.miniwal.storage.spi.error.StorageException;
import dev.miniwal.storage.spi.lock.LockMode;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Table locks, and every wait of one transaction for another. One monitor guards it all, and nobody waits inside it.
 *
 * <p>An exclusive row lock is not here: it is the locker's id in the row, so a transaction can hold any number. A cycle of waits
 * can close only when a wait begins, so that is when it is looked for, and the one who would close it fails. PostgreSQL
 * looks after {@code deadlock_timeout}.
 */
final class Locks {
    private interface Request {
        /** Those who must move on before it can be granted. */
        Collection<Participant> blockers();

        /** Those whom it lets go first, unless they are waiting for the requester. */
        default Collection<Participant> favoured() {
            return List.of();
        }

        default void grant() {}
    }

    /** A lock on a table, or on any other name. */
    record Held(Participant holder, String name, LockMode mode) {
        // Written out, so that the cheap test comes first: a release compares with each holder of the name.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Held held
                    && holder.equals(held.holder)
                    && mode == held.mode
                    && name.equals(held.name);
        }

        @Override
        public int hashCode() {
            return name.hashCode();
        }
    }

    private record RowName(int relation, ByteBuffer key) {}

    private final Map<Long, Participant> running = new HashMap<>();
    private final Map<Participant, Request> waiting = new LinkedHashMap<>();
    private final Map<String, List<Held>> granted = new HashMap<>();
    final SharedRowLocks shared = new SharedRowLocks();
    final AtomicLong rollbacks = new AtomicLong();

    /** Only the head of a line waits for the row's holder, so a commit wakes one thread and not a herd. */
    private final Map<RowName, Deque<Participant>> lines = new HashMap<>();

    private final Map<Participant, RowName> inLine = new HashMap<>();

    private final class TableRequest implements Request {
        private final Held wanted;

        TableRequest(Held wanted) {
            this.wanted = wanted;
        }

        private boolean conflictsWith(Held other) {
            return other.mode.conflictsWith(wanted.mode)
                    && !other.holder.equals(wanted.holder)
                    && other.name.equals(wanted.name);
        }

        @Override
        public Collection<Participant> blockers() {
            List<Participant> blockers = new ArrayList<>(0);
            for (Held held : granted.getOrDefault(wanted.name, List.of())) {
                if (conflictsWith(held)) {
                    blockers.add(held.holder);
                }
            }
            return blockers;
        }

        /** Those who asked first. Without this, a busy table could never be dropped. */
        @Override
        public Collection<Participant> favoured() {
            return waiting.isEmpty()
                    ? List.of()
                    : waiting.entrySet().stream()
                            .takeWhile(other -> !other.getValue().equals(this))
                            .filter(other ->
                                    other.getValue() instanceof TableRequest rival && conflictsWith(rival.wanted))
                            .map(Map.Entry::getKey)
                            .toList();
        }

        @Override
        public void grant() {
            granted.computeIfAbsent(wanted.name, absent -> new ArrayList<>()).add(wanted);
        }
    }

    synchronized void begin(Participant participant, long id) {
        running.put(id, participant);
    }

    /** Returns false if it would have had to wait, and may not. */
    boolean acquire(Held lock, boolean waits) {
        if (!waits) {
            return tryGrant(lock.holder, new TableRequest(lock));
        }
        await(lock.holder, new TableRequest(lock));
        return true;
    }

    /** The wait ends with the holder, or with any rollback to a savepoint since the row was found busy. */
    void awaitRow(Participant requester, int relation, byte[] key, long holder, boolean skipsLine, long rollbacksSeen) {
        Request forHolder = () -> running.containsKey(holder) && rollbacks.get() == rollbacksSeen
                ? List.of(running.get(holder))
                : List.of();
        await(
                requester,
                skipsLine ? forHolder : joinLine(requester, new RowName(relation, ByteBuffer.wrap(key)), forHolder));
    }

    synchronized void rolledBack() {
        rollbacks.incrementAndGet();
        wakeUnblocked();
    }

    private synchronized Request joinLine(Participant requester, RowName row, Request forHolder) {
        if (!row.equals(inLine.get(requester))) {
            leaveLine(requester);
            inLine.put(requester, row);
            lines.computeIfAbsent(row, absent -> new ArrayDeque<>()).add(requester);
        }
        Deque<Participant> line = requireNonNull(lines.get(row));
        if (line.getFirst().equals(requester)) {
            return forHolder;
        }
        return () -> line.getFirst().equals(requester) ? List.of() : List.of(line.getFirst());
    }

    synchronized void leaveLine(Participant participant) {
        RowName row = inLine.remove(participant);
        if (row != null) {
            Deque<Participant> line = requireNonNull(lines.get(row));
            line.remove(participant);
            if (line.isEmpty()) {
                lines.remove(row);
            }
            wakeUnblocked();
        }
    }

    synchronized void end(long id, Collection<Held> locks) {
        running.remove(id);
        shared.removeAll(id);
        release(locks);
    }

    synchronized void release(Collection<Held> locks) {
        for (Held lock : locks) {
            granted.computeIfPresent(lock.name, (name, all) -> all.remove(lock) && all.isEmpty() ? null : all);
        }
        wakeUnblocked();
    }

    /** Grants a lock at once, by cancelling the transactions that hold that name. */
    synchronized void seize(Held lock, String why) {
        List<Held> others = List.copyOf(granted.getOrDefault(lock.name, List.of()));
        others.forEach(held -> held.holder.cancelForReplay(why));
        granted.put(lock.name, new ArrayList<>(List.of(lock)));
    }

    private void await(Participant requester, Request request) {
        if (grantOrEnqueue(requester, request)) {
            return;
        }
        try {
            BooleanSupplier isGranted = () -> {
                requester.checkCancelled();
                return tryGrant(requester, request);
            };
            if (!requester.wakeUps.await(isGranted, requester.supervisor.patienceNanos())) {
                throw requester.supervisor.timedOut();
            }
        } finally {
            dequeue(requester);
        }
    }

    private synchronized boolean grantOrEnqueue(Participant requester, Request request) {
        if (tryGrant(requester, request)) {
            return true;
        } else if (leadsTo(request.blockers(), requester, false)) {
            throw new StorageException(
                    "40P01", "deadlock detected", "This transaction would wait for one that is waiting for it.");
        }
        waiting.put(requester, request);
        // Someone who was letting another go first may now be what that other waits for.
        wakeUnblocked();
        return false;
    }

    private synchronized void dequeue(Participant requester) {
        waiting.remove(requester);
        wakeUnblocked();
    }

    private synchronized boolean tryGrant(Participant requester, Request request) {
        boolean grantable = isGrantable(requester, request);
        if (grantable) {
            request.grant();
        }
        return grantable;
    }

    private boolean isGrantable(Participant requester, Request request) {
        if (!request.blockers().isEmpty()) {
            return false;
        }
        for (Participant other : request.favoured()) {
            if (!leadsTo(List.of(other), requester, true)) {
                return false;
            }
        }
        return true;
    }

    private void wakeUnblocked() {
        waiting.forEach((participant, request) -> {
            if (isGrantable(participant, request)) {
                participant.wake();
            }
        });
    }

    /** Whether following the waits from some participants reaches another. */
    private boolean leadsTo(Collection<Participant> start, Participant target, boolean followFavours) {
        Set<Participant> seen = new HashSet<>();
        Deque<Participant> pending = new ArrayDeque<>(start);
        for (Participant next = pending.poll(); next != null; next = pending.poll()) {
            if (next.equals(target)) {
                return true;
            }
            Request request = waiting.get(next);
            if (request != null && seen.add(next)) {
                pending.addAll(request.blockers());
                pending.addAll(followFavours ? request.favoured() : List.of());
            }
        }
        return false;
    }
}
