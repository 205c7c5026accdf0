package dev.miniwal.engine.internal.options;

import dev.miniwal.checkpointer.internal.CheckpointOptions;
import dev.miniwal.engine.settings.EngineSettings;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.wal.Preallocation;
import dev.miniwal.wal.SyncMethod;
import dev.miniwal.wal.internal.format.LogLayout;
import dev.miniwal.wal.internal.segment.FillMethod;
import dev.miniwal.wal.internal.write.LogOptions;
import dev.miniwal.walwriter.internal.Preallocator;
import dev.miniwal.walwriter.internal.WalWriter;
import java.util.function.Supplier;

/** Picks each part's options from the settings. */
public final class Options {
    /** What PostgreSQL arrives at for its default {@code shared_buffers}. */
    private static final long AUTOMATIC_BUFFER_BYTES = 4 << 20;

    private static final long MAX_BUFFER_BYTES = 1 << 30;

    private Options() {}

    public static LogOptions log(Supplier<Settings> settings, LogLayout layout) {
        long wanted = settings.get().get(EngineSettings.WAL_BUFFERS);
        long bytes = wanted < 0
                ? Math.min(AUTOMATIC_BUFFER_BYTES, layout.segmentSize())
                : Math.min(wanted, MAX_BUFFER_BYTES);
        return new LogOptions(
                (int) bytes,
                () -> syncMethod(settings.get()),
                () -> settings.get().get(EngineSettings.FULL_PAGE_WRITES));
    }

    private static SyncMethod syncMethod(Settings settings) {
        // With fsync off, a method that syncs by a call is the one that then does nothing.
        return settings.get(EngineSettings.FSYNC) ? settings.get(EngineSettings.WAL_SYNC_METHOD) : SyncMethod.FDATASYNC;
    }

    public static FillMethod fill(Settings settings) {
        return new FillMethod(
                settings.get(EngineSettings.WAL_INIT_ZERO), settings.get(EngineSettings.WAL_INIT_FALLOCATE));
    }

    public static WalWriter.Options walWriter(Settings settings) {
        return new WalWriter.Options(
                settings.get(EngineSettings.WAL_WRITER_DELAY), settings.get(EngineSettings.WAL_WRITER_FLUSH_AFTER));
    }

    public static Preallocator.Options preallocator(Settings settings) {
        return new Preallocator.Options(
                settings.get(EngineSettings.WAL_PREALLOCATE) == Preallocation.AUTO,
                settings.get(EngineSettings.MAX_WAL_SIZE));
    }

    public static CheckpointOptions checkpoint(Settings settings) {
        return new CheckpointOptions(
                settings.get(EngineSettings.CHECKPOINT_TIMEOUT),
                settings.get(EngineSettings.CHECKPOINT_COMPLETION_TARGET),
                settings.get(EngineSettings.CHECKPOINT_WARNING),
                settings.get(EngineSettings.LOG_CHECKPOINTS),
                settings.get(EngineSettings.MIN_WAL_SIZE),
                settings.get(EngineSettings.MAX_WAL_SIZE),
                settings.get(EngineSettings.WAL_KEEP_SIZE),
                settings.get(EngineSettings.WAL_RECYCLE),
                settings.get(EngineSettings.WAL_RECYCLE_BATCH),
                settings.get(EngineSettings.WAL_PREALLOCATE),
                settings.get(EngineSettings.FULL_PAGE_WRITES),
                settings.get(EngineSettings.WAL_LEVEL).code());
    }
}
