package dev.miniwal.host.spi;

import static java.util.Objects.requireNonNull;

import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.InjectionPoint.Action;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.WalListener;
import dev.miniwal.wal.host.InjectionPoints;
import dev.miniwal.wal.host.Scheduler;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** The actions attached to one engine's {@link InjectionPoint}s. Safe for any thread. */
final class InjectionPointTable implements InjectionPoints {
    private static final EventLog LOG = EventLog.of(InjectionPointTable.class);

    private static final class Attachment {
        final Action action;
        int waiting;
        volatile int wakeups;

        Attachment(Action action) {
            this.action = action;
        }
    }

    private final Scheduler scheduler;
    private final WalListener listener;
    private final WaitQueue changes;
    private final Map<InjectionPoint, Attachment> attached = new EnumMap<>(InjectionPoint.class);
    private volatile boolean anyAttached;

    InjectionPointTable(Scheduler scheduler, WalListener listener, WaitQueue changes) {
        this.scheduler = scheduler;
        this.listener = listener;
        this.changes = changes;
    }

    @Override
    public synchronized void attach(InjectionPoint point, Action action) {
        if (attached.putIfAbsent(point, new Attachment(action)) != null) {
            throw new IllegalStateException("injection point \"" + point + "\" is already attached");
        }
        anyAttached = true;
    }

    @Override
    public synchronized void detach(InjectionPoint point) {
        Attachment attachment = attached.remove(point);
        if (attachment == null) {
            throw new IllegalStateException("injection point \"" + point + "\" is not attached");
        }
        anyAttached = !attached.isEmpty();
        release(attachment);
    }

    @Override
    public synchronized void detachAll() {
        List.copyOf(attached.keySet()).forEach(this::detach);
    }

    @Override
    public synchronized void wakeup(InjectionPoint point) {
        if (waiting(point) == 0) {
            throw new IllegalStateException("nothing waits at injection point \"" + point + "\"");
        }
        release(requireNonNull(attached.get(point)));
    }

    @Override
    public synchronized Optional<Action> action(InjectionPoint point) {
        return Optional.ofNullable(attached.get(point)).map(attachment -> attachment.action);
    }

    @Override
    public synchronized int waiting(InjectionPoint point) {
        Attachment attachment = attached.get(point);
        return attachment == null ? 0 : attachment.waiting;
    }

    @Override
    public void awaitWaiter(InjectionPoint point) {
        changes.await(() -> waiting(point) > 0);
    }

    /** Called by the engine at each point. With nothing attached it costs one volatile read. */
    void reach(InjectionPoint point) {
        scheduler.switchPoint();
        if (anyAttached) {
            action(point).ifPresent(action -> perform(action, point));
        }
    }

    private void perform(Action action, InjectionPoint point) {
        switch (action) {
            case WAIT -> changes.await(enlist(point));
            case ERROR -> throw new WalException("error triggered for injection point " + point);
            case NOTICE -> {
                LOG.info("notice triggered for injection point {}", point);
                listener.noticed(point);
            }
        }
    }

    /** Counts the caller as a waiter, and returns the condition on which it may go on. */
    private synchronized BooleanSupplier enlist(InjectionPoint point) {
        Attachment attachment = attached.get(point);
        if (attachment == null || attachment.action != Action.WAIT) {
            return () -> true;
        }
        int wakeupsSeen = attachment.wakeups;
        attachment.waiting++;
        changes.wakeAll();
        return () -> attachment.wakeups != wakeupsSeen;
    }

    private synchronized void release(Attachment attachment) {
        attachment.waiting = 0;
        attachment.wakeups++;
        changes.wakeAll();
    }
}
