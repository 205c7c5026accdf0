package dev.miniwal.recorder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.recorder.internal.os.Directories;
import dev.miniwal.simdisk.model.Profile;
import dev.miniwal.simdisk.model.When;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Cutting the power in a recording. */
class SearchTest extends Workbench {
    private static final String SAVE = "printf new >draft; sync draft; mv draft a; sync .; echo saved";

    @BeforeEach
    void start() throws IOException {
        Files.writeString(data.resolve("a"), "old");
    }

    private static void oldOrNew(Path state, String output) throws IOException {
        assertThat(read(state, "a")).isIn("new", output.isEmpty() ? "old" : "new");
    }

    @Test
    void aSoundSaveHoldsInEveryStateAndNoneComesTwice() throws Exception {
        List<String> seen = new ArrayList<>();
        String coverage = shell(SAVE).verify((state, output) -> {
            oldOrNew(state, output);
            seen.add(read(state, "a") + " " + read(state, "draft") + " " + output.strip());
        });
        assertThat(seen)
                .containsExactlyInAnyOrder(
                        "new (none) saved", "new (none) ", "old (none) ", "old  ", "old \0\0\0 ", "old new ");
        assertThat(coverage).isEqualTo("The check held in all 6 crash states that the 7 cuts can leave.");
    }

    @Test
    void eachOfItsSyncsIsNeeded() throws Exception {
        Recording recording = shell(SAVE);
        assertThat(finding(() -> recording.without(When.sync("draft")).verify(SearchTest::oldOrNew)))
                .startsWith("""
        The power was cut after #6 print "saved\\n", of 6 operations.
        One lost operation is enough:
          #2 write /draft 3 bytes at 0, by sh
            It needed a sync of /draft. That was #3, by sync, which was left out.
        """);
        assertThat(finding(() -> recording.without(When.sync("**").nth(2)).verify(SearchTest::oldOrNew)))
                .contains("#4 rename /draft to /a, by mv", "a sync of the directory /. That was #5");
        assertThat(refusal(() -> recording.without(When.sync("drafts")).verify(SearchTest::oldOrNew)))
                .contains("no such sync");
    }

    @Test
    void theProfileDecides() throws Exception {
        Recording recording = shell("printf new >b; sync b; echo saved");
        Recording.StateCheck saved = (state, output) ->
                assertThat(output.isEmpty() || read(state, "b").equals("new")).isTrue();
        assertThat(finding(() -> recording.verify(saved))).contains("#1 create /b", "None ever came.");
        assertThat(recording.withProfile(Profile.EXT4).verify(saved)).contains("held in all");
    }

    @Test
    void aFindingKeepsOnlyTheLossesThatMatter() throws Exception {
        Recording recording = shell("for n in 1 2 3 4 5 6 7 8; do echo $n >$n; done; echo saved");
        assertThat(finding(() -> recording.verify((state, output) -> assertThat(output.isEmpty()
                                || Files.exists(state.resolve("3"))
                                || Files.exists(state.resolve("6")))
                        .isTrue())))
                .contains("It takes 2 lost operations", "create /3", "create /6");
    }

    @Test
    void aFaultThatNeedsNoLossIsCalledThat() throws Exception {
        Recording recording = shell("rm a; sync .; : >a; sync .");
        assertThat(finding(() -> recording.verify(
                        (state, output) -> assertThat(state.resolve("a")).exists())))
                .containsAnyOf("Nothing was lost", "#3 create /a");
    }

    @Test
    void aWrongCheckOrAnIdleCommandGetsNoVerdict() throws Exception {
        assertThat(refusal(() ->
                        shell(SAVE).verify((state, output) -> read(state, "a").charAt(9))))
                .startsWith("the check is wrong");
        assertThat(refusal(() -> shell("echo idle").verify((state, output) -> {})))
                .contains("nothing to test");
    }

    @Test
    void aFewStatesAreSpreadOverTheRunAndASeedRepeatsThem() throws Exception {
        Recording recording =
                shell("for n in $(seq 100); do echo $n >>a; echo; done").withStates(10);
        List<List<Integer>> runs = List.of(new ArrayList<>(), new ArrayList<>());
        for (List<Integer> run : runs) {
            assertThat(recording.verify((state, output) -> run.add(output.length())))
                    .contains("in 10 crash states");
        }
        assertThat(runs.get(0))
                .isEqualTo(runs.get(1))
                .map(printed -> printed / 25)
                .contains(0, 1, 2, 3);
    }

    @Test
    void eachStateIsWholeWhateverTheLastCheckDidToItsDirectory() throws Exception {
        Recording recording = shell(
                "umask 027; mkdir d; echo 1 >d/f; echo 2 >x; chmod 755 x; ln x y; ln -s \"$PWD/a\" s; echo 3 >m; sync . d d/f x m; echo ready; for n in 1 2 3; do echo $n >>log; done");
        AtomicInteger checked = new AtomicInteger();
        recording.verify((state, output) -> {
            if (output.isEmpty()) {
                return;
            }
            assertThat(List.of(read(state, "a"), read(state, "d/f"), read(state, "m"), read(state, "stray")))
                    .containsExactly("old", "1\n", "3\n", "(none)");
            assertThat(Stream.of("d", "d/f", "x").map(state::resolve).map(SearchTest::permissions))
                    .containsExactly("rwxr-x---", "rw-r-----", "rwxr-xr-x");
            assertThat(Files.isSameFile(state.resolve("x"), state.resolve("y"))).isTrue();
            Files.writeString(state.resolve("s"), "bad");
            Files.writeString(state.resolve("stray"), "bad");
            Files.setAttribute(state.resolve("x"), "unix:mode", 0600);
            try (FileChannel mapped =
                    FileChannel.open(state.resolve("m"), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
                mapped.map(FileChannel.MapMode.READ_WRITE, 0, 1).put((byte) '9');
            }
            Directories.delete(state.resolve("d"));
            Files.createSymbolicLink(state.resolve("d"), data);
            checked.incrementAndGet();
        });
        assertThat(checked).hasValueGreaterThan(3);
        assertThat(data.resolve("a")).hasContent("old");
    }

    private static String permissions(Path path) {
        try {
            return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
