package dev.miniwal.tests.recorded;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.tests.Miniwal;
import dev.miniwal.tests.Program;
import dev.miniwal.tests.kernel.guest.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecorderCommandsTest {
    private static final String SAVED = "! grep -q saved \"$MINIWAL_OUTPUT\" || grep new \"$MINIWAL_STATE/a\"";

    @TempDir
    Path folder;

    private Recorded careless() throws IOException {
        Path data = Files.createDirectory(folder.resolve("data"));
        Files.writeString(data.resolve("a"), "old");
        return Recorded.of(data, "sh", "-c", "printf new 1<>\"$0/a\"; echo saved", data);
    }

    private static Program command(Object... words) {
        return Miniwal.java(
                        "-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path"), "dev.miniwal.cli.Main")
                .with(words);
    }

    @Test
    void aFindingIsKeptAsItWasBeforeTheCheck() throws IOException {
        Recorded recorded = careless();
        Path kept = folder.resolve("kept");
        assertThat(recorded.breaks(SAVED + " || { echo lost; rm \"$MINIWAL_STATE/a\"; exit 7; }", "--out", kept))
                .contains("The check exited with 7:\n  lost");
        assertThat(kept.resolve("state/a")).hasContent("old");
        assertThat(kept.resolve("output")).hasContent("saved");
        assertThat(kept.resolve("check.log")).hasContent("lost");
        assertThat(recorded.crashtest(SAVED, 9, "--out", kept).refusal()).contains("a new or an empty directory");
    }

    @Test
    void aTimeOutIsAFinding() throws IOException {
        assertThat(careless().breaks(SAVED + " || sleep 600", "--timeout", 1)).contains("did not end within 1 s");
    }

    @Test
    void mistakesAreNamed() throws IOException {
        Recorded recorded = careless();
        assertThat(recorded.crashtest("no-such-check", 9).refusal())
                .contains("the check is wrong", "no-such-check: not found");
        assertThat(recorded.crashtest(SAVED, 9, "--without", "every sync of b").refusal())
                .contains("no such sync");
        assertThat(new Recorded(folder.resolve("data/a")).crashtest(SAVED, 9).refusal())
                .contains("is not a recording");
        assertThat(new Recorded(folder.resolve("none")).crashtest(SAVED, 9).refusal())
                .contains("none");
        for (String option : List.of(
                "--without=all syncs", "--without=every write", "--profile=xfs", "--jobs=0", "--set=fsync=off")) {
            Program.Outcome outcome = recorded.crashtest(SAVED, 9, option);
            assertThat(outcome.status()).isEqualTo(2);
            assertThat(outcome.err()).contains(option.substring(0, option.indexOf('=')));
        }
    }

    @Test
    void aSignalLeavesNoChildAndNoFile() throws Exception {
        Tools.find("strace");
        Path data = Files.createDirectory(folder.resolve("data"));
        Process miniwal = command(
                        "record",
                        "-D",
                        data,
                        "--out",
                        folder.resolve("recording"),
                        "--",
                        "sh",
                        "-c",
                        "trap '' INT TERM; (setsid sleep 600 & echo $!); sleep 600")
                .start();
        try {
            ProcessHandle daemon = ProcessHandle.of(
                            Long.parseLong(miniwal.inputReader().readLine()))
                    .orElseThrow();
            List<ProcessHandle> children =
                    Stream.concat(Stream.of(daemon), miniwal.descendants()).toList();
            miniwal.destroy();
            assertThat(miniwal.waitFor(60, TimeUnit.SECONDS)).isTrue();
            // One that is dead but not yet reaped has no command.
            assertThat(children)
                    .hasSizeGreaterThan(2)
                    .allMatch(child -> child.info().command().isEmpty());
            assertThat(folder.toFile().list()).containsExactly("data");
        } finally {
            miniwal.destroyForcibly();
        }
    }

    /** The trace's text is four times what is written. */
    @Test
    void aTraceMuchLargerThanTheHeapIsRecorded() throws IOException {
        Tools.find("strace");
        Path data = Files.createDirectory(folder.resolve("data"));
        Program record = command(
                "record",
                "-D",
                data,
                "--out",
                folder.resolve("recording"),
                "--",
                "dd",
                "if=/dev/urandom",
                "of=" + data.resolve("a"),
                "bs=64k",
                "count=512");
        record.env("JAVA_TOOL_OPTIONS", "-Xmx24m").run().success();
        assertThat(Files.size(folder.resolve("recording"))).isBetween(32L << 20, 33L << 20);
    }
}
