package dev.miniwal.engine.internal.run;

import dev.miniwal.engine.internal.directory.DirectoryLock;
import dev.miniwal.engine.internal.directory.Initializer;
import dev.miniwal.engine.internal.options.LiveSettings;
import dev.miniwal.engine.internal.settings.SettingsLoader;
import dev.miniwal.engine.settings.EngineSettings;
import dev.miniwal.engine.spi.directory.DataFiles;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.Host;
import dev.miniwal.host.spi.Loggers;
import dev.miniwal.wal.Safeguard;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.WalListener;
import dev.miniwal.wal.internal.format.LogLayout;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;

/** From a recipe to a running engine: read the settings, lock the directory, make it if need be, recover, and go. */
public final class Startup {
    private static final Logger LOG = Loggers.of(Startup.class);

    private final Recipe recipe;
    private final DataFiles files;
    private final LogLayout layout;
    private final LiveSettings settings;

    /** Reads the settings before anything is created, so that a mistake in them leaves nothing behind. */
    public Startup(Recipe recipe) {
        this.recipe = recipe;
        this.files = recipe.files();
        Disk disk = new Host(recipe.environment()).disk();
        this.layout = disk.exists(files.control())
                ? files.readControl(disk).data().log().layout()
                : recipe.layout();
        SettingsLoader loader =
                new SettingsLoader(files.root(), recipe.declared(), recipe.overrides(), layout.segmentSize());
        this.settings = new LiveSettings(loader, recipe.environment().scheduler());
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
        Host host = newHost(disabled, recipe.listeners());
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
                initializer.initialize(layout, settings.get(), recipe.declared());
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
        RunningEngine engine = new RunningEngine(Parts.assemble(host, recipe, settings), lock);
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
                recipe.environment(),
                disabled,
                () -> settings.get().get(EngineSettings.FSYNC),
                new Listeners(listeners));
    }

    private static void release(Host host) {
        host.fuse().blow("the engine did not start");
        host.disk().closeAll();
    }
}
