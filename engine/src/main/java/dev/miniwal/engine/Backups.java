package dev.miniwal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.archive.spi.restore.BaseBackup;
import dev.miniwal.checkpointer.ArchiverStatus;
import dev.miniwal.engine.internal.run.RunningEngine;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.spi.format.RecordKind;
import dev.miniwal.wal.spi.format.RecordTime;
import dev.miniwal.wal.spi.format.RestorePointPayload;
import dev.miniwal.wal.spi.write.Log;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/**
 * Backups of a running {@link Engine}, and the points in its log that a recovery can be told to stop at. Safe for any
 * thread. To restore, put a file named {@code recovery.signal} into the copy and open it.
 */
public final class Backups {
    /**
     * A finished backup.
     *
     * @param end the earliest position to which the copy can be recovered
     * @param label the text of {@code backup_label}, which a copy of the whole directory has already
     */
    public record Finished(Lsn end, String label) {}

    private static final int MAX_TITLE_BYTES = 1024;

    private final RunningEngine engine;

    Backups(RunningEngine engine) {
        this.engine = engine;
    }

    /**
     * Takes a checkpoint, after which the directory may be copied by any means while work goes on. One backup runs at a
     * time, until {@link #stop} or until the engine stops.
     *
     * <p>A copy made by this JVM should leave out {@code miniwal.lock}. Reading that file makes the operating system drop
     * the engine's lock, and until {@link #stop} takes it again another process could open the directory.
     *
     * @return the position from which the copy needs the log
     * @throws IllegalStateException if one is in progress
     */
    public Lsn start(String title) {
        requireOneLine("a backup's label", title, MAX_TITLE_BYTES);
        return new Lsn(engine.primary().backup().start(title));
    }

    /**
     * Ends the backup, once the copy is complete.
     *
     * @param waitForArchive whether to return only when the archive has all the log that the copy needs
     * @param cancelled asked often during that wait
     * @throws IllegalStateException if none is in progress
     * @throws CancellationException if the wait was cancelled; the backup has ended all the same
     */
    public Finished stop(boolean waitForArchive, BooleanSupplier cancelled) {
        BaseBackup backup = engine.primary().backup();
        engine.renewLock();
        BaseBackup.Stopped stopped = backup.stop();
        if (waitForArchive) {
            backup.awaitArchived(stopped.endLsn(), cancelled);
        }
        return new Finished(new Lsn(stopped.endLsn()), stopped.label());
    }

    /**
     * Logs and flushes a name for {@code recovery_target_name}, and returns the end of its record.
     *
     * @throws IllegalArgumentException if it has more than 63 bytes, or a control character
     */
    public Lsn createRestorePoint(String name) {
        requireOneLine("a restore point's name", name, RestorePointPayload.MAX_NAME_BYTES);
        Log log = engine.primary().log();
        byte[] payload = new RestorePointPayload(RecordTime.now(engine.host().clock()), name).encode();
        long endLsn = log.newAssembler()
                .begin(RecordKind.RESTORE_POINT, 0)
                .data(payload)
                .insert();
        log.flush(endLsn);
        return new Lsn(endLsn);
    }

    public ArchiverStatus archiverStatus() {
        return engine.shipping().archiver().status();
    }

    /** These end up in files that are read line by line. */
    private static void requireOneLine(String what, String text, int maxBytes) {
        if (text.getBytes(UTF_8).length > maxBytes) {
            throw new IllegalArgumentException(what + " can have at most " + maxBytes + " bytes");
        }
        if (Pattern.compile("\\p{Cc}|\\R").matcher(text).find()) {
            throw new IllegalArgumentException(
                    what + " cannot contain a line break, a tab or another control character");
        }
    }
}
