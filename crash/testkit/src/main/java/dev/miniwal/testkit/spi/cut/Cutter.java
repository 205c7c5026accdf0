package dev.miniwal.testkit.spi.cut;

import static java.util.Objects.requireNonNull;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.DiskCrashedException;
import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.simdisk.spi.CrashStates;
import dev.miniwal.simdisk.spi.Gate;
import dev.miniwal.testkit.spi.relay.Switchboard;
import java.lang.management.ThreadInfo;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a program once, and holds it at chosen points while an examiner looks at what a power cut there could leave.
 * The points are its disk operations, and those that it names itself.
 *
 * <p>A program that was told of the cut would go on to catch, retry and undo, which no real one can. So it is never
 * told. Its threads take turns at the disk, the one that reaches a chosen point keeps its turn until the examiner is
 * done, and then the program goes on as if its disk had been slow.
 */
public final class Cutter {
    /** What a check is told when it reaches for the held program's disk. */
    public static final String WRONG_DISK =
            "The check used the body's disk or embedded database, which is held at the cut."
                    + " It must reach each crash state through its own parameters, or by JDBC.";

    private static final Set<Operation.Kind> DATA = EnumSet.of(
            Operation.Kind.WRITE,
            Operation.Kind.TRUNCATE,
            Operation.Kind.RESERVE,
            Operation.Kind.RENAME,
            Operation.Kind.DELETE);

    private final SimDisk disk;
    private final UserCode code;
    private final Switchboard board;
    private final Duration patience;
    private final Narrative story;
    private final BodyThreads crew;
    private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();

    // One per cutter on purpose: a check may be the body of a cutter of its own.
    @SuppressWarnings("ThreadLocalUsage")
    private final ThreadLocal<CutPoint> examining = new InheritableThreadLocal<>();

    private volatile @Nullable CutPoint held;

    // Guarded by the turn.
    private final ReentrantLock turn = new ReentrantLock(true);
    private final List<String> points = new ArrayList<>();
    private @Nullable Plan plan;
    private @Nullable CrashStates beforeOperation;
    private @Nullable Throwable finding;
    private long dataOperations;
    private boolean hadThreads;

    /** The program, or any part of it. */
    public interface Body {
        void run() throws Throwable;
    }

    private record Plan(IntPredicate where, Consumer<CutPoint> examiner) {}

    /**
     * Make it on the thread that will run the program.
     *
     * @param disk one that keeps a trace and records callers
     * @param board where the program's JDBC connections lead, if it has any
     * @param patience how long a check may wait for something before it is given up
     */
    public Cutter(SimDisk disk, UserCode code, Switchboard board, Duration patience) {
        this.disk = disk;
        this.code = code;
        this.board = board;
        this.patience = patience;
        this.story = new Narrative(code);
        this.crew = new BodyThreads(code);
        Gate.install(disk, new Turns());
    }

    /**
     * Runs the program to its end. The examiner runs on a thread of its own, at each point whose number is chosen.
     *
     * @throws Throwable the first thing that the examiner threw, which ends the cutting, or else what the program threw
     */
    public void run(Body program, IntPredicate where, Consumer<CutPoint> examiner) throws Throwable {
        board.onStatement(sql -> {
            Optional<StackTraceElement[]> sender = crew.sender();
            story.statement(sql, () -> sender);
        });
        inTurn(() -> plan = new Plan(where, examiner));
        Throwable failure = null;
        try {
            program.run();
        } catch (Throwable thrown) {
            failure = thrown;
        }
        inTurn(() -> plan = null);
        board.onStatement(sql -> {});
        throwFinding();
        if (failure != null) {
            throw failure;
        }
    }

    /** Cuts the power after the program's end, and throws what the examiner threw. */
    public void cutAfterTheEnd(Consumer<CutPoint> examiner) throws Throwable {
        inTurn(() -> cut(
                points.size() + 1,
                List.of(now("after the body's last operation, #" + disk.operationCount())),
                true,
                examiner));
        throwFinding();
    }

    /** Does some bookkeeping of the program's, which no check may see change. It waits while the program is held. */
    public void inTurn(Runnable step) {
        if (isChecking()) {
            throw new IllegalStateException("the power has been cut, so a check can add nothing to what the body did");
        }
        crew.join();
        turn.lock();
        try {
            step.run();
        } finally {
            turn.unlock();
        }
    }

    /** Names a cut point that is no disk operation, such as {@code after the commit returned}. */
    public void point(String words) {
        inTurn(() -> reach(words, () -> List.of(now(words))));
    }

    /** Adds a line to the story of later cuts. It is put into words only then. */
    public void tell(Supplier<String> line) {
        story.add(line);
    }

