package dev.miniwal.homework.internal;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.CostModel;
import dev.miniwal.simdisk.model.Operation;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Holds a store's operations for as long as other threads can get on, so that a rare meeting of threads happens every time. */
final class SlowSyncs {
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(1);
    private static final CostModel ONLY_SYNCS =
            new CostModel("syncs", Duration.ofMillis(1), Long.MAX_VALUE, Duration.ZERO);
    private static final int LOOKS_AT_REST = 3;
    private static final int MOST_LOOKS = 300;

    /** A thread that has stood still for so many looks is waiting for the sync that is held. */
    private static final int LOOKS_WHEN_STUCK = 1000;

    private SlowSyncs() {}

    /** Runs each task on a thread of its own. A sync lasts until the other threads have all finished or are waiting. */
    static void together(Life life, List<Runnable> tasks) {
        List<FutureTask<Boolean>> results =
                tasks.stream().map(task -> new FutureTask<>(task, true)).toList();
        List<Thread> threads = results.stream().map(SlowSyncs::thread).toList();
        duringSyncs(life, () -> awaitRest(threads), () -> {
            threads.forEach(Thread::start);
            results.forEach(SlowSyncs::await);
        });
    }

    /** Runs each task on a thread of its own. Each operation gives way, so that threads queue for the store's locks. */
    static void jostle(Life life, List<Runnable> tasks) {
        List<FutureTask<Boolean>> results =
                tasks.stream().map(task -> new FutureTask<>(task, true)).toList();
        SimDisk disk = life.tape().disk();
        disk.beforeEachOperation(nanos -> LockSupport.parkNanos(1));
        results.forEach(result -> thread(result).start());
        results.forEach(SlowSyncs::await);
        disk.beforeEachOperation(nanos -> {});
    }

    /**
     * Holds some work at one of its steps, until another thread has finished or is waiting. The steps, from 0, are its
     * operations on the disk and its calls of the hook that it is given.
     *
     * @return whether the work had so many steps; if not, the other thread never ran
     */
    static boolean overtake(Life life, int step, Consumer<Runnable> work, Runnable other) {
        FutureTask<Boolean> result = new FutureTask<>(other, true);
        AtomicInteger steps = new AtomicInteger();
        Runnable hook = () -> {
            if (steps.getAndIncrement() == step) {
                Thread thread = thread(result);
                thread.start();
                awaitRest(List.of(thread));
            }
        };
        SimDisk disk = life.tape().disk();
        disk.beforeEachOperation(nanos -> hook.run());
        work.accept(hook);
        disk.beforeEachOperation(nanos -> {});
        // A thread of the store's own may be in the hook still, and must not start the other one now.
        boolean held = steps.getAndSet(step + 1) > step;
        if (held) {
            await(result);
        }
        return held;
    }

    /** Takes a checkpoint. During its first sync after it has renamed a file of the log, another thread does some work. */
    static void duringCheckpoint(Life life, Set<String> logFiles, Runnable work) {
        int start = life.tape().length();
        FutureTask<Boolean> result = new FutureTask<>(work, true);
        Thread worker = thread(result);
        AtomicBoolean begun = new AtomicBoolean();
        AtomicBoolean stuck = new AtomicBoolean();
        duringSyncs(
                life,
                () -> {
                    if (!begun.get()
                            && life.tape().since(start).stream()
                                    .anyMatch(done ->
                                            done.kind() == Operation.Kind.RENAME && logFiles.contains(done.path()))
                            && !begun.getAndSet(true)) {
                        worker.start();
                        stuck.set(!finishes(worker, life.tape()));
                    }
                },
                life::checkpoint);
        if (!begun.getAndSet(true)) {
            worker.start();
        }
        await(result);
        if (stuck.get()) {
            throw new Flaw(
                    "A checkpoint had renamed segments, and its next sync was slow. Commits on another thread stood still until that sync ended. They must go on: hold no lock that they need while you sync the renames.");
        }
    }

    private static void duringSyncs(Life life, Runnable meanwhile, Runnable work) {
        SimDisk disk = life.tape().disk();
        disk.setCostModel(ONLY_SYNCS);
        disk.beforeEachOperation(nanos -> {
            if (nanos > 0) {
                meanwhile.run();
            }
        });
        work.run();
        disk.beforeEachOperation(nanos -> {});
    }

    private static void awaitRest(List<Thread> threads) {
        int atRest = 0;
        for (int look = 0; look < MOST_LOOKS && atRest < LOOKS_AT_REST; look++) {
            LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
            atRest = threads.stream().anyMatch(thread -> !thread.equals(Thread.currentThread()) && isBusy(thread))
                    ? 0
                    : atRest + 1;
        }
    }

    private static boolean finishes(Thread worker, Tape tape) {
        for (int still = 0; worker.isAlive() && still < LOOKS_WHEN_STUCK; ) {
            int before = tape.length();
            LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
            still = isBusy(worker) || tape.length() > before ? 0 : still + 1;
        }
        return !worker.isAlive();
    }

    private static boolean isBusy(Thread thread) {
        return thread.getState() == Thread.State.NEW || thread.getState() == Thread.State.RUNNABLE;
    }

    private static Thread thread(Runnable task) {
        Thread thread = new Thread(task, "client");
        thread.setDaemon(true);
        return thread;
    }

    private static void await(FutureTask<Boolean> result) {
        try {
            result.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof Flaw flaw ? flaw : new IllegalStateException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Flaw("The stage was given up.");
        }
    }
}
