package dev.miniwal.tests.kernel;

import static dev.miniwal.tests.kernel.guest.FileSystemType.BTRFS;
import static dev.miniwal.tests.kernel.guest.FileSystemType.EXT4;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.tests.Heavy;
import dev.miniwal.tests.kernel.guest.DiskImage;
import dev.miniwal.tests.kernel.guest.FileSystemType;
import dev.miniwal.tests.kernel.guest.Guest;
import dev.miniwal.tests.kernel.guest.Inside;
import dev.miniwal.tests.kernel.guest.Reports;
import dev.miniwal.wal.WalException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Another program fills the disk under a running engine. Then the space is freed, and in the end the power is cut. */
@Tag("guest")
@Heavy
class FullDiskTest {
    private static final String NO_SPACE = "could not [a-z ]+ \"/disks/[^\"]+\": No space left on device";

    @Test
    void theEngineStopsPlainlyAndStartsAgainWithEveryAcknowledgedCommit(@TempDir Path folder) throws IOException {
        List<DiskImage> disks = new ArrayList<>();
        for (FileSystemType type : List.of(EXT4, BTRFS)) {
            for (String settings : List.of("zero-recycle", "zero-remove", "sparse-recycle", "sparse-remove")) {
                disks.add(DiskImage.format(folder.resolve(type + "-" + settings), type, 24));
            }
        }

        Reports before = Guest.runUntilCut(FillAndFree.class, disks);
        Reports after = Guest.runUntilCut(Ledger.class, disks);

        assertThat(disks).allSatisfy(disk -> {
            assertThat(before.get(disk, "failure"))
                    .matches("(the commit's outcome is unknown: )?the engine has stopped: " + NO_SPACE);
            assertThat(before.get(disk, "start while full")).matches("started|(the engine has stopped: )?" + NO_SPACE);
            assertThat(Books.parse(before.get(disk, "books")).transfers[0])
                    .as("commits found once space was freed")
                    .isGreaterThanOrEqualTo(before.number(disk, Ledger.acknowledged(0)));
            assertThat(Audit.commitsLost(disk, before, after)).isZero();
        });
    }

    static final class FillAndFree {
        private final Path disk;
        private final Path ballast;
        private final Map<String, String> settings;

        private FillAndFree(Path disk) {
            String name = disk.getFileName().toString();
            this.disk = disk;
            this.ballast = disk.resolve("ballast");
            this.settings = Map.of(
                    "wal_init_zero",
                    Boolean.toString(name.contains("zero")),
                    "wal_recycle",
                    Boolean.toString(name.contains("recycle")),
                    "min_wal_size",
                    "3MB",
                    "max_wal_size",
                    "3MB");
        }

        public static void main(String[] arguments) throws IOException {
            for (Path disk : Inside.begin(arguments)) {
                new FillAndFree(disk).run();
            }
            Inside.awaitPowerCut();
        }

        /** Clerk 0 works until the disk is full, and clerk 1 afterwards. */
        private void run() throws IOException {
            try (Ledger ledger = new Ledger(disk, settings)) {
                // Have a checkpoint recycle or remove a segment first, so that the setting has had its effect.
                ledger.transfer(0);
                ledger.engine().segments().switchNow();
                ledger.transfer(0);
                ledger.engine().checkpoint();
                Inside.report(disk, "failure", commitUntilFailure(ledger));
            }
            Inside.report(disk, "start while full", tryToStart());

            Files.delete(ballast);
            Ledger ledger = new Ledger(disk, settings);
            ledger.transfer(1);
            ledger.engine().segments().switchNow();
            ledger.transfer(1);
            ledger.engine().abandon();
        }

        private String commitUntilFailure(Ledger ledger) {
            try {
                while (true) {
                    // A checkpoint may give some space back.
                    takeAllSpace();
                    for (int i = 0; i < 50; i++) {
                        ledger.transfer(0);
                    }
                }
            } catch (WalException failure) {
                return failure.getMessage();
            }
        }

        private String tryToStart() {
            takeAllSpace();
            try {
                new Ledger(disk, settings).engine().abandon();
                return "started";
            } catch (WalException refusal) {
                return refusal.getMessage();
            }
        }

        private void takeAllSpace() {
            appendUntilFull(new byte[1 << 20]);
            appendUntilFull(new byte[4096]);
        }

        private void appendUntilFull(byte[] chunk) {
            try (OutputStream out = Files.newOutputStream(ballast, CREATE, APPEND)) {
                while (true) {
                    out.write(chunk);
                }
            } catch (IOException e) {
                if (!e.getMessage().contains("No space left on device")) {
                    throw new AssertionError(e);
                }
            }
        }
    }
}
