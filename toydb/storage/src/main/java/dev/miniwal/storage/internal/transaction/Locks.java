package dev.miniwal.storage.internal.transaction;

import static java.util.Objects.requireNonNull;

import dev.miniwal.storage.spi.error.StorageException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Table locks, and every wait of one transaction for another. One monitor guards it all, and nobody waits inside it.
 *
 * <p>A row lock is not here: it is the locker's id in the row, so a transaction can hold any number. A cycle of waits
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

    private static final class TableLock {
        final Set<Participant> holders = new LinkedHashSet<>();
        boolean exclusive;
    }

    private record RowName(int relation, ByteBuffer key) {}

    private final Map<Long, Participant> running = new HashMap<>();
    private final Map<Participant, Request> waiting = new LinkedHashMap<>();
    private final Map<String, TableLock> tables = new HashMap<>();
    private final Map<Participant, List<String>> tablesHeld = new HashMap<>();

    /** Only the head of a line waits for the row's holder, so a commit wakes one thread and not a herd. */
    private final Map<RowName, Deque<Participant>> lines = new HashMap<>();

    private final Map<Participant, RowName> inLine = new HashMap<>();

    private final class TableRequest implements Request {
        private final Participant requester;
        private final String name;
        private final boolean exclusive;

        TableRequest(Participant requester, String name, boolean exclusive) {
            this.requester = requester;
            this.name = name;
            this.exclusive = exclusive;
        }

        @Override
        public Collection<Participant> blockers() {
            TableLock lock = tables.get(name);
            return lock == null || !(exclusive || lock.exclusive)
                    ? List.of()
                    : lock.holders.stream()
                            .filter(holder -> !holder.equals(requester))
                            .toList();
        }

        /** Without this, a busy table could never be dropped. */
        @Override
        public Collection<Participant> favoured() {
            List<Participant> favoured = new ArrayList<>();
            waiting.forEach((other, request) -> {
                if (!exclusive && request instanceof TableRequest rival && rival.exclusive && rival.name.equals(name)) {
                    favoured.add(other);
                }
            });
            return favoured;
        }

        @Override
        public void grant() {
            TableLock lock = tables.computeIfAbsent(name, absent -> new TableLock());
            lock.exclusive |= exclusive;
            if (lock.holders.add(requester)) {
                tablesHeld
                        .computeIfAbsent(requester, absent -> new ArrayList<>())
                        .add(name);
            }
        }
    }

    synchronized void begin(Participant participant, long id) {
        running.put(id, participant);
    }

    void lockTable(Participant requester, String name, boolean exclusive) {
        await(requester, new TableRequest(requester, name, exclusive));
    }

    void awaitRow(Participant requester, int relation, byte[] key, long holder) {
        await(requester, joinLine(requester, new RowName(relation, ByteBuffer.wrap(key)), holder));
    }

    private synchronized Request joinLine(Participant requester, RowName row, long holder) {
        if (!row.equals(inLine.get(requester))) {
            leaveLine(requester);
            inLine.put(requester, row);
            lines.computeIfAbsent(row, absent -> new ArrayDeque<>()).add(requester);
        }
        Deque<Participant> line = requireNonNull(lines.get(row));
        if (line.getFirst().equals(requester)) {
            return () -> running.containsKey(holder) ? List.of(running.get(holder)) : List.of();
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

    synchronized void releaseAll(Participant participant, long id) {
        running.remove(id);
        for (String name : tablesHeld.getOrDefault(participant, List.of())) {
            TableLock lock = requireNonNull(tables.get(name));
            lock.holders.remove(participant);
            if (lock.holders.isEmpty()) {
                tables.remove(name);
            }
        }
        tablesHeld.remove(participant);
        wakeUnblocked();
    }

    private void await(Participant requester, Request request) {
        if (grantOrEnqueue(requester, request)) {
            return;
        }
        try {
            requester.wakeUps.await(() -> {
                requester.checkCancelled();
                return tryGrant(requester, request);
            });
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
