package dev.miniwal.tests.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.nio.file.ExtendedOpenOption;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Profile;
import dev.miniwal.tests.Heavy;
import dev.miniwal.tests.kernel.guest.DiskImage;
import dev.miniwal.tests.kernel.guest.FileSystemType;
import dev.miniwal.tests.kernel.guest.Guest;
import dev.miniwal.tests.kernel.guest.Inside;
import dev.miniwal.tests.kernel.guest.Reports;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Whatever real ext4 leaves after a cut must be a state that the simulated disk can leave. Each trial has a file
 * system to itself, since one journal would let a trial's sync rescue its neighbours.
 */
@Tag("guest")
@Heavy
class SimulatorAgainstExt4Test {
    /** What the kernel gets done unasked between the program's end and the cut. The simulator is not told. */
    enum Background {
        NOTHING,
        JOURNAL_COMMIT,
        FIRST_PAGES_WRITTEN
    }

    record Trial(FileProgram program, Background background) {}

    private static final List<Trial> TRIALS = Stream.of(
                    inEveryBackground("write a X"),
                    inEveryBackground("append a X"),
                    inEveryBackground("write new X"),
                    inEveryBackground("truncate a; write a X"),
                    inEveryBackground("write new X; rename new a"),
                    inEveryBackground("write a X; fdatasync a; write a Y"),
                    undisturbed("write new X; fsync new"),
                    undisturbed("write new X; fsync ."),
                    undisturbed("write new X; fsync new; rename new a"),
                    undisturbed("write new X; fsync new; rename new a; fsync ."),
                    undisturbed("mkdir e; write e/new X; fdatasync e/new"),
                    undisturbed("rename a c; write c X; fdatasync c"),
                    undisturbed("rename a c; write c X; fsync c"),
                    undisturbed("rename a c; append c X; fdatasync c"),
                    undisturbed("rename a c; fsync c"),
                    undisturbed("rename a c; fsync b"),
                    undisturbed("rename a c; fsync d"),
                    undisturbed("rename a c; fdatasync ."),
                    undisturbed("rename a c; write b X; fsync b"),
                    undisturbed("rename a c; append b X; fdatasync b"),
                    undisturbed("rename a d/a; fsync d"),
                    undisturbed("delete a; rename b a; fsync .; delete a"),
                    undisturbed("truncate a; fsync .; delete b; fdatasync a"))
            .flatMap(trials -> trials)
            .toList();

    private static Stream<Trial> inEveryBackground(String steps) {
        return Stream.of(Background.values()).map(background -> new Trial(new FileProgram(steps), background));
    }

    private static Stream<Trial> undisturbed(String steps) {
        return Stream.of(new Trial(new FileProgram(steps), Background.NOTHING));
    }

    @Test
    void theProfilesAllowWhateverExt4Leaves(@TempDir Path folder) throws IOException {
        List<DiskImage> disks = new ArrayList<>();
        for (int i = 0; i < TRIALS.size(); i++) {
            disks.add(DiskImage.format(folder.resolve("trial-" + i), FileSystemType.EXT4, 16));
        }

        Guest.runUntilCut(RunTrials.class, disks);
        Reports after = Guest.runUntilCut(Look.class, disks);

        SoftAssertions softly = new SoftAssertions();
        for (int i = 0; i < TRIALS.size(); i++) {
            Trial trial = TRIALS.get(i);
            for (Profile profile : List.of(Profile.EXT4, Profile.STRICT)) {
                softly.assertThat(after.get(disks.get(i), "state"))
                        .as("%s under %s", trial, profile)
                        .isIn(simulate(trial.program(), profile));
            }
        }
        softly.assertAll();
        assertThat(disks)
                .extracting(disk -> after.get(disk, "state"))
                .as("the cut was real: it tore one write, and left a new file empty")
                .contains("a=3584A512X512A b=4608B d/", "a=4608A b=4608B d/ new=");
    }

    private static Set<String> simulate(FileProgram program, Profile profile) throws IOException {
        SimDisk disk = SimDisk.create(1, profile);
        FileProgram.setUp(files(disk.root()));
        program.run(files(disk.root()));
        Set<String> states = new TreeSet<>();
        for (SimDisk state : disk.crashStates(1000)) {
            states.add(FileProgram.stateOf(files(state.root())));
        }
        return states;
    }

    private static Path files(Path disk) {
        return disk.resolve("files");
    }

    static final class RunTrials {
        public static void main(String[] arguments) throws IOException {
            List<Path> disks = Inside.begin(arguments);
            for (int i = 0; i < disks.size(); i++) {
                Path disk = disks.get(i);
                FileProgram.setUp(files(disk));
                TRIALS.get(i).program().run(files(disk));
                switch (TRIALS.get(i).background()) {
                    case NOTHING -> {}
                    case JOURNAL_COMMIT -> new FileProgram("mkdir bystander; fsync .").run(disk);
                    case FIRST_PAGES_WRITTEN -> writeBackFirstPages(files(disk));
                }
            }
            Inside.awaitPowerCut();
        }

        /** Before a direct read, the kernel writes back the pages that it covers, and no others. */
        private static void writeBackFirstPages(Path root) throws IOException {
            ByteBuffer page = ByteBuffer.allocateDirect(2 * FileProgram.PAGE).alignedSlice(FileProgram.PAGE);
            for (Path path : FileProgram.everythingIn(root)) {
                if (Files.isRegularFile(path)) {
                    try (FileChannel file = FileChannel.open(path, ExtendedOpenOption.DIRECT)) {
                        file.read(page.clear().limit(FileProgram.PAGE));
                    }
                }
            }
        }
    }

    static final class Look {
        public static void main(String[] arguments) throws IOException {
            for (Path disk : Inside.begin(arguments)) {
                Inside.report(disk, "state", FileProgram.stateOf(files(disk)));
            }
            Inside.awaitPowerCut();
        }
    }
}
