package dev.miniwal.lab.internal.bench;

import dev.miniwal.lab.internal.view.Frame;
import dev.miniwal.lab.internal.view.RecordPage;
import dev.miniwal.lab.internal.view.TablePages;
import dev.miniwal.lab.spi.Limits;
import dev.miniwal.testkit.spi.scenario.Entry;
import dev.miniwal.testkit.spi.stage.Setup;
import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** One tab's {@link Machine} on a thread of its own, where a step that runs away can be stopped. For any thread. */
public final class Bench implements AutoCloseable {
    private static final long LOOK_EVERY_MILLIS = 50;
    private static final double FULL_HEAP = 0.7;

    private final String id = UUID.randomUUID().toString();
    private final ExecutorService thread = Executors.newSingleThreadExecutor(Bench::newThread);
    private final Limits limits;
    private final Machine machine;

    Bench(Setup setup, Map<String, String> overrides, Limits limits) {
        this.limits = limits;
        this.machine = CompletableFuture.supplyAsync(() -> new Machine(setup, overrides, limits), thread)
                .join();
    }

    private static Thread newThread(Runnable body) {
        Thread thread = new Thread(body, "bench");
        thread.setDaemon(true);
        return thread;
    }

    public String id() {
        return id;
    }

    /**
     * Plays one more step. A step that is stopped leaves a state that no scenario could repeat, so the bench closes.
     *
     * @throws LimitException if the step reached a limit, or the bench has been closed
     */
    public Frame play(Entry entry) throws InterruptedException {
        if (machine.stepsPlayed() >= limits.steps()) {
            throw new LimitException("A tab plays " + limits.steps() + " steps at most.");
        }
        try {
            return watch(submit(entry));
        } catch (RuntimeException | InterruptedException stopped) {
            machine.interrupt();
            close();
            // Until its thread has ended, what it holds of the heap would count against the next step of any tab.
            thread.awaitTermination(limits.stepTime().toMillis(), TimeUnit.MILLISECONDS);
            throw stopped;
        }
    }

    private synchronized Future<Frame> submit(Entry entry) {
        if (isClosed()) {
            throw new LimitException("Only " + limits.benches() + " tabs can be busy at once. Try again.");
        }
        return thread.submit(() -> machine.play(entry));
    }

    private Frame watch(Future<Frame> step) throws InterruptedException {
        long deadline = System.nanoTime() + limits.stepTime().toNanos();
        while (true) {
            try {
                return step.get(LOOK_EVERY_MILLIS, TimeUnit.MILLISECONDS);
            } catch (ExecutionException e) {
                throw e.getCause() instanceof LimitException limit ? limit : new IllegalStateException(e.getCause());
            } catch (TimeoutException notYet) {
                if (System.nanoTime() - deadline > 0) {
                    throw new LimitException(
                            "A step may take " + limits.stepTime().toSeconds() + " s, and this one took longer.");
                } else if (isHeapFull() && isHeapFullAfterCollecting()) {
                    throw new LimitException("This step needs more memory than the lab has.");
                }
            }
        }
    }

    private static boolean isHeapFull() {
        Runtime runtime = Runtime.getRuntime();
        return runtime.totalMemory() - runtime.freeMemory() > FULL_HEAP * runtime.maxMemory();
    }

    private static boolean isHeapFullAfterCollecting() {
        System.gc();
        return isHeapFull();
    }

    public int stepsPlayed() {
        return machine.stepsPlayed();
    }

    /** The records that were in the files after a step that has been played, counted from 0. */
    public RecordPage records(int step, int timeline, long fromLsn) {
        return RecordPage.read(machine.directoryAfter(step), timeline, fromLsn);
    }

    public TablePages pages(int step) throws IOException {
        return TablePages.read(machine.directoryAfter(step));
    }

    boolean isClosed() {
        return thread.isShutdown();
    }

    /** Ends its threads, once the step under way has ended. */
    @Override
    public synchronized void close() {
        if (!isClosed()) {
            thread.execute(machine::close);
            thread.shutdown();
        }
    }
}
