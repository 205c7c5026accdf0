package dev.miniwal.replication.spi.link;

import dev.miniwal.wal.host.Scheduler;
import java.io.EOFException;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One end of a link within a JVM, in a scheduler's time. It has a window, as TCP has, so a sender cannot run far ahead. */
public final class MemoryLink implements Link {
    private static final int WINDOW_BYTES = 1 << 20;

    /** What lies between two ends. Any thread may change it. */
    public static final class Cable {
        private final Scheduler scheduler;
        private final Set<Thread> waiters = new LinkedHashSet<>();
        private volatile boolean cut;
        private volatile long delayNanos;

        public Cable(Scheduler scheduler) {
            this.scheduler = scheduler;
        }

        /** While it is cut, nothing arrives, and neither end is told. What was sent meanwhile arrives when it is healed. */
        public void set(boolean isCut, Duration delay) {
            cut = isCut;
            delayNanos = delay.toNanos();
            wakeAll();
        }

        /** Returns one end of a new link, and gives the other to {@code far}. */
        public Link connect(Consumer<Link> far) {
            Lane out = new Lane();
            Lane in = new Lane();
            far.accept(new MemoryLink(this, in, out));
            return new MemoryLink(this, out, in);
        }

        private synchronized void wakeAll() {
            waiters.forEach(scheduler::unpark);
        }

        private synchronized void setWaiting(boolean waiting) {
            if (waiting) {
                waiters.add(Thread.currentThread());
            } else {
                waiters.remove(Thread.currentThread());
            }
        }
    }

    /** A null message is the close. */
    private record Parcel(@Nullable WireMessage message, long sentNanos) {}

    private static final class Lane {
        final Queue<Parcel> parcels = new ConcurrentLinkedQueue<>();
        final AtomicLong bytes = new AtomicLong();
        volatile boolean unheard;
    }

    private final Cable cable;
    private final Lane out;
    private final Lane in;

    private MemoryLink(Cable cable, Lane out, Lane in) {
        this.cable = cable;
        this.out = out;
        this.in = in;
    }

    @Override
    public void send(WireMessage message) throws IOException {
        cable.setWaiting(true);
        try {
            while (!in.unheard && out.bytes.get() > WINDOW_BYTES && (cable.cut || !out.unheard)) {
                cable.scheduler.park(Scheduler.FOREVER - 1);
            }
        } finally {
            cable.setWaiting(false);
        }
        if (in.unheard || (out.unheard && out.bytes.get() > WINDOW_BYTES)) {
            throw closed();
        }
        out.bytes.addAndGet(message.body().limit());
        out.parcels.add(new Parcel(message, cable.scheduler.nanoTime()));
        cable.wakeAll();
    }

    @Override
    public @Nullable WireMessage receive(long timeoutNanos) throws IOException {
        long start = cable.scheduler.nanoTime();
        cable.setWaiting(true);
        try {
            while (!in.unheard) {
                long now = cable.scheduler.nanoTime();
                Parcel next = cable.cut ? null : in.parcels.peek();
                long dueNanos = next == null ? Scheduler.FOREVER - 1 : cable.delayNanos - (now - next.sentNanos);
                if (next != null && dueNanos <= 0) {
                    return open(next);
                } else if (now - start >= timeoutNanos) {
                    return null;
                }
                cable.scheduler.park(Math.min(dueNanos, timeoutNanos - (now - start)));
            }
            throw closed();
        } finally {
            cable.setWaiting(false);
        }
    }

    private WireMessage open(Parcel parcel) throws IOException {
        if (parcel.message == null) {
            throw closed();
        }
        in.parcels.remove();
        if (in.bytes.getAndAdd(-parcel.message.body().limit()) > WINDOW_BYTES) {
            cable.wakeAll();
        }
        return parcel.message;
    }

    private static IOException closed() {
        return new EOFException("the connection was closed");
    }

    @Override
    public void close() {
        in.unheard = true;
        out.parcels.add(new Parcel(null, cable.scheduler.nanoTime()));
        cable.wakeAll();
    }
}
