package dev.miniwal.engine;

import dev.miniwal.engine.internal.run.RunningEngine;
import dev.miniwal.engine.settings.EngineSettings;
import dev.miniwal.engine.settings.Setting;
import dev.miniwal.wal.DiskException;
import dev.miniwal.wal.Frontier;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.SegmentStatus;
import dev.miniwal.wal.SegmentStatus.Origin;
import dev.miniwal.wal.SegmentStatus.State;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.segment.SegmentDirectory;
import dev.miniwal.wal.spi.segment.SegmentSupply;
import dev.miniwal.wal.spi.write.Log;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;

/** The segment files of a running {@link Engine}. Safe for any thread, beside committers and checkpoints. */
public final class Segments {
    private final RunningEngine engine;

    private final LogLayout layout;

    Segments(RunningEngine engine) {
        this.engine = engine;
        this.layout = engine.role().segments().identity().layout();
    }

    /** The folder {@code pg_wal}. */
    public Path directory() {
        return engine.directory().files().wal();
    }

    /** The name of the file that holds a position, whether or not it exists. */
    public String nameOf(Lsn lsn) {
        return engine.role().segments().identity().fileNameAt(lsn.value());
    }

    /** Every segment, oldest first. */
    public List<SegmentStatus> list() {
        SegmentDirectory directory = engine.role().segments();
        long endLsn = engine.role().writtenLsn();
        long redoLsn = engine.directory().control().data().redoLsn();
        return directory.fileNames().stream()
                .map(name -> statusOf(directory, name, redoLsn, endLsn))
                .toList();
    }

    private SegmentStatus statusOf(SegmentDirectory directory, String name, long redoLsn, long endLsn) {
        long segment = layout.segmentOf(name);
        boolean ofThisTimeline = name.equals(directory.identity().fileName(segment));
        Origin origin =
                directory.origin(segment).filter(known -> ofThisTimeline).orElse(Origin.FOUND);
        if (ofThisTimeline && segment >= layout.segmentOf(endLsn)) {
            boolean current = segment == layout.segmentOf(endLsn);
            State durable = current ? State.CURRENT : State.READY;
            return new SegmentStatus(
                    name,
                    directory.isDurable(segment) ? durable : State.AWAITING_SYNC,
                    origin,
                    current ? "writer" : "future use");
        }
        List<String> reasons = engine.retention().reasonsToKeep(name, redoLsn, endLsn);
        State unneeded = reasons.isEmpty() ? State.OLD : State.KEPT;
        return new SegmentStatus(
                name,
                segment >= layout.segmentOf(redoLsn) ? State.NEEDED : unneeded,
                origin,
                String.join("; ", reasons));
    }

    public Frontier frontier() {
        return engine.role().segments().frontier();
    }

    /**
     * Finishes and flushes the current segment, unless nothing is in it yet.
     *
     * @return the end of the SWITCH record, or the segment's start if there was nothing to do
     */
    public Lsn switchNow() {

        return new Lsn(log().switchSegment());
    }

    /** Preallocates {@code min_wal_size}. */
    public int preallocate() {
        return preallocate(bytesOf(EngineSettings.MIN_WAL_SIZE), false);
    }

    /** Like {@link #preallocate(long, boolean, BooleanSupplier)}, cancelled by an interrupt of the calling thread. */
    public int preallocate(long bytes, boolean force) {
        return preallocate(bytes, force, Thread.currentThread()::isInterrupted);
    }

    /**
     * Makes sure that so many bytes, rounded up to whole segments, exist after the segment that is being filled.
     *
     * @param force whether more than {@code max_wal_size} is allowed
     * @param cancelled asked often; the segments that are complete by then stay
     * @return how many files were created
     * @throws IllegalArgumentException if {@code bytes} is not positive, or too much without {@code force}
     * @throws DiskException if the free space cannot hold them, and then none is created; or if a write fails
     * @throws CancellationException if it was cancelled
     */
    public int preallocate(long bytes, boolean force, BooleanSupplier cancelled) {
        SegmentSupply supply = log().supply();
        if (bytes <= 0) {
            throw new IllegalArgumentException("the number of bytes to preallocate must be positive, not " + bytes);
        }
        if (bytes > bytesOf(EngineSettings.MAX_WAL_SIZE) && !force) {
            throw new IllegalArgumentException(
                    "cannot preallocate " + bytes + " bytes, which is more than max_wal_size ("
                            + engine.directory().settings().get().show("max_wal_size") + "), without force");
        }
        long last = filling() + layout.segmentEndingAt(bytes) + 1;
        supply.requireSpaceUpTo(last);
        return supply.createAhead(last, (file, bytesWritten) -> {
            if (cancelled.getAsBoolean()) {
                throw new CancellationException("preallocation was cancelled");
            }
        });
    }

    /** Deletes the unused segments that lie more than {@code min_wal_size} ahead, and returns how many. */
    public int trim() {

        return log().supply().trim(filling() + layout.segmentEndingAt(bytesOf(EngineSettings.MIN_WAL_SIZE)) + 1);
    }

    /** The segment that holds the last byte inserted. */
    private long filling() {
        return layout.segmentEndingAt(log().reservedLsn());
    }

    private long bytesOf(Setting<Long> size) {
        return engine.directory().settings().get().get(size);
    }

    private Log log() {
        engine.host().fuse().check();
        return engine.primary().log();
    }
}
