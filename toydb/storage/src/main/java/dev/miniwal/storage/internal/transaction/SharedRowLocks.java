package dev.miniwal.storage.internal.transaction;

import dev.miniwal.storage.spi.lock.RowLock;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that are locked {@code FOR SHARE} or {@code FOR KEY SHARE}. A lock is on a row's key, so it outlives an update.
 * PostgreSQL keeps these in the row too, as a number that stands for a set of transactions. For any thread.
 */
final class SharedRowLocks {
    /** Past so many, a transaction shares every row of the table instead, so that memory is no limit. */
    private static final int MAX_ROWS_EACH = 20_000;

    private static final ByteBuffer EVERY_ROW = ByteBuffer.allocate(0);

    private record RowName(int relation, ByteBuffer key) {}

    private record Share(long holder, RowName row, RowLock strength) {}

    private final Map<RowName, List<Share>> byRow = new HashMap<>();
    private final Map<Long, Set<Share>> byHolder = new HashMap<>();

    /** Returns what gives the lock up again, or null if it was held already. */
    synchronized @Nullable Runnable add(long holder, int relation, byte[] key, RowLock strength) {
        Set<Share> held = byHolder.computeIfAbsent(holder, none -> new HashSet<>());
        Share one = new Share(holder, new RowName(relation, ByteBuffer.wrap(key)), strength);
        Share share = held.size() < MAX_ROWS_EACH || held.contains(one)
                ? one
                : new Share(holder, new RowName(relation, EVERY_ROW), strength);
        if (!held.add(share)) {
            return null;
        }
        byRow.computeIfAbsent(share.row, none -> new ArrayList<>(1)).add(share);
        return () -> remove(share);
    }

    private synchronized void remove(Share share) {
        byHolder.computeIfPresent(share.holder, (holder, held) -> held.remove(share) && held.isEmpty() ? null : held);
        byRow.computeIfPresent(share.row, (row, shares) -> shares.remove(share) && shares.isEmpty() ? null : shares);
    }

    synchronized void removeAll(long holder) {
        Set<Share> held = byHolder.remove(holder);
        if (held != null) {
            held.forEach(this::remove);
        }
    }

    /** Another holder whose lock conflicts, or 0. */
    synchronized long against(long asker, int relation, byte[] key, RowLock strength) {
        return byRow.isEmpty()
                ? 0
                : sharesOf(relation, key)
                        .filter(share -> share.holder != asker && share.strength.conflictsWith(strength))
                        .mapToLong(Share::holder)
                        .findFirst()
                        .orElse(0);
    }

    synchronized boolean holds(long holder, int relation, byte[] key) {
        return sharesOf(relation, key).anyMatch(share -> share.holder == holder);
    }

    private Stream<Share> sharesOf(int relation, byte[] key) {
        return Stream.of(ByteBuffer.wrap(key), EVERY_ROW)
                .flatMap(name -> byRow.getOrDefault(new RowName(relation, name), List.of()).stream());
    }
}
