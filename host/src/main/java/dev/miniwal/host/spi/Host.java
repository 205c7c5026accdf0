package dev.miniwal.host.spi;

import dev.miniwal.wal.Safeguard;
import dev.miniwal.wal.WalListener;
import dev.miniwal.wal.host.Environment;
import dev.miniwal.wal.host.Scheduler;
import java.time.InstantSource;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Makes the parts of one engine's world. Whoever assembles an engine hands each class the ones that it uses. */
public final class Host {
    private final Environment environment;
    private final Fuse fuse;
    private final Instruments instruments;
    private final Disk disk;

    /** A host with every safeguard on, for tools that work on a directory while no engine runs. */
    public Host(Environment environment) {
        this(environment, Set.of(), () -> true, new WalListener() {});
    }

    /** A host whose syncs do nothing while {@code fsync} is false. */
    public Host(Environment environment, Set<Safeguard> disabled, BooleanSupplier fsync, WalListener listener) {
        Scheduler scheduler = environment.scheduler();
        this.environment = environment;
        this.fuse = new Fuse(scheduler, listener);
        this.instruments =
                new Instruments(disabled, listener, new InjectionPointTable(scheduler, listener, fuse.newWaitQueue()));
        this.disk = new Disk(scheduler, fuse, fsync, instruments.upholds(Safeguard.PANIC_ON_SYNC_FAILURE));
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

    public Disk disk() {
        return disk;
    }

    public Fuse fuse() {
        return fuse;
    }

    public Instruments instruments() {
        return instruments;
    }

    public boolean upholds(Safeguard safeguard) {
        return instruments.upholds(safeguard);
    }

    public Mutex newMutex() {
        return new Mutex(scheduler());
    }

    public WaitQueue newWaitQueue() {
        return fuse.newWaitQueue();
    }
}
