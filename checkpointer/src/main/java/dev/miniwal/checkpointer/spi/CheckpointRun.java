package dev.miniwal.checkpointer.spi;

import dev.miniwal.checkpointer.Checkpoint;
import dev.miniwal.host.spi.Fuse;
import dev.miniwal.host.spi.Instruments;
import dev.miniwal.wal.Counter;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.Safeguard;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.host.Scheduler;
import java.io.Flushable;
import java.io.IOException;
import java.util.Locale;

/**
 * The state's view of one checkpoint, which also gathers the figures for PostgreSQL's log line.
 *
 * <p>PostgreSQL gathers them in {@code CheckpointStats}, and prints them in {@code LogCheckpointEnd}.
 */
public final class CheckpointRun implements Checkpoint {
    private static final double NANOS_PER_SECOND = 1e9;

    private final Scheduler scheduler;
    private final Fuse fuse;
    private final Instruments instruments;
    private final long redoLsn;
    private final Pacer pacer;
    private final long startNanos;

    private int buffers;
    private int poolSize;
    private int syncedFiles;
    private long syncNanos;
    private long longestSyncNanos;
    private long writeNanos;

    public CheckpointRun(Scheduler scheduler, Fuse fuse, Instruments instruments, long redoLsn, Pacer pacer) {
        this.scheduler = scheduler;
        this.fuse = fuse;
        this.instruments = instruments;
        this.redoLsn = redoLsn;
        this.pacer = pacer;
        this.startNanos = now();
    }

    @Override
    public Lsn redo() {
        return new Lsn(redoLsn);
    }

    @Override
    public void pace(double progress) {
        pacer.pace(redoLsn, progress);
    }

    @Override
    public void wroteBuffers(int written, int outOf) {
        buffers += written;
        poolSize = outOf;
    }

    @Override
    public void sync(Flushable sync) {
        long start = now();
        if (instruments.upholds(Safeguard.CHECKPOINT_SYNC)) {
            // Without this, a power cut could take the file's content after the log that could rebuild it is gone.
            runOrPanic(sync);
        }
        long took = now() - start;
        syncedFiles++;
        syncNanos += took;
        longestSyncNanos = Math.max(longestSyncNanos, took);
    }

    private void runOrPanic(Flushable sync) {
        try {
            sync.flush();
        } catch (IOException e) {
            throw fuse.panic(new WalException("could not sync a file of the state: " + e, e));
        }
    }

    public void saved() {
        writeNanos = now() - startNanos - syncNanos;
        instruments.count(Counter.CHECKPOINT_BUFFERS, buffers);
        instruments.count(Counter.CHECKPOINT_WRITE_NANOS, writeNanos);
        instruments.count(Counter.CHECKPOINT_SYNC_NANOS, syncNanos);
    }

    public String summary(long recordLsn, int added, OldSegmentRemoval.Cleared cleared) {
        return String.format(
                Locale.ROOT,
                "complete: wrote %d buffers (%.1f%%), wrote 0 SLRU buffers;"
                        + " %d WAL file(s) added, %d removed, %d recycled;"
                        + " write=%.3f s, sync=%.3f s, total=%.3f s; sync files=%d, longest=%.3f s, average=%.3f s;"
                        + " distance=%d kB, estimate=%d kB; lsn=%s, redo lsn=%s",
                buffers,
                100.0 * buffers / Math.max(1, poolSize),
                added,
                cleared.removed(),
                cleared.recycled(),
                writeNanos / NANOS_PER_SECOND,
                syncNanos / NANOS_PER_SECOND,
                (now() - startNanos) / NANOS_PER_SECOND,
                syncedFiles,
                longestSyncNanos / NANOS_PER_SECOND,
                syncNanos / NANOS_PER_SECOND / Math.max(1, syncedFiles),
                cleared.distance() >> 10,
                cleared.estimate() >> 10,
                Lsn.format(recordLsn),
                redo());
    }

    private long now() {
        return scheduler.nanoTime();
    }
}