    /** Notes a statement of an embedded database, on the statement's own thread. */
    public void starting(String sql) {
        if (trespasses()) {
            throw new IllegalStateException(WRONG_DISK);
        } else if (!Thread.currentThread().getName().startsWith("miniwal backend")) {
            Throwable here = new Throwable();
            story.statement(sql, () -> Optional.of(here.getStackTrace()));
        }
    }

    /** Whether the calling thread belongs to an examiner that is at work. */
    public boolean isChecking() {
        CutPoint moment = held;
        return moment != null && moment.equals(examining.get());
    }

    /** The points that the run came to, in words. Ask when it is over. */
    public List<String> points() {
        return List.copyOf(points);
    }

    /** How many operations have stored, moved or removed data. Ask in turn, or while the program is held. */
    public long dataOperations() {
        return dataOperations;
    }

    /** Whether an examiner failed, or was given up, even if it has finished since. Ask when the run is over. */
    public boolean hasFinding() {
        return finding != null;
    }

    /** Whether a cut found more than one thread in the program's code. Ask when the run is over. */
    public boolean hadThreads() {
        return hadThreads;
    }

    public UserCode code() {
        return code;
    }

    private boolean trespasses() {
        CutPoint moment = held;
        if (moment != null && isChecking()) {
            moment.trespass();
            return true;
        }
        return false;
    }

    private void throwFinding() throws Throwable {
        if (finding != null) {
            throw finding;
        }
    }

    private CutPoint.Side now(String words) {
        return new CutPoint.Side(words, CrashStates.of(disk), disk.trace());
    }

    private boolean isChosen(int place) {
        return plan != null && finding == null && plan.where.test(place);
    }

    private void reach(String words, Supplier<List<CutPoint.Side>> sides) {
        if (plan != null) {
            points.add(words);
            if (isChosen(points.size())) {
                cut(points.size(), sides.get(), false, plan.examiner);
            }
        }
    }

    private void cut(int place, List<CutPoint.Side> sides, boolean ended, Consumer<CutPoint> examiner) {
        try (Switchboard.Hold hold = board.hold()) {
            List<ThreadInfo> threads = crew.settle(board::waitingClients);
            hadThreads |= threads.size() > 1;
            Set<Long> ids = new HashSet<>(Set.of(Thread.currentThread().getId()));
            List<String> whereabouts = new ArrayList<>();
            for (ThreadInfo thread : threads) {
                ids.add(thread.getThreadId());
                String who = crew.isLeader(thread) ? "The body" : "Thread \"" + thread.getThreadName() + "\"";
                code.tell(thread.getStackTrace())
                        .filter(lines -> !ended || !crew.isLeader(thread))
                        .ifPresent(lines -> whereabouts.add(who + " had got as far as " + lines + "."));
            }
            CutPoint moment = new CutPoint(place, sides, story, whereabouts, new Watch(code, patience, ids), hold);
            held = moment;
            finding = moment.watch
                    .run(
                            () -> {
                                examining.set(moment);
                                examiner.accept(moment);
                            },
                            loader)
                    .orElse(null);
        } catch (RuntimeException | Error fault) {
            finding = fault; // Thrown here, it would reach the program, which might swallow it.
        } finally {
            held = null;
        }
    }

    @SuppressWarnings("LockNotBeforeTry")
    private final class Turns implements Gate {
        @Override
        public void enter() throws DiskCrashedException {
            if (trespasses()) {
                throw new DiskCrashedException(WRONG_DISK);
            }
            crew.join();
            turn.lock();
            beforeOperation = isChosen(points.size() + 1) ? CrashStates.of(disk) : null;
        }

        @Override
        public void leave(@Nullable Operation done) {
            try {
                if (done != null && plan != null) {
                    dataOperations += DATA.contains(done.kind()) && done.error() == null ? 1 : 0;
                    if (done.kind().isChange()) {
                        story.issued(done);
                    }
                    reach(withError(done, null).describe(), () -> sidesOf(done));
                }
            } finally {
                turn.unlock();
            }
        }

        private List<CutPoint.Side> sidesOf(Operation done) {
            String words = "#" + done.number() + ", " + withError(done, null).describe();
            List<Operation> trace = Stream.concat(
                            disk.trace().stream().filter(earlier -> earlier.number() < done.number()),
                            Stream.of(withError(done, "crashed")))
                    .toList();
            CutPoint.Side before = new CutPoint.Side("at " + words, requireNonNull(beforeOperation), trace);
            return done.kind().isChange() ? List.of(before, now("just after " + words)) : List.of(before);
        }

        private Operation withError(Operation done, @Nullable String error) {
            return new Operation(
                    done.number(),
                    done.kind(),
                    done.path(),
                    done.target(),
                    done.offset(),
                    done.length(),
                    error,
                    done.caller());
        }
    }
}
