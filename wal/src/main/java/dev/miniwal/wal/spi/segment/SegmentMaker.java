package dev.miniwal.wal.spi.segment;

import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.DiskFile;
import dev.miniwal.host.spi.EventLog;
import dev.miniwal.wal.SegmentStatus.Origin;
import dev.miniwal.wal.WalException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Makes a file of a segment's size under a temporary name, so that a segment's name never stands for half a file.
 *
 * <p>Zero-filling costs one long write now, and in return a commit only overwrites blocks, which needs no metadata
 * sync. A sparse file is made at once, and then every commit that reaches a new block pays to allocate it.
 *
 * <p>In PostgreSQL: {@code XLogFileInitInternal}.
 */
final class SegmentMaker {
    static final String TEMPORARY_PREFIX = "xlogtemp.";

    private static final EventLog LOG = EventLog.of(SegmentMaker.class);

    /** A synced file that has yet to get its name. */
    record Blank(Path path, Origin origin) {}

    private final Disk disk;
    private final Path directory;
    private final int segmentSize;
    private final Fallocate fallocate = new Fallocate();
    private final AtomicLong made = new AtomicLong();

    SegmentMaker(Disk disk, Path directory, int segmentSize) {
        this.disk = disk;
        this.directory = directory;
        this.segmentSize = segmentSize;
    }

    Blank make(FillMethod wanted, FillPace pace) {
        Path path = directory.resolve(TEMPORARY_PREFIX + made.incrementAndGet());
        try (DiskFile file = disk.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            FillMethod used = fill(file, wanted, pace);
            // Without this, a crash could leave a segment's name on a file that is too short.
            file.sync();
            return new Blank(path, used.origin());
        } catch (RuntimeException failure) {
            discard(path);
            throw failure;
        }
    }

    private FillMethod fill(DiskFile file, FillMethod wanted, FillPace pace) {
        pace.proceed(file, 0);
        FillMethod method = wanted.fallocate() && !reserve(file.path()) ? FillMethod.ZEROS : wanted;
        if (method.zeroFill()) {
            Zeros.write(file, 0, segmentSize, pace);
        } else if (!method.fallocate()) {
            Zeros.write(file, segmentSize - 1, segmentSize);
        }
        return method;
    }

    private boolean reserve(Path path) {
        return disk.perform("reserve space for", path, () -> fallocate.reserve(path, segmentSize));
    }

    /** Deletes a temporary file if it can. The next start deletes any that are left. */
    void discard(Path path) {
        try {
            disk.delete(path);
        } catch (WalException e) {
            LOG.debug("left a temporary file behind: {}", e.getMessage());
        }
    }
}
