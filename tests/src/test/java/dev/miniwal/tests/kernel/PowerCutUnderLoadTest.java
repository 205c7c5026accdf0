package dev.miniwal.tests.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.tests.Heavy;
import dev.miniwal.tests.kernel.guest.DiskImage;
import dev.miniwal.tests.kernel.guest.FileSystemType;
import dev.miniwal.tests.kernel.guest.Guest;
import dev.miniwal.tests.kernel.guest.Inside;
import dev.miniwal.tests.kernel.guest.Reports;
import dev.miniwal.wal.Counter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One guest has a busy ledger on each file system, so each cut strikes all three. The next boot recovers and goes on. */
@Tag("guest")
@Heavy
class PowerCutUnderLoadTest {
    private static final int CUTS = Integer.getInteger("miniwal.effort", 1);

    /** With a log of at most four, the writer is then in a recycled segment or about to be. */
    private static final int SEGMENTS_TO_RECYCLE = 4;

    @Test
    void noAcknowledgedCommitIsLostOnExt4XfsOrBtrfs(@TempDir Path folder) throws IOException {
        List<DiskImage> disks = Stream.of(FileSystemType.values())
                .map(type -> DiskImage.format(folder.resolve(type.toString()), type, 320))
                .toList();
        SplittableRandom random = new SplittableRandom(1);

        Reports before = cutUnderLoad(disks, random);
        for (int cut = 1; cut <= CUTS; cut++) {
            Reports after = cut < CUTS ? cutUnderLoad(disks, random) : Guest.runUntilCut(Ledger.class, disks);
            for (DiskImage disk : disks) {
                assertThat(Audit.commitsLost(disk, before, after))
                        .as("commits lost on %s at cut %d", disk.name(), cut)
                        .isZero();
                System.out.println("after cut " + cut + ", " + disk.name() + " holds "
                        + Arrays.stream(Books.parse(after.get(disk, "books")).transfers)
                                .sum() + " commits");
            }
            before = after;
        }
    }

    private static Reports cutUnderLoad(List<DiskImage> disks, SplittableRandom random) throws IOException {
        try (Guest guest = Guest.boot(Load.class, disks)) {
            Reports reports = guest.reports();
            for (DiskImage disk : disks) {
                awaitAtLeast(reports, disk, "recycled", SEGMENTS_TO_RECYCLE);
            }
            // Go on a little, or the cut would always come just after a checkpoint.
            DiskImage pacemaker = disks.get(random.nextInt(disks.size()));
            String commits = Ledger.acknowledged(0);
            awaitAtLeast(reports, pacemaker, commits, reports.number(pacemaker, commits) + random.nextInt(1, 80));
            return reports;
        }
    }

    private static void awaitAtLeast(Reports reports, DiskImage disk, String topic, long count) {
        reports.await(disk.name() + " " + topic + " " + count, () -> reports.number(disk, topic) >= count);
    }

    static final class Load {
        private static final Map<String, String> SMALL_LOG = Map.of("min_wal_size", "4MB", "max_wal_size", "4MB");

        public static void main(String[] arguments) {
            List<Path> disks = Inside.begin(arguments);
            // Recover all before loading any, as they share one processor.
            List<Ledger> ledgers =
                    disks.stream().map(disk -> new Ledger(disk, SMALL_LOG)).toList();
            for (int i = 0; i < disks.size(); i++) {
                for (int clerk = 0; clerk < Books.CLERKS; clerk++) {
                    startClerk(disks.get(i), ledgers.get(i), clerk);
                }
            }
        }

        private static void startClerk(Path disk, Ledger ledger, int clerk) {
            Runnable work = () -> {
                while (true) {
                    ledger.transfer(clerk);
                    Inside.report(disk, "recycled", ledger.engine().count(Counter.SEGMENTS_RECYCLED));
                }
            };
            new Thread(work, "clerk " + clerk).start();
        }
    }
}
