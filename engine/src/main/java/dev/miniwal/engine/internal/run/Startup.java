package dev.miniwal.engine.internal.run;

import dev.miniwal.engine.internal.directory.DirectoryLock;
import dev.miniwal.engine.internal.directory.Initializer;
import dev.miniwal.engine.internal.options.LiveSettings;
import dev.miniwal.engine.internal.settings.SettingsLoader;
import dev.miniwal.engine.settings.EngineSettings;
import dev.miniwal.engine.spi.directory.DataFiles;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.EventLog;
import dev.miniwal.host.spi.Host;
import dev.miniwal.recovery.spi.WitnessFile;
import dev.miniwal.wal.Safeguard;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.WalListener;
import dev.miniwal.wal.spi.format.LogLayout;
import java.util.List;
import java.util.Set;

/** From a configuration to a running engine: read the settings, lock the directory, make it if need be, recover, and go. */
public final class Startup {
    private static final EventLog LOG = EventLog.of(Startup.class);

    private final EngineConfig config;
    private final DataFiles files;
    private final LogLayout layout;
    private final LiveSettings settings;

    /** Reads the settings before anything is created, so that a mistake in them leaves nothing behind. */
    public Startup(EngineConfig config) {
        this.config = config;
        this.files = config.files();
        Disk disk = new Host(config.environment()).disk();
        this.layout = disk.exists(files.control())
                ? files.readControl(disk).data().identity().layout()
                : config.layout();
        SettingsLoader loader =
                new SettingsLoader(files.root(), config.declared(), config.overrides(), layout.segmentSize());
        this.settings = new LiveSettings(loader, config.environment().scheduler());
    }

    /** Only makes the directory. */
    public void create() {
        claim(true).close();
    }

    public RunningEngine open() {
        DirectoryLock lock = claim(false);
        Set<Safeguard> disabled = settings.get().get(EngineSettings.DISABLE_SAFEGUARDS);
        if (!disabled.isEmpty()) {
            LOG.warn(
                    "SAFEGUARDS ARE DISABLED: {}. A crash can lose acknowledged commits or damage the data.", disabled);
        }
        Host host = newHost(disabled, config.listeners());
        try {
            return recoverAndStart(host, lock);
        } catch (RuntimeException | Error e) {
            release(host);
            lock.close();
            throw e;
        }
    }

    /** Locks the directory, and initialises it if nobody has. */
    private DirectoryLock claim(boolean mustBeNew) {
        // A host of its own keeps this work out of the engine's counters, and every safeguard on.
        Host host = newHost(Set.of(), List.of());
        Initializer initializer = new Initializer(host, files);
        initializer.requireVacant();
        DirectoryLock lock = DirectoryLock.acquire(host.disk(), files);
        try {
            if (!host.disk().exists(files.control())) {
                initializer.initialize(layout, settings.get(), config.declared());
            } else if (mustBeNew) {
                throw new WalException("\"" + files.root() + "\" is already a data directory");
            }
            return lock;
        } catch (RuntimeException | Error e) {
            lock.close();
            throw e;
        } finally {
            release(host);
        }
    }

    private RunningEngine recoverAndStart(Host host, DirectoryLock lock) {
        OpenDirectory directory = new OpenDirectory(
                files,
                lock,
                files.readControl(host.disk()),
                new WitnessFile(host.disk(), host.scheduler(), host.instruments(), files.root()),
                settings);
        RunningEngine engine =
                new RunningEngine(host, directory, config.state().apply(host), config.replicator(), config.hotState());
        try {
            engine.start();
            return engine;
        } catch (RuntimeException | Error e) {
            engine.abandon();
            throw e;
        }
    }

    private Host newHost(Set<Safeguard> disabled, List<WalListener> listeners) {
        return new Host(
                config.environment(),
                disabled,
                () -> settings.get().get(EngineSettings.FSYNC),
                new Listeners(listeners));
    }

    private static void release(Host host) {
        host.fuse().blow("the engine did not start");
        host.disk().closeAll();
    }
}
