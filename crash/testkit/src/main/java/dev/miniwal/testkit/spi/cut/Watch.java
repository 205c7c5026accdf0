package dev.miniwal.testkit.spi.cut;

import java.lang.management.ThreadInfo;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Runs checks on a thread of their own, and gives up on one that waits for the program that is being held. */
final class Watch {
    private static final String POOL_ADVICE =
            "If the check uses the body's pool, that needs a connection more than the body has threads.";

    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(50);
    private static final Duration BEHIND_A_HELD_LOCK = Duration.ofMillis(300);

    /** A check that is busy gets this many times as long as one that waits. */
    private static final int BUSY_FACTOR = 6;

    private final UserCode code;
    private final Duration patience;
    private final Set<Long> held;
    private volatile long checkBegan = System.nanoTime();

    Watch(UserCode code, Duration patience, Set<Long> held) {
        this.code = code;
        this.patience = patience;
        this.held = held;
    }

    void nextCheck() {
        checkBegan = System.nanoTime();
    }

    /** Gives what the work threw. An interrupt is meant for the program, and is kept for when that goes on. */
    Optional<Throwable> run(Runnable work, @Nullable ClassLoader loader) {
        FutureTask<Boolean> task = new FutureTask<>(work, true);
        Thread thread = new Thread(task, "miniwal check");
        thread.setDaemon(true);
        thread.setContextClassLoader(loader);
        thread.start();
        boolean interrupted = false;
        long cpu = -1;
        long movedAt = System.nanoTime();
        Optional<Throwable> failure = Optional.empty();
        while (failure.isEmpty()) {
            try {
                task.get(BETWEEN_LOOKS.toNanos(), TimeUnit.NANOSECONDS);
                break;
            } catch (ExecutionException thrown) {
                failure = Optional.ofNullable(thrown.getCause());
            } catch (InterruptedException later) {
                interrupted = true;
            } catch (TimeoutException stillRunning) {
                long used = BodyThreads.THREADS.getThreadCpuTime(thread.getId());
                // A blocked thread may wake now and then to try its lock, which is no progress.
                movedAt = used < 0 || used - cpu > BETWEEN_LOOKS.toNanos() / 10 ? System.nanoTime() : movedAt;
                cpu = used - cpu > BETWEEN_LOOKS.toNanos() / 10 ? used : cpu;
                failure = stuck(thread, Math.min(since(movedAt), since(checkBegan)));
            }
        }
        task.cancel(true);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return failure;
    }

    private Optional<Throwable> stuck(Thread thread, long idleNanos) {
        ThreadInfo check = BodyThreads.THREADS.getThreadInfo(thread.getId(), Integer.MAX_VALUE);
        if (check == null) {
            return Optional.empty();
        }
        String where =
                code.tell(check.getStackTrace()).map(place -> " in " + place).orElse("");
        String why = "\nThe body is held where the power was cut, with all that it had locked or borrowed.\n";
        if (held.contains(check.getLockOwnerId()) && idleNanos > BEHIND_A_HELD_LOCK.toNanos()) {
            return failure(
                    check,
                    "The check waits" + where + " for a lock that the body holds." + why
                            + "Read what the check needs without that lock, or make a new object from its parameters.");
        } else if (idleNanos > patience.toNanos() && !BodyThreads.isSleeping(check)) {
            return failure(
                    check,
                    "The check has waited" + where + " for " + patience.toSeconds() + " s." + why + POOL_ADVICE
                            + " To wait longer, set miniwal.patience.");
        } else if (since(checkBegan) > patience.toNanos() * BUSY_FACTOR) {
            return failure(
                    check,
                    "The check of one state has not ended after " + patience.toSeconds() * BUSY_FACTOR + " s, and is"
                            + (where.isEmpty() ? " given up" : where) + "." + why
                            + "To wait longer, set miniwal.patience.");
        }
        return Optional.empty();
    }

    private static Optional<Throwable> failure(ThreadInfo check, String message) {
        AssertionError error = new AssertionError(message);
        error.setStackTrace(check.getStackTrace());
        return Optional.of(error);
    }

    private static long since(long nanos) {
        return System.nanoTime() - nanos;
    }
}
