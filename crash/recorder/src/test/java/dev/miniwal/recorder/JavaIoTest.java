package dev.miniwal.recorder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The manual's example: a program that uses {@code java.io}, which the simulated disk cannot run. */
class JavaIoTest extends Workbench {
    static class Save {
        public static void main(String[] arguments) throws IOException {
            File draft = new File(arguments[0], "draft");
            try (FileOutputStream out = new FileOutputStream(draft)) {
                out.write("new".getBytes(UTF_8));
                if (arguments.length > 1) {
                    out.getFD().sync();
                }
            }
            draft.renameTo(new File(arguments[0], "settings"));
        }
    }

    private void test(String... arguments) throws Exception {
        Files.writeString(data.resolve("settings"), "old");
        Recording recording = Recorder.of(data).recordMain(file, Save.class, arguments);
        recording.verify((state, output) ->
                assertThat(Files.readString(state.resolve("settings"))).isIn("old", "new"));
    }

    @Test
    void aMissingSyncIsCaught() {
        assertThat(finding(() -> test(data.toString())))
                .contains("#2 write /draft 3 bytes at 0, by java", "It needed a sync of /draft. None ever came.");
    }

    @Test
    void withTheSyncItHolds() throws Exception {
        test(data.toString(), "carefully");
        assertThat(Recording.of(file).operations()).contains("#3 sync /draft");
    }

    @Test
    void theManualShowsThisCode() throws IOException {
        Path root = Path.of(System.getProperty("miniwal.root"));
        String shown = Files.readString(root.resolve("docs/recorder.md"))
                .split("```java", -1)[1]
                .split("```", -1)[0];
        assertThat(Files.readString(root.resolve("crash/recorder/src/test/java/dev/miniwal/recorder/JavaIoTest.java")))
                .containsIgnoringWhitespaces(shown);
    }
}
