package dev.miniwal.recorder;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real calls to the real kernel. That a recording exists at all means that it gave the real directory. */
class KernelRulesTest extends Workbench {
    @TempDir
    static Path build;

    @BeforeAll
    static void compile() throws Exception {
        require("gcc");
        Path source = Path.of(KernelRulesTest.class.getResource("calls.c").toURI());
        assertThat(new ProcessBuilder("gcc", "-w", "-pthread", source.toString(), "-o", build + "/calls")
                        .start()
                        .waitFor())
                .isZero();
    }

    private String calls(String name) throws Exception {
        return record(build + "/calls", data.toString(), name).operations().stream()
                .map(line -> line.replaceFirst("#\\d+ ", "") + "\n")
                .collect(Collectors.joining());
    }

    @Test
    void dupAndForkShareAnOffsetAndASecondOpenDoesNot() throws Exception {
        assertThat(calls("offsets")).isEqualTo("""
        create /a
        write /a 3 bytes at 0
        write /a 2 bytes at 3
        write /a 1 bytes at 5
        write /a 1 bytes at 6
        write /a 1 bytes at 100
        write /a 1 bytes at 7
        write /a 1 bytes at 2
        write /a 1 bytes at 100
        """);
    }

    @Test
    void flagsAppendTruncateAndSync() throws Exception {
        assertThat(calls("flags")).isEqualTo("""
        create /a
        write /a 3 bytes at 0
        write /a 1 bytes at 3
        write /a 1 bytes at 4
        truncate /a to 0 bytes
        write /a 1 bytes at 0
        sync /a by O_SYNC
        write /a 1 bytes at 0
        sync /a by O_DSYNC
        write /a 5 bytes at 1
        sync /a by O_DSYNC
        """);
    }

    @Test
    void aShortWriteCountsInPartAndAFailedCallNotAtAll() throws Exception {
        assertThat(calls("partial")).isEqualTo("create /a\nwrite /a 5 bytes at 0\nwrite /a 3 bytes at 5\n");
    }

    @Test
    void descriptorsAndTheWorkingDirectoryFollowRenames() throws Exception {
        assertThat(calls("names")).isEqualTo("""
        mkdir /d
        create /d/a
        rename /d to /e
        rename /e/a to /e/b
        write /e/b 1 bytes at 0
        link /e/b as /c
        symlink /s to e
        delete /e/b
        truncate /c to 0 bytes
        delete /e
        create /(unnamed)
        write /(unnamed) 1 bytes at 0
        link /(unnamed) as /t
        """);
        assertThat(Recording.of(file)
                        .verify((state, output) -> assertThat(read(state, "t")).isIn("(none)", "", "\0", "2")))
                .contains("held");
    }

    @Test
    void sizesChangeAndTheKernelCopies() throws Exception {
        assertThat(calls("space")).isEqualTo("""
        create /a
        create /b
        write /a 6 bytes at 0
        truncate /a to 4 bytes
        extend /a to 10 bytes
        extend /a to 20 bytes
        write /a 1 bytes at 1
        delete /a
        write /b 2 bytes at 5
        write /b 3 bytes at 0
        write /b 1 bytes at 3
        """);
    }

    @Test
    void neitherARangeNorAnotherFileSystemCountsAsASync() throws Exception {
        assertThat(calls("syncs")).isEqualTo("create /a\nwrite /a 1 bytes at 0\ndatasync /a\nsync /\n");
    }

    @Test
    void aThreadThatRunsANewProgramKeepsItsDescriptors() throws Exception {
        assertThat(calls("exec")).isEqualTo("create /a\nwrite /a 1 bytes at 0\nprint \"done\\n\"\n");
    }

    @Test
    void threadsThatOpenCloseAndForkAtOnceAreToldApart() throws Exception {
        assertThat(calls("crowd").lines().filter(line -> line.startsWith("write")))
                .hasSize(160);
    }

    @Test
    void aWritableMapIsRefusedUnlessItsFileIsIgnored() throws Exception {
        assertThat(refusal(() -> calls("map"))).contains("/a-shm has a writable shared map in calls[");
        assertThat(file).doesNotExist();
        ignored = List.of("*-shm");
        assertThat(calls("map")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"protect, /a has a writable shared map", "swap, /b was swapped by RENAME_EXCHANGE"})
    void whatCannotBeFollowedIsRefused(String name, String message) {
        assertThat(refusal(() -> calls(name))).contains(message);
    }
}
