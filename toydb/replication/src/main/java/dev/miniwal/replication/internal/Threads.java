package dev.miniwal.replication.internal;

import dev.miniwal.replication.spi.link.Link;
import dev.miniwal.wal.host.Scheduler;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The threads and links of one engine's replication, so that all can be ended when it stops. */
public final class Threads {
    private final Scheduler scheduler;
    private final List<Thread> started = new CopyOnWriteArrayList<>();
    private final List<Link> links = new CopyOnWriteArrayList<>();
    private volatile boolean stopped;

    public Threads(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    public Thread start(String name, Runnable body) {
        started.removeIf(thread -> !thread.isAlive());
        Thread thread = scheduler.start(name, body);
        started.add(thread);
        return thread;
    }

    public void opened(Link link) {
        links.add(link);
        if (stopped) {
            link.close();
        }
    }

    public void close(Link link) {
        link.close();
        links.remove(link);
    }

    public void stop() {
        stopped = true;
        links.forEach(Link::close);
        // One may start another as it ends.
        while (!started.isEmpty()) {
            List<Thread> running = List.copyOf(started);
            running.forEach(scheduler::join);
            started.removeAll(running);
        }
    }
}
