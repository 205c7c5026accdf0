package dev.miniwal.recorder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.recorder.internal.format.Origin;
import dev.miniwal.recorder.internal.format.RecordingWriter;
import dev.miniwal.recorder.internal.kernel.Kernel;
import dev.miniwal.recorder.internal.kernel.Scope;
import dev.miniwal.recorder.internal.strace.TraceReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Orders of events that a real run gives only by luck, as strace would print them. */
class OverlapTest extends Workbench {
    private static final String START = """
        1 execve("{/bin/db}", ["{db}"], 0x1) = 0
        1 openat(AT_FDCWD<{/}>, "{DIR/a}", O_RDWR) = 3<{DIR/a}>
        1 clone(child_stack=0x1, flags=CLONE_VM|CLONE_FS|CLONE_FILES|CLONE_THREAD) = 2
        """;

    private Kernel kernel;

    private Recording trace(String lines) throws IOException {
        Files.writeString(data.resolve("a"), "-");
        Files.writeString(data.resolve("b"), "-");
        String text = Pattern.compile("\\{(.*?)}")
                .matcher((START + lines).replace("DIR", data.toString()))
                .replaceAll(string -> HexFormat.of()
                        .withPrefix("\\\\x")
                        .formatHex(string.group(1).getBytes(UTF_8)));
        try (OutputStream stream = Files.newOutputStream(file)) {
            RecordingWriter writer = new RecordingWriter(stream, Origin.of(data), mostBytes);
            kernel = new Kernel(new Scope(data, ignored), writer);
            new TraceReader(new ByteArrayInputStream(text.getBytes(UTF_8)), kernel, end -> {}).read();
            writer.finish();
        }
        return Recording.of(file);
    }

    private static void savedOncePrinted(Path state, String output) throws IOException {
        assertThat(output.isEmpty() || read(state, "a").equals("x")).isTrue();
    }

    @Test
    void aSyncDoesNotCoverAWriteThatEndedAfterItBegan() throws Exception {
        Recording recording = trace("""
        1 write(3<{DIR/a}>, "{x}", 1 <unfinished ...>
        2 fsync(3<{DIR/a}> <unfinished ...>
        1 <... write resumed>) = 1
        2 <... fsync resumed>) = 0
        1 write(1<{pipe}>, "{ok}", 2) = 2
        """);
        assertThat(recording.operations()).contains("#2 sync /a, begun after #0");
        assertThat(finding(() -> recording.verify(OverlapTest::savedOncePrinted)))
                .contains("#2 had begun before it finished");
    }

    @ParameterizedTest
    @ValueSource(strings = {"fsync(3<{DIR/a}>)", "sync()", "syncfs(3<{DIR/a}>)"})
    void aSyncCoversAWriteThatEndedBefore(String sync) throws Exception {
        Recording recording =
                trace("1 write(3<{DIR/a}>, \"{x}\", 1) = 1\n2 " + sync + " = 0\n1 write(1<{pipe}>, \"{ok}\", 2) = 2\n");
        assertThat(recording.verify(OverlapTest::savedOncePrinted)).contains("all 3 crash states");
    }

    @Test
    void aRetryDoesNotMendAFailedSync() throws Exception {
        Recording recording = trace("""
        1 write(3<{DIR/a}>, "{x}", 1) = 1
        1 fsync(3<{DIR/a}>) = -1 EIO (Input/output error)
        1 fsync(3<{DIR/a}>) = 0
        1 write(1<{pipe}>, "{ok}", 2) = 2
        """);
        assertThat(finding(() -> recording.verify(OverlapTest::savedOncePrinted)))
                .contains("That was #2, by db, which failed.");
    }

    @Test
    void aNumberIsFreeAsSoonAsItsCloseBegins() throws Exception {
        assertThat(trace("""
        1 close(3<{DIR/a}> <unfinished ...>
        2 openat(AT_FDCWD<{/}>, "{DIR/b}", O_RDWR) = 3<{DIR/b}>
        1 <... close resumed>) = 0
        2 write(3<{DIR/b}>, "{x}", 1) = 1
        """).operations()).containsExactly("#1 write /b 1 bytes at 0");
    }

    @Test
    void aChildThatRunsEarlyGetsItsOwnParentsDescriptors() throws Exception {
        assertThat(trace("""
        1 fork() = 5
        5 openat(AT_FDCWD<{/}>, "{DIR/b}", O_RDWR) = 4<{DIR/b}>
        5 dup2(4<{DIR/b}>, 3<{DIR/a}>) = 3<{DIR/b}>
        1 fork( <unfinished ...>
        5 fork( <unfinished ...>
        7 write(3<{DIR/b}>, "{x}", 1) = 1
        6 write(3<{DIR/a}>, "{x}", 1) = 1
        1 <... fork resumed>) = 6
        5 <... fork resumed>) = 7
        """).operations()).containsExactly("#1 write /b 1 bytes at 0", "#2 write /a 1 bytes at 0");
    }

    @Test
    void anExecClosesWhatWasMarked() throws Exception {
        assertThat(trace("""
        1 fcntl(3<{DIR/a}>, F_SETFD, FD_CLOEXEC) = 0
        1 execve("{/bin/next}", ["{next}"], 0x1) = 0
        1 write(3<{pipe}>, "{x}", 1) = 1
        """).operations()).isEmpty();
    }

    @Test
    void workThatCannotBeSeenIsAGap() throws Exception {
        trace("""
        1 io_uring_enter(5<{anon_inode:[io_uring]}>, 1, 1, 0, NULL, 8) = 1
        1 write(9<{DIR/b}>, "{x}", 1) = 1
        """);
        assertThat(kernel.gaps().missed().get("/a")).contains("db[1] used io_uring");
        assertThat(kernel.gaps().missed().get("/b")).contains("not seen to open");
    }
}
