package dev.miniwal.homework.internal;

import dev.miniwal.homework.Store;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Runs one stage's workloads on a thread of their own, and gives up on a store that hangs. */
public final class Examination {
    private static final List<Consumer<Workloads>> STAGES = List.of(
            Workloads::appendAndReplay,
            Workloads::tornTail,
            Workloads::transactions,
            Workloads::groupCommit,
            Workloads::pages,
            Workloads::checkpoints,
            Workloads::recycling,
            Workloads::frontier);

    /** What happened, in words for the student. */
    public record Outcome(boolean passed, String story) {}

    private Examination() {}

    /** The stage fails once the patience has passed with no call into the store coming to its end. */
    public static Outcome of(Class<? extends Store> type, int stage, long seed, Duration patience)
            throws InterruptedException {
        Student student = new Student(type);
        PowerCuts cuts = new PowerCuts(student, new SplittableRandom(seed));
        FutureTask<Boolean> task = new FutureTask<>(() -> STAGES.get(stage - 1).accept(new Workloads(cuts)), true);
        ThreadGroup threads = new ThreadGroup("stage " + stage);
        Thread thread = new Thread(threads, task, "grader");
        thread.setDaemon(true);
        thread.start();
        long calls = 0;
        long movedAt = System.nanoTime();
        while (true) {
            try {
                task.get(100, TimeUnit.MILLISECONDS);
                return new Outcome(true, cuts.summary());
            } catch (ExecutionException e) {
                return new Outcome(
                        false,
                        e.getCause() instanceof Flaw flaw
                                ? String.valueOf(flaw.getMessage())
                                : "The stage ended with " + e.getCause() + ".");
            } catch (TimeoutException e) {
                if (student.calls() > calls) {
                    calls = student.calls();
                    movedAt = System.nanoTime();
                } else if (System.nanoTime() - movedAt > patience.toNanos()) {
                    String story = "A call has not returned after " + patience.toSeconds() + " s."
                            + whereabouts(student, threads);
                    threads.interrupt();
                    return new Outcome(false, story);
                }
            }
        }
    }

    private static String whereabouts(Student student, ThreadGroup threads) {
        return Thread.getAllStackTraces().entrySet().stream()
                .filter(thread -> threads.equals(thread.getKey().getThreadGroup()))
                .flatMap(thread -> student.placeOf(thread.getValue()).stream())
                .distinct()
                .map(place -> "\n  A thread is in " + place + ".")
                .collect(Collectors.joining());
    }
}
