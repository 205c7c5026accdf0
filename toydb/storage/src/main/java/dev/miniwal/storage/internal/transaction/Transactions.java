package dev.miniwal.storage.internal.transaction;

import dev.miniwal.engine.Transaction;
import java.util.LinkedHashSet;
import java.util.Set;

/** The transactions that run, and the statements that are reading. For any thread. */
public final class Transactions {
    private volatile MvccSnapshot now;

    /** Oldest first. */
    private final Set<Visibility> views = new LinkedHashSet<>();

    final Locks locks = new Locks();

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
    synchronized long begin(Transaction log) {
        long id = log.id();
        now = now.afterBegin(id);
        return id;
    }

    synchronized void end(long id) {
        now = now.afterEnd(id);
    }

    synchronized Visibility open(Participant owner, int command) {
        Visibility view = new Visibility(owner, now, command);
        views.add(view);
        return view;
    }

    synchronized void close(Visibility view) {
        views.remove(view);
    }
}
