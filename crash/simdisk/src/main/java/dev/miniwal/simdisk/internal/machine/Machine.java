package dev.miniwal.simdisk.internal.machine;

import dev.miniwal.simdisk.internal.store.Aftermath;
import dev.miniwal.simdisk.internal.store.Fate;
import dev.miniwal.simdisk.internal.store.Volume;
import dev.miniwal.simdisk.model.Fault;
import dev.miniwal.simdisk.model.Loss;
import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.simdisk.model.Operation.Kind;
import dev.miniwal.simdisk.model.Profile;
import dev.miniwal.simdisk.model.Survival;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The computer around the volume: it runs operations one at a time, and it crashes.
 *
 * <p>Its monitor guards everything that it hands out, and nothing waits while holding it. Whoever calls a public
 * method of this class must hold it, except that operations take it themselves.
 */
public final class Machine {
    private static final long UNLIMITED_CAPACITY = 1L << 50;

    private final long seed;
    private final Clock clock;
    private final Tracer tracer;
    private final Faults faults = new Faults();
    private final Fence fence = new Fence();
    private final List<RangeLock> locks = new ArrayList<>();
    private final List<Mapping> mappings = new ArrayList<>();
    private Volume volume;
    private long capacity = UNLIMITED_CAPACITY;
    private @Nullable Aftermath lastCut;
    private boolean powerIsOff;
    private boolean ignoresReadOnlySyncs;
    private @Nullable Predicate<Operation> spared;

    /** Read before the monitor is taken. */
    private volatile @Nullable Gate gate;

    /** Stands around each operation, outside the monitor. */
    public interface Gate {
        void enter() throws IOException;

        void leave(@Nullable Operation done);
    }

    /** Says, once the monitor is held, what the operation is. */
    interface Plan {
        Request describe() throws IOException;
    }

    /** Carries an operation out. It sees only the faults that change its data. */
    interface Effect<T> {
        T apply(Operation operation, @Nullable Fault fault) throws IOException;
    }

    private Machine(long seed, Volume volume, Clock clock, Tracer tracer) {
        this.seed = seed;
        this.volume = volume;
        this.clock = clock;
        this.tracer = tracer;
    }

    public static Machine create(long seed, Profile profile) {
        Clock clock = new Clock();
        return new Machine(seed, Volume.empty(profile, clock.now()), clock, new Tracer());
    }

    public Machine fork(long forkSeed) {
        return fork(forkSeed, volume.fork(), lastCut);
    }

    /** Turns a new fork into one of its own crash states. */
    public void become(Aftermath state) {
        lastCut = state;
        volume = state.volume();
    }

    public List<Machine> crashStates(int limit) {
        return Aftermath.of(volume, new Fate.Every(limit)).stream()
                .map(state -> fork(seed, state.volume(), state))
                .toList();
    }

    private Machine fork(long forkSeed, Volume forkVolume, @Nullable Aftermath cut) {
        Machine fork = new Machine(forkSeed, forkVolume, clock.fork(), tracer.fork());
        fork.capacity = capacity;
        fork.ignoresReadOnlySyncs = ignoresReadOnlySyncs;
        fork.lastCut = cut;
        return fork;
    }

    <T> T perform(long costNanos, Plan plan, Effect<T> effect) throws IOException {
        return perform(costNanos, plan, effect, fault -> {});
    }

    /** The one way in for every operation. The wait comes first, so a crash during it finds the work undone. */
    <T> T perform(long costNanos, Plan plan, Effect<T> effect, Consumer<Fault> onError) throws IOException {
        clock.await(costNanos);
        Gate around = gate;
        if (around == null) {
            return carryOut(costNanos, plan, effect, onError);
        }
        Operation done = null;
        around.enter();
        try {
            synchronized (this) {
                long before = tracer.count();
                try {
                    return carryOut(costNanos, plan, effect, onError);
                } finally {
                    done = tracer.count() > before ? tracer.last() : null;
                }
            }
        } finally {
            around.leave(done);
        }
    }

