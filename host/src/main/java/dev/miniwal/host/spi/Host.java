package dev.miniwal.host.spi;

import static java.util.Objects.requireNonNull;

import dev.miniwal.wal.Counter;
import dev.miniwal.wal.Safeguard;
import dev.miniwal.wal.WalListener;
import dev.miniwal.wal.host.Environment;
import dev.miniwal.wal.host.Scheduler;
import java.time.InstantSource;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.random.RandomGenerator;

/** One engine's view of its world, shared by all its parts and by the state that it protects. Safe for any thread. */
public final class Host {
    private final Environment environment;
    private final Set<Safeguard> disabled = EnumSet.noneOf(Safeguard.class);
    private final WalListener listener;
    private final Fuse fuse;
    private final Disk disk;
    private final InjectionPointTable injectionPoints;
    private final Map<Counter, AtomicLong> counters = new EnumMap<>(Counter.class);

    /** A host with every safeguard on, for tools that work on a directory while no engine runs. */
    public Host(Environment environment) {
        this(environment, Set.of(), () -> true, new WalListener() {});
    }

    /** A host whose syncs do nothing while {@code fsync} is false. */
    public Host(Environment environment, Set<Safeguard> disabled, BooleanSupplier fsync, WalListener listener) {
        Scheduler scheduler = environment.scheduler();
        this.environment = environment;
        this.disabled.addAll(disabled);
        this.listener = listener;
        this.fuse = new Fuse(scheduler, listener);
        this.disk = new Disk(scheduler, fuse, fsync, upholds(Safeguard.PANIC_ON_SYNC_FAILURE));
        this.injectionPoints = new InjectionPointTable(scheduler, listener, newWaitQueue());
        for (Counter counter : Counter.values()) {
            counters.put(counter, new AtomicLong());
        }
    }

    public Environment environment() {
        return environment;
    }

    public Scheduler scheduler() {
        return environment.scheduler();
    }

    /** The time of day. */
    public InstantSource clock() {
        return environment.clock();
    }

    public RandomGenerator random() {
        return environment.random();
    }

    public Disk disk() {
        return disk;
    }

    public Fuse fuse() {
        return fuse;
    }

    public WalListener listener() {
        return listener;
    }

    public InjectionPointTable injectionPoints() {
        return injectionPoints;
    }

    /** Whether a safeguard is on. */
    public boolean upholds(Safeguard safeguard) {
        return !disabled.contains(safeguard);
    }

    public Mutex newMutex() {
        return new Mutex(scheduler());
    }

    public WaitQueue newWaitQueue() {
        return new WaitQueue(scheduler(), fuse);
    }

    /** Adds to a counter. */
    public void count(Counter counter, long amount) {
        requireNonNull(counters.get(counter)).addAndGet(amount);
    }

    /** Reads a counter. */
    public long total(Counter counter) {
        return requireNonNull(counters.get(counter)).get();
    }
}
