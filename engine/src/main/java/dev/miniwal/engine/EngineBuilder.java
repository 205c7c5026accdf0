package dev.miniwal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.engine.internal.machine.StateMachine;
import dev.miniwal.engine.internal.run.EngineConfig;
import dev.miniwal.engine.internal.run.EngineState;
import dev.miniwal.engine.internal.run.Startup;
import dev.miniwal.engine.settings.Setting;
import dev.miniwal.engine.settings.SettingException;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.engine.spi.StateFactory;
import dev.miniwal.engine.spi.directory.DataFiles;
import dev.miniwal.engine.spi.standby.HotState;
import dev.miniwal.engine.spi.standby.Replicator;
import dev.miniwal.engine.state.Decoder;
import dev.miniwal.engine.state.DurableState;
import dev.miniwal.engine.state.Encoder;
import dev.miniwal.engine.state.RecordType;
import dev.miniwal.host.spi.Host;
import dev.miniwal.wal.DamagedLogException;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.WalListener;
import dev.miniwal.wal.host.Environment;
import dev.miniwal.wal.spi.format.LogLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/** Describes an {@link Engine} and opens it. For one thread. */
public final class EngineBuilder {
    private static final int MAX_STATE_NAME_BYTES = 64;

    private record Snapshot(Encoder save, Decoder load) {}

    private final Path directory;
    private final List<Setting<?>> declared = new ArrayList<>();
    private final Map<String, String> overrides = new LinkedHashMap<>();
    private final List<WalListener> listeners = new ArrayList<>();
    private final List<RecordType> recordTypes = new ArrayList<>();
    private Environment environment = Environment.system();
    private LogLayout layout = new LogLayout(LogLayout.DEFAULT_SEGMENT_SIZE);
    private @Nullable Snapshot snapshot;
    private @Nullable StateFactory state;
    private Replicator replicator = new Replicator() {};
    private HotState hotState = behindNanos -> {};

    EngineBuilder(Path directory) {
        this.directory = directory;
    }

    /** Sets a setting, over whatever the directory's files say. The value is written as in those files. */
    public EngineBuilder set(String name, String value) {
        overrides.remove(name);
        overrides.put(name, value);
        return this;
    }

    /** Adds settings of the caller's own to those that the files, {@link #set} and {@link Settings} know. */
    public EngineBuilder declare(List<Setting<?>> settings) {
        declared.addAll(settings);
        return this;
    }

    /**
     * The segment size for a new directory: a power of two from 1 to 1024 megabytes, 16 by default. A directory that
     * exists keeps its own.
     */
    public EngineBuilder segmentMegabytes(int megabytes) {
        if (megabytes > 1024 || !BitUtil.isPowerOfTwo(megabytes)) {
            throw new IllegalArgumentException(
                    "the segment size must be a power of two from 1 to 1024 MB, not " + megabytes);
        }
        layout = new LogLayout(megabytes << 20);
        return this;
    }

    /** The threads, clock and randomness to run on. The default is {@link Environment#system()}. */
    public EngineBuilder environment(Environment world) {
        environment = world;
        return this;
    }

    /** Adds a listener, which also hears recovery. */
    public EngineBuilder listener(WalListener listener) {
        listeners.add(listener);
        return this;
    }

    /** Registers a type of record for {@link Engine#commit}. It needs a {@link #snapshot} as well. */
    public EngineBuilder recordType(RecordType type) {
        recordTypes.add(type);
        return this;
    }

    /**
     * Says how to save and load the state that the record types change. Each checkpoint calls {@code save} while no
     * change is being applied, so commits wait for it, though not for the disk. Opening calls {@code load} once, on an
     * empty state, if anything was ever saved.
     */
    public EngineBuilder snapshot(Encoder save, Decoder load) {
        snapshot = new Snapshot(save, load);
        return this;
    }

    /** Gives the engine a state that keeps its own files, in place of record types and a snapshot. */
    public EngineBuilder state(DurableState own) {
        int nameBytes = own.name().getBytes(UTF_8).length;
        if (nameBytes == 0 || nameBytes > MAX_STATE_NAME_BYTES) {
            throw new IllegalArgumentException("a state's name must have 1 to " + MAX_STATE_NAME_BYTES + " bytes");
        }
        return hostedState(host -> own);
    }

    /** For miniwal's own modules. Like the type that it takes, it is no part of the API. */
    public EngineBuilder hostedState(StateFactory factory) {
        state = factory;
        return this;
    }

    /** For miniwal's own modules, and no part of the API. */
    public EngineBuilder replicator(Replicator own) {
        replicator = own;
        return this;
    }

    /** For miniwal's own modules, and no part of the API. */
    public EngineBuilder hotState(HotState own) {
        hotState = own;
        return this;
    }

    /**
     * Makes the directory, which must be missing or empty, without starting an engine on it.
     *
     * @throws WalException if it holds other files, or is a data directory already
     */
    public void create() {
        new Startup(config(host -> EngineState.none())).create();
    }

    /**
     * Makes the directory if it is missing or empty, recovers it if it was not shut down, and starts the engine.
     *
     * @throws SettingException if a setting is wrong
     * @throws DamagedLogException if the log is damaged, in which case nothing was changed
     * @throws WalException if the directory is in use, holds other files, or cannot be read or written
     */
    public Engine open() {
        if (snapshot == null) {
            if (!recordTypes.isEmpty()) {
                throw new IllegalStateException(
                        "record types need a snapshot, or a checkpoint would discard their changes");
            }
            StateFactory own = state;
            return open(host -> own == null ? EngineState.none() : EngineState.own(own.create(host)));
        }
        if (state != null) {
            throw new IllegalStateException("an engine has either record types with a snapshot, or a state of its own");
        }
        Snapshot saving = snapshot;
        Map<String, RecordType> types = StateMachine.byName(recordTypes);
        return open(host -> EngineState.ofRecordTypes(
                new StateMachine(host.disk(), host.scheduler(), host.fuse(), types, saving.save(), saving.load())));
    }

    private Engine open(Function<Host, EngineState> chosen) {
        return new Engine(new Startup(config(chosen)).open());
    }

    private EngineConfig config(Function<Host, EngineState> chosen) {
        return new EngineConfig(
                new DataFiles(directory),
                environment,
                layout,
                List.copyOf(declared),
                new LinkedHashMap<>(overrides),
                List.copyOf(listeners),
                chosen,
                replicator,
                hotState);
    }
}
