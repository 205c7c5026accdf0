package dev.miniwal.recorder.spi;

import dev.miniwal.recorder.internal.format.RecordingFile;
import dev.miniwal.recorder.internal.os.Cleanup;
import dev.miniwal.recorder.internal.os.Directories;
import dev.miniwal.recorder.internal.os.Processes;
import dev.miniwal.recorder.internal.replay.Timeline;
import dev.miniwal.recorder.internal.search.Candidate;
import dev.miniwal.recorder.internal.search.Candidates;
import dev.miniwal.recorder.internal.search.Explanation;
import dev.miniwal.recorder.model.RecordingException;
import dev.miniwal.recorder.spi.Check.Complaint;
import dev.miniwal.simdisk.spi.CrashState;
import dev.miniwal.simdisk.spi.InodeDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Checks the crash states of one recording until one fails, and then finds the fewest losses that it needs. */
public final class Search {
    private static final Duration SHRINKING_TIME = Duration.ofMinutes(2);

    private final Timeline timeline;
    private final Plan plan;
    private final Check check;
    private final Consumer<String> progress;

    /** The workers take their states under this object's lock, which also guards the counts and the failure. */
    private final Candidates candidates;

    private long begun;
    private long startNanos;
    private @Nullable Failure first;
    private boolean stopped;

    public record Result(Coverage coverage, Optional<Finding> finding) {}

    /** Its place is in the order of the search, which does not depend on which worker is quicker. */
    private record Failure(long place, Candidate candidate, Complaint complaint) {}

    /** Progress is told as a line before each check, on any thread. */
    public Search(Path recording, Plan plan, Check check, Consumer<String> progress) throws IOException {
        Processes.requireLinux(System.getProperty("os.name"));
        this.timeline = new Timeline(RecordingFile.open(recording), plan.profile(), plan.without());
        if (timeline.steps().stream().noneMatch(step -> step.operation().kind().isChange())) {
            throw new RecordingException(
                    "the command changed nothing in the directory, so " + recording + " has nothing to test");
        }
        this.plan = plan;
        this.check = check;
        this.progress = progress;
        this.candidates = new Candidates(timeline, plan.seed());
    }

    public int removedSyncs() {
        return timeline.removedSyncs();
    }

    public Result run() throws IOException, InterruptedException {
        List<Bench> benches = new CopyOnWriteArrayList<>();
        try (Cleanup<Path> folder = Cleanup.of(() -> Files.createTempDirectory("miniwal-states"), path -> {
            benches.forEach(Bench::retire);
            Directories.deleteUnchecked(path);
        })) {
            // Others may pass through, since a check may have to become the owner of the files.
            Files.setAttribute(folder.get(), "unix:mode", 0711);
            for (int i = 1; i <= plan.workers(); i++) {
                benches.add(new Bench(timeline, check, folder.get().resolve(Integer.toString(i))));
            }
            requireRightCheck(benches.get(0));
            startNanos = System.nanoTime();
            workOn(benches);
            Failure failure = first;
            return failure == null
                    ? new Result(coverage(begun), Optional.empty())
                    : new Result(coverage(failure.place()), Optional.of(shrink(failure, benches.get(0))));
        }
    }

    private void requireRightCheck(Bench bench) throws IOException, InterruptedException {
        int end = timeline.steps().size();
        InodeDisk disk = timeline.diskAt(end);
        Optional<Complaint> complaint = bench.judge(disk, end);
        if (complaint.isPresent()) {
            String message =
                    "the check is wrong: it fails on the directory as the command left it, with nothing lost.\n"
                            + Finding.tell(complaint.get());
            Throwable cause = complaint.get().cause();
            throw cause == null ? new RecordingException(message) : new RecordingException(message, cause);
        }
        CrashState best = disk.crashStates().telling().findFirst().orElseThrow();
        // After a failed sync, even the best state that a cut can leave is not the one that was just checked.
        if (best.losses().isEmpty()) {
            candidates.add(new Candidate(end, best));
        }
        begun = 1;
    }

    /** The caller is one of the workers, so a lone worker's check runs on the caller's thread. */
    private void workOn(List<Bench> benches) throws IOException, InterruptedException {
        ExecutorService pool = Executors.newCachedThreadPool();
        try {
            List<Future<Boolean>> others = benches.stream()
                    .skip(1)
                    .map(bench -> pool.submit(() -> work(bench)))
                    .toList();
            work(benches.get(0));
            for (Future<Boolean> other : others) {
                other.get();
            }
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IOException cause) {
                throw cause;
            } else if (e.getCause() instanceof Error cause) {
                throw cause;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        } finally {
            pool.shutdownNow();
        }
    }

    /** Tells whether it met a failure. Once any worker ends, for whatever reason, the others take no new state. */
    private boolean work(Bench bench) throws IOException, InterruptedException {
        try {
            while (true) {
                Candidate candidate;
                long place;
                synchronized (candidates) {
                    candidate = stopped || begun >= plan.states()
                            ? null
                            : candidates.next(
                                    () -> begun == 1 || since(startNanos).compareTo(plan.time()) < 0);
                    if (candidate == null) {
                        return false;
                    }
                    progress.accept(coverage(begun).toString());
                    place = ++begun;
                }
                Optional<Complaint> complaint = bench.judge(candidate);
                if (complaint.isPresent()) {
                    fail(new Failure(place, candidate, complaint.get()));
                    return true;
                }
            }
        } finally {
            synchronized (candidates) {
                stopped = true;
            }
        }
    }

    private void fail(Failure failure) {
        synchronized (candidates) {
            first = first == null || failure.place() < first.place() ? failure : first;
        }
    }

    private Coverage coverage(long states) {
        return new Coverage(
                states,
                candidates.cutsVisited(),
                timeline.steps().size() + 1,
                first == null && candidates.isComplete());
    }

    private Finding shrink(Failure failure, Bench bench) throws IOException, InterruptedException {
        int cut = failure.candidate().cut();
        long start = System.nanoTime();
        AtomicInteger trials = new AtomicInteger();
        CrashState fewest = failure.candidate().state().fewestLosses(state -> {
            progress.accept("a state fails; looking for its fewest losses, trial " + trials.incrementAndGet());
            return since(start).compareTo(SHRINKING_TIME) < 0 && bench.fails(new Candidate(cut, state));
        });
        boolean gaveUp = since(start).compareTo(SHRINKING_TIME) >= 0;
        Optional<Complaint> again = bench.judge(new Candidate(cut, fewest));
        Candidate found = again.isPresent() ? new Candidate(cut, fewest) : failure.candidate();
        List<String> story =
                new Explanation(timeline, plan.profile(), cut).of(found.state().losses());
        if (again.isEmpty()) {
            story.add(
                    "The check does not always give the same answer for one state, so these losses may not be the cause.");
        } else if (gaveUp) {
            story.add("Fewer may do: the search for them stopped after " + SHRINKING_TIME.toMinutes() + " minutes.");
        }
        return new Finding(timeline, found, again.orElse(failure.complaint()), story);
    }

    private static Duration since(long nanos) {
        return Duration.ofNanos(System.nanoTime() - nanos);
    }
}
