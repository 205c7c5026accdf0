package dev.miniwal.engine.internal.options;

import dev.miniwal.archive.spi.restore.RecoveryTarget;
import dev.miniwal.archive.spi.restore.RestoreOptions;
import dev.miniwal.archive.spi.ship.ArchiveCommand;
import dev.miniwal.archive.spi.ship.ArchiveDirectory;
import dev.miniwal.archive.spi.ship.ArchiveSource;
import dev.miniwal.archive.spi.ship.ArchiveTarget;
import dev.miniwal.archive.spi.ship.RestoreCommand;
import dev.miniwal.archive.spi.slot.SlotHold;
import dev.miniwal.checkpointer.spi.CheckpointOptions;
import dev.miniwal.engine.settings.ArchiveSettings;
import dev.miniwal.engine.settings.EngineSettings;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.engine.settings.WalCompression;
import dev.miniwal.host.spi.Host;
import dev.miniwal.host.spi.Platform;
import dev.miniwal.wal.Preallocation;
import dev.miniwal.wal.SyncMethod;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.spi.segment.FillMethod;
import dev.miniwal.wal.spi.write.LogOptions;
import dev.miniwal.walwriter.spi.Preallocator;
import dev.miniwal.walwriter.spi.WalWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Picks each part's options from the settings. */
public final class Options {

    private static final long MAX_BUFFER_BYTES = 1 << 30;

    private Options() {}

    public static LogOptions log(Supplier<Settings> settings, BooleanSupplier backupRuns) {
        long bytes = Math.min(settings.get().get(EngineSettings.WAL_BUFFERS), MAX_BUFFER_BYTES);
        // A backup can copy a page while it is being written, which tears it just as a power cut does.
        return new LogOptions(
                (int) bytes,
                () -> syncMethod(settings.get()),
                () -> settings.get().get(EngineSettings.FULL_PAGE_WRITES) || backupRuns.getAsBoolean(),
                () -> settings.get().get(EngineSettings.WAL_COMPRESSION) == WalCompression.LZ4);
    }

    private static SyncMethod syncMethod(Settings settings) {
        // With fsync off, a method that syncs by a call is the one that then does nothing. On macOS only a call is
        // safe.
        boolean byCall = !settings.get(EngineSettings.FSYNC) || Platform.CURRENT == Platform.MACOS;
        return byCall ? SyncMethod.FDATASYNC : settings.get(EngineSettings.WAL_SYNC_METHOD);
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
                settings.get(ArchiveSettings.ARCHIVE_TIMEOUT),
                settings.get(EngineSettings.WAL_RECYCLE),
                settings.get(EngineSettings.WAL_RECYCLE_BATCH),
                settings.get(EngineSettings.WAL_PREALLOCATE),
                settings.get(EngineSettings.FULL_PAGE_WRITES),
                settings.get(EngineSettings.WAL_LEVEL).code());
    }

    public static SlotHold.Limits slotLimits(Settings settings) {
        return new SlotHold.Limits(
                settings.get(ArchiveSettings.MAX_SLOT_WAL_KEEP_SIZE),
                settings.get(EngineSettings.WAL_KEEP_SIZE),
                settings.get(EngineSettings.MAX_WAL_SIZE));
    }

    public static RestoreOptions restore(Supplier<Settings> settings, Host host, Path root, boolean hasPrimary) {
        return new RestoreOptions(
                archiveSource(settings, host, root),
                recoveryTarget(settings.get()),
                settings.get().get(ArchiveSettings.RECOVERY_TARGET_TIMELINE).orElse("latest"),
                settings.get().get(ArchiveSettings.ARCHIVE_MODE) == ArchiveSettings.Mode.ALWAYS,
                hasPrimary);
    }

    private static RecoveryTarget recoveryTarget(Settings settings) {
        boolean inclusive = settings.get(ArchiveSettings.RECOVERY_TARGET_INCLUSIVE);
        List<RecoveryTarget> targets = Stream.of(
                        settings.get(ArchiveSettings.RECOVERY_TARGET).map(word -> RecoveryTarget.immediate()),
                        Optional.of(settings.get(ArchiveSettings.RECOVERY_TARGET_NAME))
                                .filter(name -> !name.isEmpty())
                                .map(RecoveryTarget::restorePoint),
                        settings.get(ArchiveSettings.RECOVERY_TARGET_TIME)
                                .map(time -> RecoveryTarget.time(time, inclusive)),
                        settings.get(ArchiveSettings.RECOVERY_TARGET_LSN)
                                .map(lsn -> RecoveryTarget.lsn(lsn, inclusive)),
                        settings.get(ArchiveSettings.RECOVERY_TARGET_XID)
                                .map(id -> RecoveryTarget.transaction(id, inclusive)))
                .flatMap(Optional::stream)
                .toList();
        if (targets.size() > 1) {
            throw new WalException(
                    "at most one of recovery_target, recovery_target_name, recovery_target_time, recovery_target_lsn and recovery_target_xid may be set");
        }
        return targets.isEmpty() ? RecoveryTarget.NONE : targets.get(0);
    }

    /** Where finished files go. Throws if the settings name no place, or two. */
    public static ArchiveTarget archiveTarget(Settings settings, Host host, Path root) {
        String command = settings.get(ArchiveSettings.ARCHIVE_COMMAND);
        String directory = settings.get(ArchiveSettings.ARCHIVE_DIRECTORY);
        if (command.isEmpty() == directory.isEmpty()) {
            throw new WalException(
                    "archive_mode is on, so exactly one of archive_command and archive_directory must be set");
        }
        return command.isEmpty()
                ? new ArchiveDirectory(host.disk(), root.resolve(directory))
                : new ArchiveCommand(host.fuse(), root, command);
    }

    /** Where recovery finds them, if the settings name a place. It follows a reload. */
    private static Supplier<Optional<ArchiveSource>> archiveSource(Supplier<Settings> settings, Host host, Path root) {
        Map<List<String>, Optional<ArchiveSource>> made = new HashMap<>();
        return () -> made.computeIfAbsent(
                List.of(
                        settings.get().get(ArchiveSettings.RESTORE_COMMAND),
                        settings.get().get(ArchiveSettings.ARCHIVE_DIRECTORY)),
                place -> archiveSource(place.get(0), place.get(1), host, root));
    }

    private static Optional<ArchiveSource> archiveSource(String command, String directory, Host host, Path root) {
        if (!command.isEmpty()) {
            return Optional.of(new RestoreCommand(host.disk(), host.fuse(), root, command));
        }
        return directory.isEmpty()
                ? Optional.empty()
                : Optional.of(new ArchiveDirectory(host.disk(), root.resolve(directory)));
    }
}
