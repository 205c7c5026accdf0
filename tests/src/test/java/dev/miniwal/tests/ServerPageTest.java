package dev.miniwal.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the examples of the server's manual. */
class ServerPageTest {
    @TempDir
    Path scratch;

    private static String block(String language) throws IOException {
        return Files.readString(Miniwal.ROOT.resolve("docs/server.md"))
                .split("```" + language + "\n")[1]
                .split("```")[0];
    }

    @Test
    void theJavaExamplePrintsWhatThePageSays() throws IOException {
        Path source = Files.writeString(scratch.resolve("Example.java"), block("java"));

        assertThat(Miniwal.java("-cp", System.getProperty("java.class.path"), source)
                        .run()
                        .success())
                .isEqualTo(block("text"));
    }

    @Test
    void theShellExampleRuns() throws IOException {
        String path = Postgres.release(18).bin() + ":" + System.getenv("PATH");
        try (Served server = new Served(Served.command(scratch))) {
            Program shell = Program.of("bash", "-ec", block("sh").replace("5544", server.port()))
                    .env("PATH", path);

            assertThat(shell.run().success()).contains("80/80", "pgbench_tellers", "pg_current_wal_lsn");
        }
    }
}
