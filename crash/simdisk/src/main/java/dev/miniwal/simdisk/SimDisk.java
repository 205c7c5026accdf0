package dev.miniwal.simdisk;

import static java.util.Objects.requireNonNull;

import dev.miniwal.simdisk.internal.machine.Machine;
import dev.miniwal.simdisk.internal.nio.SimFileSystem;
import dev.miniwal.simdisk.internal.nio.Trees;
import dev.miniwal.simdisk.model.CostModel;
import dev.miniwal.simdisk.model.DiskCrashedException;
import dev.miniwal.simdisk.model.Fault;
import dev.miniwal.simdisk.model.Loss;
import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.simdisk.model.Profile;
import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.simdisk.model.Trigger;
import dev.miniwal.simdisk.model.When;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * An in-memory disk that loses what a real one may lose. Give {@link #root()} to the code under test, call
 * {@link #cutPower()}, and the same paths show what survived.
 *
 * <p><b>The dead program.</b> A crash ends every open channel and lock for good. It also fences off every thread that
 * had made or used the disk, and all the threads started by those: their operations throw {@link DiskCrashedException}.
 * The one exception is the thread that brings the disk back, and those that it starts from then on. {@link #kill()}
 * and {@link #cutPower()} bring it back at once. A crash set with {@link #inject} leaves it down until
 * {@link #restart()}.
 *
 * <p><b>Threads.</b> Any thread may call any method. The disk starts no thread and never sleeps. The same seed and the
 * same operations in the same order give the same results. It needs no closing.
 */
public final class SimDisk {
    private final Machine machine;
    private final SimFileSystem fileSystem;

    private SimDisk(Machine machine) {
        this.machine = machine;
        this.fileSystem = new SimFileSystem(machine);
    }

    /** An empty disk with the {@linkplain Profile#STRICT strict} profile. */
    public static SimDisk create(long seed) {
        return create(seed, Profile.STRICT);
    }

    /** An empty disk. The seed picks crash states, flipped bits and the order of listings. */
    public static SimDisk create(long seed, Profile profile) {
        return new SimDisk(Machine.create(seed, requireNonNull(profile, "profile")));
    }

    /** The root directory, which always exists. */
    public Path root() {
        return fileSystem.getPath("/");
    }

    /** Ends the program. What it had not synced stays visible, and stays unsynced. */
    public void kill() {
        run(() -> {
            machine.kill(moment());
            machine.restart();
        });
    }

    /**
     * A kill that leaves the disk down, even for the calling thread, so that the dead program can be closed without
     * effect. Follow it with {@link #restart()} or {@link #cutPower()}.
     */
    public void halt() {
        run(() -> machine.kill(moment()));
    }

    /** Ends the program and leaves one of the states that the profile allows, picked by seed. */
    public void cutPower() {
        cutPower(Survival.SEEDED);
    }

    /** As {@link #cutPower()}, with a say in what survives. If the power is off already, this only restarts. */
    public void cutPower(Survival survival) {
        run(() -> {
            machine.cutPower(survival, moment());
            machine.restart();
        });
    }

    /** Whether the disk has yet to be brought back from an injected crash or a {@link #halt()}. */
    public boolean isDown() {
        return get(machine::isDown);
    }

    /**
     * Brings the disk back after an injected crash or a {@link #halt()}, for the calling thread and those that it starts.
     *
     * @throws IllegalStateException if the disk is not down, so that a crash point that never fired is noticed
     */
    public void restart() {
        run(() -> {
            if (!machine.isDown()) {
                throw new IllegalStateException("the disk is not down: no injected crash has fired "
                        + "(operations so far: " + machine.tracer().count() + ")");
            }
            machine.restart();
        });
    }

    /** Lets the calling thread through the fence until the next crash. Old channels stay dead. */
    public void admitCurrentThread() {
        run(machine::admitCurrentThread);
    }

    /** Lifts the fence until the next crash. Call it for a pool's sake, once the dead program has really stopped. */
    public void admitAllThreads() {
        run(machine::admitAllThreads);
    }

    /**
     * What the last power cut undid, oldest first.
     *
     * @throws IllegalStateException if there has been no cut
     */
    public List<Loss> dropped() {
        return get(machine::dropped);
    }

    /** Sets a fault or a crash point. Any number may be set at once. */
    public Trigger inject(When when, Fault fault) {
        return get(() -> machine.faults().add(when, requireNonNull(fault, "fault")));
    }

    /** Throws an {@link AssertionError} that names each injected fault that has neither fired nor been cancelled. */
    public void assertAllFired() {
        List<String> idle = get(() -> machine.faults().neverFired());
        if (!idle.isEmpty()) {
            throw new AssertionError("never fired in " + operationCount() + " operations: " + String.join("; ", idle));
        }
    }

    /** Flips one bit, 0 being the lowest, of a byte at rest: both in what is visible and in what is durable. */
    public void flipBit(Path file, long position, int bit) throws IOException {
        fileSystem.requireOwn(file);
        fileSystem.calls().flipBit(file, position, bit);
    }

    /** Sets the room for file data, at any time. Less than is in use takes nothing away, but leaves none free. */
    public void setCapacity(long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("a capacity cannot be negative: " + bytes);
        }
        run(() -> machine.setCapacity(bytes));
    }

    /** Changes the rules from now on. The next cut judges by them whatever is still unsynced. */
    public void setProfile(Profile profile) {
        requireNonNull(profile, "profile");
        run(() -> machine.volume().setProfile(profile));
    }

    /**
     * From now on, the sync of a file does nothing if its channel is not open for writing, as on Windows. It still
     * returns normally. Directories are synced as before, and forks inherit the rule.
     */
    public void ignoreReadOnlySyncs() {
        run(machine::ignoreReadOnlySyncs);
    }

    /** Makes all that is pending durable, as a fixture wants. It is not an operation, and heals no failed sync. */
    public void syncEverything() {
        run(() -> machine.volume().syncEverything());
    }

    /** How many operations there have been, which is also the number of the last one. */
    public long operationCount() {
        return get(() -> machine.tracer().count());
    }

    /** Starts a new, empty trace. None is kept before this call. */
    public void startTrace() {
        run(() -> machine.tracer().start());
    }

    /**
     * Gives each later operation its calling source line, at the price of a stack walk. Frames of the JDK are passed
     * over, as are those of classes whose names begin with one of the prefixes: name your own I/O wrappers there.
     */
    public void recordCallers(String... skippedClassPrefixes) {
        run(() -> machine.tracer().recordCallers(List.of(skippedClassPrefixes)));
    }

    /**
     * The operations and crashes since {@link #startTrace()}.
     *
     * @throws IllegalStateException if no trace was started
     */
    public List<Operation> trace() {
        return get(() -> machine.tracer().trace());
    }

    /** The {@link #trace()}, one line each. */
    public String traceText() {
        return trace().stream().map(operation -> operation + "\n").collect(Collectors.joining());
    }

    /** Sets what later operations cost on the virtual clock. */
    public void setCostModel(CostModel costs) {
        machine.clock().setCosts(requireNonNull(costs, "costs"));
    }

    /** The sum of the costs of all operations so far. It is modelled, not measured: say so wherever you show it. */
    public Duration modelledTime() {
        return get(() -> machine.clock().elapsed());
    }

    /**
     * Sets a hook for a scheduler. It is called before each operation takes effect, on the calling thread and outside
     * the disk's monitor, with the modelled cost in nanoseconds, which may be zero. It may block. A sync does not cover
     * what other threads write meanwhile.
     */
    public void beforeEachOperation(LongConsumer waitNanos) {
        machine.clock().setWaiter(requireNonNull(waitNanos, "waitNanos"));
    }

    /**
     * An independent disk in the state that a kill would leave now. Its cost grows with the count of files, but not
     * with their data. It inherits the seed, so cutting its power shows what a cut would leave here; also the profile,
     * capacity, costs, operation count and recording of callers, but no fault, trace, hook or fence.
     */
    public SimDisk fork() {
        return fork(machine.seed());
    }

    /** As {@link #fork()}, with another seed, to sample other crash states of the same moment. */
    public SimDisk fork(long seed) {
        return new SimDisk(get(() -> machine.fork(seed)));
    }

    /**
     * Every distinct state that a power cut could leave now, each as a fork that knows what it {@link #dropped()}.
     *
     * @throws IllegalStateException if there are more than the limit, or the search meets many times that number
     */
    public List<SimDisk> crashStates(int limit) {
        if (limit < 1) {
            throw new IllegalArgumentException("there is always a crash state, so the limit cannot be " + limit);
        }
        return get(() -> machine.crashStates(limit)).stream().map(SimDisk::new).toList();
    }

    /**
     * Copies a real directory's content into a missing or empty directory of this disk, by ordinary operations, and
     * then {@linkplain #syncEverything() syncs everything}.
     */
    public void importFrom(Path realDirectory, Path directory) throws IOException {
        fileSystem.requireOwn(directory);
        Trees.copy(realDirectory, directory);
        syncEverything();
    }

    /** Copies what is visible in a directory into a missing or empty real one. It is no operation, and works while down. */
    public void exportTo(Path directory, Path realDirectory) throws IOException {
        fileSystem.requireOwn(directory);
        Trees.copy(fork().root().resolve(directory.toString()), realDirectory);
    }

    @Override
    public String toString() {
        return get(
                () -> "SimDisk[seed " + machine.seed() + ", " + machine.volume().profile() + "]");
    }

    private String moment() {
        return "after operation #" + machine.tracer().count();
    }

    private void run(Runnable action) {
        synchronized (machine) {
            action.run();
        }
    }

    private <T> T get(Supplier<T> question) {
        synchronized (machine) {
            return question.get();
        }
    }
}
