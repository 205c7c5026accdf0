package dev.miniwal.wal.host;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Runs one thread at a time, and chooses by a seed which one is next, so that a seed repeats a run exactly.
 *
 * <p>The thread that creates it takes part; every other thread must come from {@link #start}. Time is virtual. It
 * creeps forward at each switch point, and jumps to the nearest timeout when every thread is blocked. A wait with no
 * timeout fails after a virtual day, so a deadlock is an exception and not a hang.
 */
final class SeededScheduler implements Scheduler {
    private static final long PATIENCE_NANOS = TimeUnit.DAYS.toNanos(1);
    private static final long LONGEST_STEP_NANOS = 200_000;
    private static final int[] SWITCH_ODDS = {2, 4, 16, 64};

    private static final class Task {
        final Thread thread;
        final Set<Thread> joiners = new LinkedHashSet<>();
        long wakeAt;
        boolean unparked;

        Task(Thread thread) {
            this.thread = thread;
        }
    }

    // Only the running task touches these. Handing over `running` publishes them to the next.
    private final List<Task> tasks = new ArrayList<>();
    private final SplittableRandom random;
    private final int switchOdds;
    private long now;

    private volatile Task running = new Task(Thread.currentThread());

    SeededScheduler(long seed) {
        random = new SplittableRandom(seed);
        // Some bugs need frequent switches, others a long run of one thread.
        switchOdds = SWITCH_ODDS[random.nextInt(SWITCH_ODDS.length)];
        tasks.add(running);
    }

    @Override
    public long nanoTime() {
        return now;
    }

    @Override
    public Thread start(String name, Runnable body) {
        self();
        Thread thread = new Thread(() -> runToEnd(body), name);
        thread.setDaemon(true);
        tasks.add(new Task(thread));
        thread.start();
        return thread;
    }

    private void runToEnd(Runnable body) {
        awaitTurn();
        try {
            body.run();
        } finally {
            Task me = self();
            tasks.remove(me);
            me.joiners.forEach(this::unpark);
            runNext();
        }
    }

    @Override
    public void join(Thread thread) {
        for (Task task = taskOf(thread); task != null; task = taskOf(thread)) {
            task.joiners.add(self().thread);
            park(FOREVER);
        }
        Scheduler.system().join(thread);
    }

    @Override
    public void park(long timeoutNanos) {
        Task me = self();
        if (!me.unparked) {
            me.wakeAt = now + Math.min(timeoutNanos, PATIENCE_NANOS);
            runNext();
            awaitTurn();
        }
        if (timeoutNanos == FOREVER && !me.unparked) {
            throw new IllegalStateException("thread \"" + me.thread.getName() + "\" waits for what never comes");
        }
        me.unparked = false;
    }

    @Override
    public void unpark(Thread thread) {
        self();
        Task task = taskOf(thread);
        if (task != null) {
            task.unparked = true;
            task.wakeAt = now;
        }
    }

    @Override
    public void spin(int attempt) {
        park(LONGEST_STEP_NANOS * (attempt + 1L));
    }

    @Override
    public void switchPoint() {
        self();
        now += random.nextLong(LONGEST_STEP_NANOS);
        if (random.nextInt(switchOdds) == 0) {
            runNext();
            awaitTurn();
        }
    }

    private void runNext() {
        now = Math.max(now, tasks.stream().mapToLong(task -> task.wakeAt).min().orElseThrow());
        List<Task> ready = tasks.stream().filter(task -> task.wakeAt <= now).toList();
        Task next = ready.get(random.nextInt(ready.size()));
        running = next;
        LockSupport.unpark(next.thread);
    }

    private void awaitTurn() {
        while (!isMyTurn()) {
            Scheduler.system().park(FOREVER);
        }
    }

    private boolean isMyTurn() {
        return running.thread.equals(Thread.currentThread());
    }

    private Task self() {
        if (!isMyTurn()) {
            throw new IllegalStateException(
                    "thread \"" + Thread.currentThread().getName() + "\" was not started by this scheduler");
        }
        return running;
    }

    private @Nullable Task taskOf(Thread thread) {
        return tasks.stream()
                .filter(task -> task.thread.equals(thread))
                .findFirst()
                .orElse(null);
    }
}
