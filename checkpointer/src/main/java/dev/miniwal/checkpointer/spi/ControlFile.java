package dev.miniwal.checkpointer.spi;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.DiskFile;
import dev.miniwal.wal.WalException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The small file that names the latest checkpoint, and so tells recovery where to start. It has two copies of its
 * data, in different blocks, and updates them one after the other. So a torn write leaves the other copy, old or new,
 * and later damage to either leaves one that is current.
 *
 * <p>One thread writes at a time; any may read {@link #data()}.
 *
 * <p>PostgreSQL's is {@code pg_control}, which {@code UpdateControlFile} writes. It keeps one copy, and trusts a
 * sector to be written whole.
 */
public final class ControlFile {
    /** The version of everything in a data directory. */
    public static final int FORMAT_VERSION = 1;

    private static final int SECOND_COPY_OFFSET = 4096;

    private final Disk disk;
    private final Path path;
    private volatile ControlCopy latest;

    /** The offset of a copy that is known to hold {@code latest}. */
    private int soundOffset;

    private ControlFile(Disk disk, Path path, ControlCopy latest, int soundOffset) {
        this.disk = disk;
        this.path = path;
        this.latest = latest;
        this.soundOffset = soundOffset;
    }

    /** Fills an existing file with the first control data. */
    public static void initialize(Disk disk, Path path, ControlData data) {
        new ControlFile(disk, path, new ControlCopy(0, data), SECOND_COPY_OFFSET).write(data);
    }

    /** Reads the newer intact copy, and changes nothing. */
    public static ControlFile read(Disk disk, Path path) {
        try (DiskFile file = disk.open(path, StandardOpenOption.READ)) {
            return IntStream.of(SECOND_COPY_OFFSET, 0)
                    .mapToObj(offset -> readCopy(file, offset).map(copy -> new ControlFile(disk, path, copy, offset)))
                    .flatMap(Optional::stream)
                    .max(Comparator.comparingLong(control -> control.latest.generation()))
                    .orElseThrow(() -> new WalException("the control file \"" + path
                            + "\" is damaged: neither of its two copies has a valid checksum"));
        }
    }

    private static Optional<ControlCopy> readCopy(DiskFile file, int offset) {
        ByteBuffer sector = ByteBuffer.allocate(ControlCopy.SIZE).order(LITTLE_ENDIAN);
        file.read(sector, offset);
        return ControlCopy.decode(sector.clear(), file.path());
    }

    public ControlData data() {
        return latest.data();
    }

    public void write(ControlData data) {
        ControlCopy copy = new ControlCopy(latest.generation() + 1, data);
        try (DiskFile file = disk.open(path, StandardOpenOption.WRITE)) {
            // The sound copy goes last: a crash must not tear it while the other one may be torn too.
            for (int offset : new int[] {SECOND_COPY_OFFSET - soundOffset, soundOffset}) {
                file.write(copy.encode(), offset);
                file.syncData();
            }
        }
        latest = copy;
        soundOffset = SECOND_COPY_OFFSET;
    }
}
