package dev.miniwal.replication.spi.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.archive.spi.restore.BaseBackup;
import dev.miniwal.archive.spi.timeline.TimelineHistory;
import dev.miniwal.engine.spi.standby.ShippedLog;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.DiskFile;
import dev.miniwal.wal.DiskException;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.spi.format.LogIdentity;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads a running data directory from the start of a backup to its end. Files may change or vanish meanwhile. */
public final class BackupCopier {
    private static final int PIECE_BYTES = 64 << 10;

    /** These speak of the original, and would mislead a copy. */
    private static final Pattern LEFT_OUT =
            Pattern.compile("miniwal\\.lock|pg_replslot|salvaged|backup_(label|manifest).*|.*\\.(signal|tmp)");

    private final Disk disk;
    private final ShippedLog log;
    private final BackupSink sink;

    public BackupCopier(Disk disk, ShippedLog log, BackupSink sink) {
        this.disk = disk;
        this.log = log;
        this.sink = sink;
    }

    /**
     * Returns where the backup ends.
     *
     * @param slotForLog if given, the copy includes the log that it needs, which a temporary slot of this name keeps meanwhile
     */
    public long copy(String title, Optional<String> slotForLog) throws IOException {
        BaseBackup backup = log.backup();
        slotForLog.ifPresent(name -> log.slots().create(name, Integer.MAX_VALUE, true, () -> log.reserved(name)));
        try {
            long startLsn = backup.start(title);
            BaseBackup.Stopped stopped;
            try {
                sink.begin(startLsn, log.flushed().timeline());
                copyEntries("");
            } finally {
                stopped = backup.stop();
            }
            byte[] label = stopped.label().getBytes(UTF_8);
            sink.file("backup_label", label.length);
            sink.write(ByteBuffer.wrap(label));
            if (slotForLog.isPresent()) {
                copyLog(startLsn, stopped.endLsn());
            }
            return stopped.endLsn();
        } finally {
            slotForLog.ifPresent(log.slots()::drop);
        }
    }

    private void copyEntries(String directory) throws IOException {
        for (String name : disk.list(log.files().root().resolve(directory))) {
            boolean wanted = directory.equals("pg_wal/")
                    ? TimelineHistory.isFileName(name)
                    : !LEFT_OUT.matcher(name).matches();
            if (wanted && Files.isDirectory(log.files().root().resolve(directory + name))) {
                sink.directory(directory + name);
                copyEntries(directory + name + "/");
            } else if (wanted) {
                copyFile(directory + name);
            }
        }
    }

    private void copyLog(long startLsn, long endLsn) throws IOException {
        LogIdentity identity = log.identity();
        for (long segment = identity.layout().segmentOf(startLsn);
                segment <= identity.layout().segmentEndingAt(endLsn);
                segment++) {
            if (!copyFile("pg_wal/" + identity.fileName(segment))) {
                throw new WalException(
                        "the backup needs " + identity.fileName(segment) + ", which has already been removed");
            }
        }
    }

    /** Says whether the file was still there. Replay makes good whatever changes after its size is taken. */
    private boolean copyFile(String path) throws IOException {
        try (DiskFile file = disk.open(log.files().root().resolve(path), StandardOpenOption.READ)) {
            long size = file.size();
            sink.file(path, size);
            for (long offset = 0; offset < size; offset += PIECE_BYTES) {
                ByteBuffer piece = ByteBuffer.allocate((int) Math.min(PIECE_BYTES, size - offset));
                file.read(piece, offset);
                sink.write(piece.clear());
            }
            return true;
        } catch (DiskException e) {
            if (e.getCause() instanceof NoSuchFileException) {
                return false;
            }
            throw e;
        }
    }
}
