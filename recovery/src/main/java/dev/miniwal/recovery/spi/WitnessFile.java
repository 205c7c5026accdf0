package dev.miniwal.recovery.spi;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.agrona.BitUtil.SIZE_OF_INT;
import static org.agrona.BitUtil.SIZE_OF_LONG;

import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.DiskFile;
import dev.miniwal.host.spi.Instruments;
import dev.miniwal.host.spi.Mutex;
import dev.miniwal.wal.Safeguard;
import dev.miniwal.wal.host.Scheduler;
import dev.miniwal.wal.spi.format.LogIdentity;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.zip.CRC32C;

/**
 * Says how much of the log the saved state may depend on. Before the state writes a change to disk, this file says
 * that the log was flushed past that change. So however the log is damaged later, recovery knows if it is ending too
 * early for the state, and need not read the state to find out.
 *
 * <p>Each update names all that is flushed by then, which covers many later writes. A commit never makes one.
 * PostgreSQL keeps such a position, {@code minRecoveryPoint}, only while it recovers from an archive.
 *
 * <pre>
 *  | u64 system id | u32 timeline | u64 LSN | CRC-32C of all three |
 * </pre>
 */
public final class WitnessFile {
    private static final String NAME = "miniwal.witness";

    private static final int LSN_OFFSET = SIZE_OF_LONG + SIZE_OF_INT;
    private static final int CRC_OFFSET = LSN_OFFSET + SIZE_OF_LONG;
    private static final int SIZE = CRC_OFFSET + SIZE_OF_INT;

    private final Disk disk;
    private final Instruments instruments;
    private final Path directory;
    private final Path path;
    private final Mutex lock;

    private volatile long witnessedLsn;

    public WitnessFile(Disk disk, Scheduler scheduler, Instruments instruments, Path directory) {
        this.disk = disk;
        this.instruments = instruments;
        this.directory = directory;
        this.path = directory.resolve(NAME);
        this.lock = new Mutex(scheduler);
    }

    /** Makes the file if the directory has none. */
    public void prepare() {
        if (!disk.exists(path)) {
            disk.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE).close();
            // Without this, a power cut could take the file and leave the state that it speaks for.
            disk.syncDirectory(directory);
        }
    }

    /** Nothing if no state was written yet, or if the file is damaged or speaks of another log. */
    public Optional<Witness> read(LogIdentity identity) {
        ByteBuffer found = ByteBuffer.wrap(Arrays.copyOf(disk.exists(path) ? disk.read(path) : new byte[0], SIZE));
        long lsn = found.order(LITTLE_ENDIAN).getLong(LSN_OFFSET);
        return found.equals(encode(identity, lsn))
                ? Optional.of(new Witness("the saved state", lsn))
                : Optional.empty();
    }

    /** Returns once the file covers {@code lsn}. {@code flushedLsn} is the end of the last record that is durable. */
    public void cover(LogIdentity identity, long lsn, LongSupplier flushedLsn) {
        if (lsn <= witnessedLsn || !instruments.upholds(Safeguard.STATE_WITNESS)) {
            return;
        }
        lock.lock();
        try {
            if (lsn > witnessedLsn) {
                write(identity, Math.max(lsn, flushedLsn.getAsLong()));
            }
        } finally {
            lock.unlock();
        }
    }

    private void write(LogIdentity identity, long lsn) {
        try (DiskFile file = disk.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            file.write(encode(identity, lsn), 0);
            // Without this, a power cut could keep the state's write and lose the word of it.
            file.syncData();
        }
        witnessedLsn = lsn;
    }

    private static ByteBuffer encode(LogIdentity identity, long lsn) {
        ByteBuffer bytes = ByteBuffer.allocate(SIZE).order(LITTLE_ENDIAN);
        bytes.putLong(identity.systemId()).putInt(identity.timeline()).putLong(lsn);
        CRC32C checksum = new CRC32C();
        checksum.update(bytes.array(), 0, CRC_OFFSET);
        return bytes.putInt((int) checksum.getValue()).flip();
    }
}
