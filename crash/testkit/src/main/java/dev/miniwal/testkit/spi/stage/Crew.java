package dev.miniwal.testkit.spi.stage;

import dev.miniwal.wal.host.Scheduler;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Threads of the scheduler that do one job after another, since starting a thread costs more than most jobs. */
final class Crew {
    private final Scheduler scheduler;
    private final Deque<Worker> idle = new ArrayDeque<>();
    private boolean dismissed;

    Crew(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    /** The work starts when the calling thread next waits. Traces show its thread under {@code name}. */
    void assign(String name, Runnable work) {
        Worker worker = idle.isEmpty() ? new Worker() : idle.pop();
        worker.work = work;
        worker.thread.setName(name);
        scheduler.unpark(worker.thread);
    }

    /** Ends the threads. One that is still at work ends with its job. */
    void dismiss() {
        dismissed = true;
        while (!idle.isEmpty()) {
            Thread thread = idle.pop().thread;
            scheduler.unpark(thread);
            scheduler.join(thread);
        }
    }

    private final class Worker {
        final Thread thread = scheduler.start("worker", this::serve);

        @Nullable
        Runnable work;

        private void serve() {
            while (work != null || !dismissed) {
                if (work == null) {
                    scheduler.park(World.PATIENCE.toNanos());
                } else {
                    work.run();
                    work = null;
                    idle.push(this);
                }
            }
        }
    }
}
