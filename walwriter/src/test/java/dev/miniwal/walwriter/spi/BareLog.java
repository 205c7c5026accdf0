package dev.miniwal.walwriter.spi;

import dev.miniwal.host.spi.Host;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.wal.SyncMethod;
import dev.miniwal.wal.host.Environment;
import dev.miniwal.wal.spi.format.LogIdentity;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.read.LogEnd;
import dev.miniwal.wal.spi.segment.FillMethod;
import dev.miniwal.wal.spi.segment.SegmentDirectory;
import dev.miniwal.wal.spi.segment.SegmentSupply;
import dev.miniwal.wal.spi.write.Log;
import dev.miniwal.wal.spi.write.LogOptions;
import java.time.Duration;
import java.util.List;

/** A log of 1 MB segments on a simulated disk and in virtual time, with nothing above it. */
final class BareLog {
    static final int SEGMENT = 1 << 20;
    static final LogIdentity IDENTITY = new LogIdentity(42, 1, new LogLayout(SEGMENT));

    final SimDisk disk = SimDisk.create(1);
    final Host host = new Host(Environment.seeded(1));
    final Log log = Log.resume(
            host,
            new SegmentSupply(
                    host.disk(),
                    host.scheduler(),
                    host.fuse(),
                    host.instruments(),
                    new SegmentDirectory(host.disk(), host.scheduler(), host.instruments(), disk.root(), IDENTITY, 1),
                    () -> new FillMethod(false, false)),
            new LogOptions(4 * SEGMENT, () -> SyncMethod.FDATASYNC, () -> true),
            LogEnd.emptyAt(SEGMENT));

    long append(int bytes) {
        return log.newAssembler().begin(200, 0, 0).data(new byte[bytes]).insert();
    }

    void pass(Duration time) {
        host.scheduler().sleep(time.toNanos());
    }

    List<Long> segments() {
        return log.supply().directory().segments();
    }
}
