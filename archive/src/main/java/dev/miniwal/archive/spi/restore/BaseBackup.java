package dev.miniwal.archive.spi.restore;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.archive.spi.ship.Archiver;
import dev.miniwal.checkpointer.spi.Checkpointer;
import dev.miniwal.checkpointer.spi.ControlFile;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.EventLog;
import dev.miniwal.host.spi.Fuse;
import dev.miniwal.host.spi.Mutex;
import dev.miniwal.host.spi.WaitQueue;
import dev.miniwal.wal.host.Scheduler;
import dev.miniwal.wal.spi.format.BackupEndPayload;
import dev.miniwal.wal.spi.format.RecordKind;
import dev.miniwal.wal.spi.write.Log;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Brackets a plain copy of a running directory. The copy is a mixture of moments, and any page in it may be torn. What
 * makes it usable is replay from the checkpoint at its start to the record at its end, with page images throughout.
 */
public final class BaseBackup {
    /** What the end of a backup leaves the caller with. */
    public record Stopped(long endLsn, String label) {}

    private record Running(BackupLabel label, String title) {}

    private static final EventLog LOG = EventLog.of(BaseBackup.class);
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final Fuse fuse;
    private final Disk disk;
    private final RestoreFiles files;
    private final ControlFile control;
    private final BackupHold hold;
    private final Archiver archiver;
    private final Log log;
    private final Checkpointer checkpointer;
    private final Mutex lock;
    private @Nullable Running running;

    public BaseBackup(
            Disk disk,
            Scheduler scheduler,
            Fuse fuse,
            RestoreFiles files,
            ControlFile control,
            BackupHold hold,
            Archiver archiver,
            Log log,
            Checkpointer checkpointer) {
        this.fuse = fuse;
        this.files = files;
        this.control = control;
        this.hold = hold;
        this.archiver = archiver;
        this.disk = disk;
        this.log = log;
        this.checkpointer = checkpointer;
        this.lock = new Mutex(scheduler);
    }

    /** Returns the redo point that the copy will recover from. */
    public long start(String title) {
        lock.lock();
        try {
            if (running != null) {
                throw new IllegalStateException("the backup \"" + running.title() + "\" is already in progress");
            }
            // This turns page images on, so it comes before the checkpoint.
            hold.keepFrom(log.redoLsn());
            checkpointer.checkpointNow();
            BackupLabel label = BackupLabel.forLatestCheckpoint(control.data(), disk, files);
            hold.keepFrom(label.redoLsn());
            disk.replace(
                    files.backupLabel(),
                    label.format(log.identity().layout(), title).getBytes(UTF_8));
            running = new Running(label, title);
            return label.redoLsn();
        } finally {
            if (running == null) {
                hold.letGo();
            }
            lock.unlock();
        }
    }

    public Stopped stop() {
        lock.lock();
        try {
            if (running == null) {
                throw new IllegalStateException("no backup is in progress");
            }
            removeLabel();
            BackupLabel label = running.label();
            String text = label.forCopies().format(log.identity().layout(), running.title());
            long endLsn = log.newAssembler()
                    .begin(RecordKind.BACKUP_END, 0)
                    .data(new BackupEndPayload(label.redoLsn()).encode())
                    .insert();
            // Only a finished segment goes to the archive.
            log.switchSegment();
            running = null;
            hold.letGo();
            return new Stopped(endLsn, text);
        } finally {
            lock.unlock();
        }
    }

    /** Waits until the archive has the log up to a position. */
    public void awaitArchived(long endLsn, BooleanSupplier cancelled) {
        String name = log.identity().fileNameAt(endLsn - 1);
        WaitQueue pause = fuse.newWaitQueue();
        boolean warned = false;
        // A checkpoint may recycle the segment, and drop its mark, between two looks.
        while (archiver.queue().holdsBack(name) && disk.exists(files.wal().resolve(name))) {
            if (pause.await(cancelled, POLL_NANOS)) {
                throw new CancellationException(
                        "the backup has ended, but cannot be used until " + name + " is archived");
            }
            if (!warned && archiver.status().failure().isPresent()) {
                LOG.warn("the backup is waiting for {} to be archived, and archiving is failing", name);
                warned = true;
            }
        }
    }

    /** A backup does not outlive its engine. */
    public void removeLabel() {
        if (disk.exists(files.backupLabel())) {
            disk.delete(files.backupLabel());
            disk.syncDirectory(files.root());
        }
    }
}
