package dev.miniwal.simdisk;

import static dev.miniwal.simdisk.Io.EFFORT;
import static dev.miniwal.simdisk.Io.SECTOR;
import static dev.miniwal.simdisk.Io.read;
import static dev.miniwal.simdisk.Io.rename;
import static dev.miniwal.simdisk.Io.sectors;
import static dev.miniwal.simdisk.Io.show;
import static dev.miniwal.simdisk.Io.sync;
import static dev.miniwal.simdisk.Io.truncate;
import static dev.miniwal.simdisk.Io.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.miniwal.simdisk.model.Loss;
import dev.miniwal.simdisk.model.Profile;
import dev.miniwal.simdisk.model.Survival;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PowerCutTest extends OnDisk {
    @Test
    void aKillKeepsUnsyncedDataStillUnsynced() throws IOException {
        givenDurable(a, "old");
        write(a, 0, "new");
        Files.createFile(b);
        disk.kill();
        assertThat(show(root)).isEqualTo("a=new b=");
        disk.cutPower(Survival.NOTHING);
        assertThat(show(root)).isEqualTo("a=old");
    }

    @Test
    void keepingHalfTearsAWriteUnlessTheProfileHasBecomeCopyOnWrite() throws IOException {
        givenDurable(a, sectors("OOOO"));
        write(a, 0, sectors("NNNN"));
        assertThat(afterCut(disk.fork(), Survival.HALF)).isEqualTo("a=NONO");
        disk.setProfile(Profile.COW);
        assertThat(afterCut(disk.fork(), Survival.HALF)).isEqualTo("a=OOOO");
    }

    @Test
    void whatSurvivesACutIsDurable() throws IOException {
        write(a, 0, "x");
        disk.cutPower(Survival.EVERYTHING);
        assertThat(disk.dropped()).isEmpty();
        assertThat(crashStates()).containsExactly("a=x");
    }

    @ParameterizedTest
    @EnumSource
    void seedsReachEveryAllowedStateAndNoOther(Profile profile) throws IOException {
        use(profile);
        givenDurable(a, sectors("OO"));
        write(a, 0, sectors("NNN"));
        rename(a, b);
        Set<String> reached = new HashSet<>();
        for (int seed = 0; seed < 1500; seed++) {
            reached.add(afterCut(disk.fork(seed), Survival.SEEDED));
        }
        assertThat(reached).containsExactlyInAnyOrderElementsOf(crashStates());
    }

    @ParameterizedTest
    @EnumSource
    void afterAnyWorkEveryCutIsAStateThatStrictAllows(Profile profile) throws IOException {
        for (int seed = 0; seed < 60 * EFFORT; seed++) {
            SimDisk strict = afterRandomWork(seed, Profile.STRICT);
            SimDisk tested = afterRandomWork(seed, profile);
            List<String> allowed = Io.crashStates(tested);
            assertThat(allowed).as("seed " + seed).doesNotHaveDuplicates().isSubsetOf(Io.crashStates(strict));
            assertThat(afterCut(tested.fork(), Survival.EVERYTHING)).isEqualTo(show(tested.root()));
            for (Survival survival : Survival.values()) {
                SimDisk fork = tested.fork();
                String state = afterCut(fork, survival);
                assertThat(state).as("seed " + seed).isIn(allowed);
                if (!state.equals(show(tested.root()))) {
                    assertThat(fork.dropped()).as("losses of seed " + seed).isNotEmpty();
                }
            }
        }
    }

    @Test
    void aLongRunOfAppendsIsSometimesCutNearItsMiddle() throws IOException {
        givenDurable(a, "");
        for (int size = 0; size < 200; size++) {
            write(a, size, "x");
        }
        assertThat(IntStream.range(0, 100).mapToObj(disk::fork)).anySatisfy(fork -> {
            fork.cutPower();
            assertThat(Files.size(fork.root().resolve("a"))).isBetween(70L, 120L);
        });
    }

    @Test
    void aForkForetellsTheCutAndLeavesTheDiskAlone() throws IOException {
        givenDurable(a, "");
        for (int round = 0; round < 20; round++) {
            write(a, 0, sectors(Character.toString('A' + round).repeat(8)));
            String foretold = afterCut(disk.fork(), Survival.SEEDED);
            assertThat(afterCut(disk, Survival.SEEDED)).isEqualTo(foretold);
        }
    }

    @Test
    void aCutTellsWhatItDroppedAndWhoDidIt() throws IOException {
        givenDurable(a, "xyz");
        disk.recordCallers(Io.class.getName());
        truncate(a, 1);
        write(b, 0, "new");
        int line = new Throwable().getStackTrace()[0].getLineNumber() - 1;
        disk.cutPower(Survival.NOTHING);
        assertThat(disk.dropped())
                .map(Loss::toString)
                .containsExactly(
                        "unsynced: #4 truncate /a to 1 bytes (PowerCutTest.java:" + (line - 1) + ")",
                        "unsynced: #5 create /b (PowerCutTest.java:" + line + ")",
                        "unsynced: #6 write /b 3 bytes at 0 (PowerCutTest.java:" + line + ")");
    }

    @Test
    void aWriteIsReportedAsTornOnlyIfPartOfItSurvived() throws IOException {
        givenDurable(a, sectors("OO"));
        write(a, 0, sectors("NN"));
        List<String> reports = new ArrayList<>();
        for (SimDisk state : disk.crashStates(4)) {
            reports.add(show(state.root())
                    + state.dropped().stream().map(Loss::kind).toList());
        }
        assertThat(reports).containsExactlyInAnyOrder("a=OO[UNSYNCED]", "a=NO[TORN]", "a=ON[TORN]", "a=NN[]");
    }

    @Test
    void aSectorThatAWriteLeftAsItWasDoesNotMakeItTorn() throws IOException {
        givenDurable(a, sectors("OO"));
        write(a, 0, sectors("ON"));
        disk.cutPower(Survival.NOTHING);
        assertThat(disk.dropped()).extracting(Loss::kind).containsExactly(Loss.Kind.UNSYNCED);
    }

    @Test
    void tooManyStatesAreRefused() throws IOException {
        givenDurable(a, sectors("OO"));
        write(a, 0, sectors("NN"));
        assertThatIllegalStateException().isThrownBy(() -> disk.crashStates(3)).withMessageContaining("limit of 3");
        write(a, 0, sectors("X".repeat(200)));
        assertThatIllegalStateException().isThrownBy(() -> disk.crashStates(100));
    }

    @Test
    void zeroFillingAddsOnlyItsSizeToTheStates() throws IOException {
        givenDurable(a, "");
        Files.write(a, new byte[4 * 8192]);
        assertThat(disk.crashStates(5)).hasSize(5);
    }

    @Test
    void aSyncDoesNotCoverWhatIsWrittenWhileItWaits() throws IOException {
        givenDurable(a, "--");
        try (var channel = Io.open(a)) {
            channel.write(Io.bytes("x"), 0);
            disk.beforeEachOperation(nanos -> {
                disk.beforeEachOperation(later -> {});
                assertDoesNotThrow(() -> write(a, 1, "y"));
            });
            channel.force(true);
        }
        assertThat(read(a)).isEqualTo("xy");
        assertThat(crashStates()).containsExactlyInAnyOrder("a=x-", "a=xy");
    }

    private static String afterCut(SimDisk disk, Survival survival) throws IOException {
        disk.cutPower(survival);
        return show(disk.root());
    }

    private static SimDisk afterRandomWork(int seed, Profile profile) throws IOException {
        SimDisk disk = SimDisk.create(seed, profile);
        Random random = new Random(seed);
        for (int step = 0; step < 8; step++) {
            Path file = disk.root().resolve("f" + random.nextInt(2));
            switch (Files.exists(file) ? random.nextInt(7) : 0) {
                case 0, 1 -> write(file, random.nextInt(2) * SECTOR, sectors(Character.toString('A' + step)));
                case 2 -> truncate(file, random.nextInt(2) * SECTOR);
                case 3 -> rename(file, disk.root().resolve("f" + random.nextInt(3)));
                case 4 -> Files.delete(file);
                case 5 -> Io.datasync(file);
                default -> sync(disk.root());
            }
        }
        return disk;
    }
}