    private <T> T carryOut(long costNanos, Plan plan, Effect<T> effect, Consumer<Fault> onError) throws IOException {
        synchronized (this) {
            fence.checkThread();
            Operation operation = tracer.begin(plan.describe());
            clock.advance(costNanos);
            Faults.Armed trigger = faults.fire(operation);
            if (trigger == null) {
                return run(operation, effect, null);
            } else if (trigger.fault instanceof Fault.ShortWrite || trigger.fault instanceof Fault.FlippedBit) {
                return run(operation, effect, trigger.fault);
            } else if (trigger.when.isOnceDone()) {
                try {
                    run(operation, effect, null);
                } catch (IOException refusal) {
                    IOException failure = strike(operation, trigger.fault);
                    failure.addSuppressed(refusal);
                    throw failure;
                }
            } else if (trigger.fault instanceof Fault.IoError || trigger.fault instanceof Fault.LostNames) {
                onError.accept(trigger.fault);
            } else {
                tracer.failed(operation, new IOException("crashed"));
            }
            throw strike(operation, trigger.fault);
        }
    }

    private <T> T run(Operation operation, Effect<T> effect, @Nullable Fault fault) throws IOException {
        try {
            return effect.apply(operation, fault);
        } catch (IOException failure) {
            tracer.failed(operation, failure);
            throw failure;
        }
    }

    private IOException strike(Operation operation, Fault fault) {
        if (fault instanceof Fault.PowerCut cut) {
            cutPower(cut.survival(), "at " + operation);
        } else if (fault instanceof Fault.Kill) {
            kill("at " + operation);
        } else {
            tracer.failed(operation, new IOException("Input/output error"));
            return new IOException("Input/output error (injected at " + operation + ")");
        }
        return fence.downException();
    }

    public void kill(String moment) {
        if (!fence.isDown()) {
            volume = volume.fork(); // which closes every file
            endProgram(Kind.KILL, "kill " + moment);
        }
    }

    public void cutPower(Survival survival, String moment) {
        Fate fate = switch (survival) {
            case NOTHING -> new Fate.Always(false);
            case EVERYTHING -> new Fate.Always(true);
            case HALF -> new Fate.Half();
            case SEEDED -> new Fate.Seeded(random(tracer.count()));
        };
        if (!powerIsOff) {
            lastCut = sparing(Aftermath.of(volume, fate).get(0));
            volume = lastCut.volume();
            powerIsOff = true;
            endProgram(Kind.POWER_CUT, "power cut " + moment);
        }
    }

    private Aftermath sparing(Aftermath state) {
        Predicate<Operation> kept = spared;
        return kept == null
                ? state
                : state.losing(state.lostPieces().stream()
                        .filter(piece -> !kept.test(piece.operation()))
                        .toList());
    }

    public void spare(Predicate<Operation> operations) {
        spared = operations;
    }

    public void setGate(Gate gate) {
        this.gate = gate;
    }

    public void ignoreReadOnlySyncs() {
        ignoresReadOnlySyncs = true;
    }

    boolean ignoresReadOnlySyncs() {
        return ignoresReadOnlySyncs;
    }

    List<Mapping> mappings() {
        return mappings;
    }

    private void endProgram(Kind kind, String description) {
        mappings.clear();
        locks.clear();
        fence.crash(description);
        tracer.crashed(kind);
    }

    public void restart() {
        powerIsOff = false;
        fence.restart();
    }

    public boolean isDown() {
        return fence.isDown();
    }

    public void admitCurrentThread() {
        fence.admitCurrentThread();
    }

    public void admitAllThreads() {
        fence.admitAllThreads();
    }

    public List<Loss> dropped() {
        if (lastCut == null) {
            throw new IllegalStateException("the power has not been cut yet");
        }
        return lastCut.losses();
    }

    public long capacity() {
        return capacity;
    }

    public void setCapacity(long bytes) {
        capacity = bytes;
    }

    public long freeBytes() {
        return Math.max(0, capacity - volume.usedBytes());
    }

    /** Adding up the files is skipped where the answer cannot matter. */
    long spaceLimit() {
        return capacity >= UNLIMITED_CAPACITY ? capacity : freeBytes();
    }

    /** Randomness keeps no state, so a fork makes the same picks, and one pick never disturbs another. */
    SplittableRandom random(long purpose) {
        return new SplittableRandom(new SplittableRandom(seed).nextLong() + purpose);
    }

    public long seed() {
        return seed;
    }

    public Volume volume() {
        return volume;
    }

    public Clock clock() {
        return clock;
    }

    public Tracer tracer() {
        return tracer;
    }

    public Faults faults() {
        return faults;
    }

    Fence fence() {
        return fence;
    }

    List<RangeLock> locks() {
        return locks;
    }
}
