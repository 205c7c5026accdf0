package dev.miniwal.wal.spi.write;

import static dev.miniwal.wal.spi.format.LogLayout.PAGE_SIZE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.host.spi.DiskFile;
import dev.miniwal.host.spi.Host;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.SyncMethod;
import dev.miniwal.wal.host.Environment;
import dev.miniwal.wal.spi.format.LogIdentity;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.format.RecordHeader;
import dev.miniwal.wal.spi.read.DirectorySource;
import dev.miniwal.wal.spi.read.LogEnd;
import dev.miniwal.wal.spi.read.LogReader;
import dev.miniwal.wal.spi.segment.FillMethod;
import dev.miniwal.wal.spi.segment.SegmentDirectory;
import dev.miniwal.wal.spi.segment.SegmentSupply;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** A log of 1 MB segments on a simulated disk, with the words that tests use for it. */
final class TestLog {
    static final int SEGMENT = 1 << 20;
    static final LogLayout LAYOUT = new LogLayout(SEGMENT);
    static final LogIdentity IDENTITY = new LogIdentity(42, 1, LAYOUT);

    final SimDisk disk = SimDisk.create(1);
    final Host host;
    final Log log;
    final RecordAssembler records;
    boolean fullPageWrites = true;

    TestLog() {
        this(Environment.system(), 8);
    }

    TestLog(Environment environment, int bufferPages) {
        host = new Host(environment);
        SegmentSupply supply = new SegmentSupply(
                host.disk(),
                host.scheduler(),
                host.fuse(),
                host.instruments(),
                new SegmentDirectory(host.disk(), host.scheduler(), host.instruments(), disk.root(), IDENTITY, 1),
                () -> new FillMethod(true, false));
        LogOptions options = new LogOptions(bufferPages * PAGE_SIZE, () -> SyncMethod.FDATASYNC, () -> fullPageWrites);
        log = Log.resume(host, supply, options, LogEnd.emptyAt(SEGMENT));
        records = log.newAssembler();
    }

    static byte[] noise(long seed, int length) {
        byte[] bytes = new byte[length];
        new SplittableRandom(seed).nextBytes(bytes);
        return bytes;
    }

    static byte[] bytesOf(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(bytes);
        return bytes;
    }

    RecordAssembler record() {
        return records.begin(200, 0x10, 7);
    }

    long append(byte[] data) {
        return record().data(data).insert();
    }

    /** Appends records of zeros until the log ends exactly at a position. */
    void fillTo(long lsn) {
        long usable = 0;
        for (long at = LAYOUT.recordStart(log.reservedLsn());
                at < lsn;
                at = LAYOUT.recordStart(at + LogLayout.roomOnPage(at))) {
            usable += Math.min(LogLayout.roomOnPage(at), lsn - at);
        }
        assertThat(append(new byte[(int) usable - RecordHeader.SIZE - 5])).isEqualTo(lsn);
    }

    Path file(long segment) {
        return disk.root().resolve(IDENTITY.fileName(segment));
    }

    LogReader reader() {
        LogReader reader = new LogReader(new DirectorySource(host.disk(), disk.root()), IDENTITY);
        reader.seek(SEGMENT);
        return reader;
    }

    List<LogRecord> flushAndRead() {
        log.flush(log.reservedLsn());
        return readAll(reader());
    }

    static List<LogRecord> readAll(LogReader reader) {
        return Stream.iterate(reader.next(), Objects::nonNull, previous -> reader.next())
                .toList();
    }

    void overwrite(long lsn, byte[] bytes) {
        try (DiskFile file = host.disk().open(file(LAYOUT.segmentOf(lsn)), StandardOpenOption.WRITE)) {
            file.write(ByteBuffer.wrap(bytes), LAYOUT.offsetInSegment(lsn));
        }
    }

    static long allocatedBy(Runnable work) {
        var threads = (com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        work.run();
        return threads.getCurrentThreadAllocatedBytes() - before;
    }
}
