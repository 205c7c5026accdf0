package dev.miniwal.tests.recorded;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.tests.Miniwal;
import dev.miniwal.tests.kernel.guest.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The SQLite example, against what SQLite's documentation says of each level of {@code synchronous}. */
class SqliteTest {
    private static final String CHECK = "'" + Recorded.example("sqlite/check.sh") + "'";

    @TempDir
    Path folder;

    private Recorded record(String journal, String synchronous) throws IOException {
        Tools.find("sqlite3");
        Path data = Files.createDirectory(folder.resolve("data"));
        return Recorded.of(
                data, "--ignore", "*-shm", "--", Recorded.example("sqlite/workload.sh"), data, journal, synchronous);
    }

    @ParameterizedTest
    @CsvSource({"delete, extra", "wal, full"})
    void holds(String journal, String synchronous) throws IOException {
        record(journal, synchronous).holds(CHECK, 60);
    }

    @Test
    void atFullARollbackJournalCanUndoTheLastCommitAndNoMore() throws IOException {
        Recorded recorded = record("delete", "full");
        String shown = Files.readString(Miniwal.ROOT.resolve("docs/recorder.md"))
                .split("```text\n", -1)[1]
                .split("```", -1)[0];
        assertThat(recorded.breaks(CHECK)).contains(shown.replaceAll("\\[\\d+]", ""));
        recorded.holds(CHECK + " 1", 60);
    }

    @Test
    void atOffItLosesMore() throws IOException {
        assertThat(record("delete", "off").breaks(CHECK + " 1")).contains("by sqlite3", "None ever came.");
    }
}
