package dev.miniwal.tests.kernel;

import static dev.miniwal.tests.kernel.guest.FileSystemType.EXT4;
import static dev.miniwal.wal.InjectionPoint.RECYCLE_BEFORE_SYNC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.engine.Engine;
import dev.miniwal.tests.Heavy;
import dev.miniwal.tests.kernel.guest.DiskImage;
import dev.miniwal.tests.kernel.guest.Guest;
import dev.miniwal.tests.kernel.guest.Inside;
import dev.miniwal.tests.kernel.guest.Reports;
import dev.miniwal.wal.Counter;
import dev.miniwal.wal.InjectionPoint.Action;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The loss that the rename frontier prevents, on a real file system. */
@Tag("guest")
@Heavy
class FrontierOnExt4Test {
    private static final String OLD_NAME = "000000010000000000000001";
    private static final String NEW_NAME = "000000010000000000000003";

    @Test
    void aCommitIntoAJustRenamedSegmentSurvivesOnlyWithTheFrontier(@TempDir Path folder) throws IOException {
        DiskImage guarded = DiskImage.format(folder.resolve("guarded"), EXT4, 32);
        DiskImage unguarded = DiskImage.format(folder.resolve("unguarded"), EXT4, 32);
        List<DiskImage> disks = List.of(guarded, unguarded);

        Reports before = Guest.runUntilCut(CommitIntoRenamedSegment.class, disks);
        Reports after = Guest.runUntilCut(LookAndRecover.class, disks);

        assertThat(before.get(guarded, "last commit")).isEqualTo("in " + NEW_NAME + ", frontier fallbacks: 1");
        assertThat(after.get(guarded, "name")).isEqualTo(NEW_NAME);
        assertThat(Audit.commitsLost(guarded, before, after)).isZero();

        assertThat(before.get(unguarded, "last commit")).isEqualTo("in " + NEW_NAME + ", frontier fallbacks: 0");
        assertThat(after.get(unguarded, "name")).isEqualTo(OLD_NAME);
        assertThat(Audit.commitsLost(unguarded, before, after)).isOne();
    }

    static final class CommitIntoRenamedSegment {
        public static void main(String[] arguments) {
            List<Path> disks = Inside.begin(arguments);
            run(disks.get(0), "");
            run(disks.get(1), "rename_frontier");
            Inside.awaitPowerCut();
        }

        private static void run(Path disk, String disabled) {
            Ledger ledger = new Ledger(disk, Map.of("wal_preallocate", "off", "disable_safeguards", disabled));
            Engine engine = ledger.engine();
            ledger.transfer(0);
            engine.segments().switchNow();
            ledger.transfer(0);

            // The checkpoint renames segment 1 to 3, and is held before it syncs pg_wal.
            engine.injectionPoints().attach(RECYCLE_BEFORE_SYNC, Action.WAIT);
            new Thread(engine::checkpoint).start();
            engine.injectionPoints().awaitWaiter(RECYCLE_BEFORE_SYNC);

            engine.segments().switchNow();
            ledger.transfer(0);
            Inside.report(
                    disk,
                    "last commit",
                    "in " + engine.segments().nameOf(engine.flushLsn()) + ", frontier fallbacks: "
                            + engine.count(Counter.FRONTIER_FALLBACKS));
        }
    }

    static final class LookAndRecover {
        public static void main(String[] arguments) {
            for (Path disk : Inside.begin(arguments)) {
                for (String name : List.of(OLD_NAME, NEW_NAME)) {
                    if (Files.exists(disk.resolve("ledger/pg_wal").resolve(name))) {
                        Inside.report(disk, "name", name);
                    }
                }
            }
            Ledger.main(arguments);
        }
    }
}
