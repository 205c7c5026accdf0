package dev.miniwal.storage.internal.transaction;

import dev.miniwal.engine.Transaction;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The transactions that run, and the statements that are reading. For any thread. */
public final class Transactions {
    private static final int KEPT_CATALOG_CHANGES = 1024;

    private volatile MvccSnapshot now;

    /** Oldest first. */
    private final Set<Visibility> views = new LinkedHashSet<>();

    final Locks locks = new Locks();

    /** The latest names that commits have changed in the catalog, oldest first, and how many there have ever been. */
    private final Deque<String> catalogChanges = new ArrayDeque<>();

    private long catalogVersion;

    /** For each file, the last serializable transaction that wrote to it. */
    final Map<Integer, Long> serialWriters = new ConcurrentHashMap<>();

    public Transactions(MvccSnapshot start) {
        now = start;
    }

    public MvccSnapshot now() {
        return now;
    }

    /** What had committed by this moment, every statement sees, whether it runs now or begins later. */
    public synchronized MvccSnapshot horizon() {
        return views.isEmpty() ? now : views.iterator().next().moment;
    }

    /** The id is taken under the monitor, so that no moment finds it below the next one and yet not running. */
    synchronized long begin(Transaction xact) {
        long id = xact.id();
        now = now.afterBegin(id);
        return id;
    }

    /** Its changes to the catalog are announced at the instant that they become visible. */
    synchronized void end(long id, Collection<String> changedNames) {
        moveTo(now.afterEnd(id), changedNames);
    }

    synchronized void moveTo(MvccSnapshot next, Collection<String> changedNames) {
        now = next;
        catalogChanges.addAll(changedNames);
        catalogVersion += changedNames.size();
        while (catalogChanges.size() > KEPT_CATALOG_CHANGES) {
            catalogChanges.removeFirst();
        }
    }

    public synchronized long catalogVersion() {
        return catalogVersion;
    }

    /** Returns null if that is too long ago to say. */
    public synchronized @Nullable List<String> catalogChangesSince(long version) {
        long skipped = catalogChanges.size() - (catalogVersion - version);
        return version < 0 || skipped < 0
                ? null
                : catalogChanges.stream().skip(skipped).toList();
    }

    /** How often anyone has rolled back to a savepoint, which frees rows while the holder runs on. */
    public long rollbacks() {
        return locks.rollbacks.get();
    }

    synchronized Visibility open(Participant owner, int command, Visibility.Kind kind) {
        Visibility view = new Visibility(owner, now, command, kind);
        views.add(view);
        return view;
    }

    /** Oldest first. */
    synchronized List<Visibility> views() {
        return List.copyOf(views);
    }

    synchronized Optional<Visibility> oldestUncancelled() {
        return views.stream()
                .filter(view -> !view.owner().isCancelledForReplay())
                .findFirst();
    }

    /** Under the monitor, so that it cannot strike the owner's next transaction. */
    synchronized void cancel(Visibility view, String why) {
        if (views.contains(view)) {
            view.owner().cancelForReplay(why);
        }
    }

    synchronized void close(Visibility view) {
        views.remove(view);
    }
}
