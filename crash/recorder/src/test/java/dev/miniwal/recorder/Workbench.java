package dev.miniwal.recorder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.recorder.internal.capture.Capture;
import dev.miniwal.recorder.internal.format.Format;
import dev.miniwal.recorder.internal.strace.Strace;
import dev.miniwal.recorder.model.RecordingException;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** A directory to record, and a place for the recording. */
abstract class Workbench {
    @TempDir
    Path folder;

    Path data;
    Path file;
    final ByteArrayOutputStream out = new ByteArrayOutputStream();
    final ByteArrayOutputStream err = new ByteArrayOutputStream();
    String strace = "strace";
    long mostBytes = Format.MOST_BYTES;
    List<String> ignored = List.of();

    @BeforeEach
    void makeDirectory() throws IOException {
        require("strace");
        data = Files.createDirectory(folder.toRealPath().resolve("data"));
        file = folder.resolve("run.recording");
    }

    static void require(String program) {
        boolean found =
                Stream.of(System.getenv("PATH").split(":")).anyMatch(bin -> Files.isExecutable(Path.of(bin, program)));
        assertThat(found || !"true".equals(System.getenv("CI")))
                .as("%s is installed", program)
                .isTrue();
        Assumptions.assumeTrue(found, program + " is not installed");
    }

    Recording record(String... command) throws IOException, InterruptedException {
        new Capture(data, ignored, new Strace(strace, Redirect.from(new File("/dev/null")), out, err), mostBytes)
                .record(List.of(command), file);
        return Recording.of(file);
    }

    /** Records a script that runs in the directory. */
    Recording shell(String script) throws IOException, InterruptedException {
        return record("sh", "-ec", "cd \"$0\"; " + script, data.toString());
    }

    static String refusal(Executable work) {
        return org.junit.jupiter.api.Assertions.assertThrows(RecordingException.class, work)
                .getMessage();
    }

    static String finding(Executable work) {
        return org.junit.jupiter.api.Assertions.assertThrows(AssertionError.class, work)
                .getMessage()
                .replaceAll("\\[\\d+]", "");
    }

    static String read(Path state, String name) throws IOException {
        return Files.exists(state.resolve(name)) ? Files.readString(state.resolve(name)) : "(none)";
    }
}
