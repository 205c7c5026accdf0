package dev.miniwal.engine.internal.directory;

import static dev.miniwal.wal.spi.format.LogLayout.PAGE_SIZE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.archive.spi.ship.ArchiveQueue;
import dev.miniwal.checkpointer.spi.ControlData;
import dev.miniwal.checkpointer.spi.ControlFile;
import dev.miniwal.engine.internal.options.Options;
import dev.miniwal.engine.internal.settings.SettingsLoader;
import dev.miniwal.engine.settings.EngineSettings;
import dev.miniwal.engine.settings.Setting;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.engine.spi.directory.DataFiles;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.Host;
import dev.miniwal.wal.SyncMethod;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.spi.commit.TransactionIds;
import dev.miniwal.wal.spi.format.CheckpointPayload;
import dev.miniwal.wal.spi.format.LogIdentity;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.format.RecordKind;
import dev.miniwal.wal.spi.read.LogEnd;
import dev.miniwal.wal.spi.segment.SegmentDirectory;
import dev.miniwal.wal.spi.segment.SegmentSupply;
import dev.miniwal.wal.spi.write.Log;
import dev.miniwal.wal.spi.write.LogOptions;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;

/**
 * Makes a data directory. The control file is created first, under another name, and gets its real name last. So a
 * crash in between leaves a directory that is plainly unfinished, and cannot be taken for one that lost its control
 * file after use.
 */
public final class Initializer {
    private static final int FIRST_TIMELINE = 1;
    private static final long FIRST_SEGMENT = 1;

    /** What file systems and file browsers leave in a directory that its owner thinks is empty. */
    private static final Set<String> STRAY_NAMES =
            Set.of("lost+found", ".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep", ".keep");

    private final Host host;
    private final Disk disk;
    private final DataFiles files;

    public Initializer(Host host, DataFiles files) {
        this.host = host;
        this.disk = host.disk();
        this.files = files;
    }

    /** Creates the directory if it is missing, and refuses one that holds anything of value. */
    public void requireVacant() {
        disk.createDirectories(files.root());
        if (disk.exists(files.unfinishedControl()) || disk.exists(files.control())) {
            return;
        }
        if (files.holdsSegments(disk)) {
            throw files.whyNotInitialized(disk);
        }
        // Settings, and a pg_wal that links to another disk, may be put in place beforehand.
        requireOnly(files.root(), Set.of(files.lock(), files.conf(), files.wal()));
        if (disk.exists(files.wal())) {
            requireOnly(files.wal(), Set.of());
        }
    }

    private void requireOnly(Path directory, Set<Path> allowed) {
        for (String name : disk.list(directory)) {
            if (!STRAY_NAMES.contains(name) && !allowed.contains(directory.resolve(name))) {
                throw new WalException("\"" + files.root() + "\" is not a data directory, and is not empty: it holds \""
                        + files.root().relativize(directory.resolve(name)) + "\"");
            }
        }
    }

    /** Does the work. The caller holds the directory's lock. */
    public void initialize(LogLayout layout, Settings settings, List<Setting<?>> declared) {
        disk.open(files.unfinishedControl(), StandardOpenOption.CREATE, StandardOpenOption.WRITE)
                .close();
        // Without this, a crash could leave a segment and no sign that it is unfinished work.
        disk.syncDirectory(files.root());

        disk.createDirectories(files.wal());
        disk.createDirectories(files.wal().resolve(ArchiveQueue.DIRECTORY_NAME));
        disk.list(files.wal()).stream()
                .filter(LogLayout::isSegmentName)
                .forEach(name -> disk.delete(files.wal().resolve(name)));
        if (!disk.exists(files.conf())) {
            disk.replace(files.conf(), SettingsLoader.sampleFile(declared).getBytes(UTF_8));
        }
        ControlFile.initialize(disk, files.unfinishedControl(), startLog(layout, settings));

        // Everything, up to the directory's own name, is durable before the control file says that it is complete.
        disk.syncDirectory(files.root());
        for (Path above = files.root().getParent(); above != null && disk.mayChange(above); above = above.getParent()) {
            disk.syncDirectory(above);
        }
        disk.rename(files.unfinishedControl(), files.control());
        disk.syncDirectory(files.root());
    }

    /** A log begins as if it had been shut down: with a checkpoint that is its own redo point. */
    private ControlData startLog(LogLayout layout, Settings settings) {
        LogIdentity identity =
                new LogIdentity(host.environment().random().nextLong(1, Long.MAX_VALUE), FIRST_TIMELINE, layout);
        SegmentDirectory directory = new SegmentDirectory(
                host.disk(), host.scheduler(), host.instruments(), files.wal(), identity, FIRST_SEGMENT);
        Log log = Log.resume(
                host,
                new SegmentSupply(
                        host.disk(),
                        host.scheduler(),
                        host.fuse(),
                        host.instruments(),
                        directory,
                        () -> Options.fill(settings)),
                new LogOptions(2 * PAGE_SIZE, () -> SyncMethod.FDATASYNC, () -> true),
                LogEnd.emptyAt(layout.segmentStart(FIRST_SEGMENT)));
        CheckpointPayload checkpoint = new CheckpointPayload(
                log.redoLsn(),
                FIRST_TIMELINE,
                FIRST_TIMELINE,
                settings.get(EngineSettings.FULL_PAGE_WRITES),
                settings.get(EngineSettings.WAL_LEVEL).code(),
                TransactionIds.FIRST,
                host.clock().instant().getEpochSecond());
        long endLsn = log.newAssembler()
                .begin(RecordKind.CHECKPOINT_SHUTDOWN, 0)
                .data(checkpoint.encode())
                .insert();
        log.flush(endLsn);
        return ControlData.first(identity, endLsn, checkpoint);
    }
}
