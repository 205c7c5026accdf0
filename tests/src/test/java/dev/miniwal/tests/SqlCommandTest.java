package dev.miniwal.tests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlCommandTest {
    @TempDir
    Path scratch;

    private Path data;

    @BeforeEach
    void init() {
        data = Miniwal.init(scratch.resolve("data"));
    }

    @Test
    void aFileAsPeopleSaveItGivesTheSameResult() throws IOException {
        String clean = "-- a comment\nselect\n'café au lait';\nSHOW Fsync; -- another\n";
        List<byte[]> files = List.of(
                clean.getBytes(UTF_8),
                clean.replace("\n", "\r\n").getBytes(UTF_8),
                ("\uFEFF" + clean).getBytes(UTF_8),
                ("\uFEFF" + clean.replace("\n", "\r\n")).getBytes(UTF_16LE),
                clean.replace("\n", "\r").getBytes(UTF_8),
                clean.replace("select\n", "\tSELECT\t").strip().getBytes(UTF_8),
                clean.replace("; -- another\n", "").getBytes(UTF_8));
        for (byte[] file : files) {
            assertThat(sql("-At", "-f", Files.write(scratch.resolve("saved.sql"), file))
                            .success())
                    .isEqualTo("café au lait\non\n");
        }
    }

    @Test
    void whatIsInsideQuotesStaysAsItIs() throws IOException {
        String script = "select length('a\r\nb\rc\n\uFEFF');\r\n\\x\r\n";
        assertThat(sql("-Atq", "-f", Files.writeString(scratch.resolve("ends.sql"), script))
                        .success())
                .isEqualTo("8\n");
        assertThat(Miniwal.jar("sql", "-Atq", "-D", data)
                        .reading("\uFEFF" + script)
                        .run()
                        .success())
                .isEqualTo("8\n");
    }

    @Test
    void aFileInALegacyCodePageRunsNothing() throws IOException {
        Path file = Files.writeString(scratch.resolve("old.sql"), "select 1;\nselect 'café';", ISO_8859_1);
        Program.Outcome outcome = sql("-f", file);
        assertThat(outcome.refusal()).contains("old.sql: line 2 is not valid UTF-8");
        assertThat(outcome.out()).isEmpty();
    }

    @Test
    void theFirstErrorNamesItsLineAndStopsTheRest() throws IOException {
        Path file = Files.writeString(scratch.resolve("bad.sql"), "select 1;\n\nselect 2,\n  nonsense;\nselect 3;");
        Program.Outcome outcome = sql("-At", "-c", "select 0", "-f", file, "-c", "select 4");
        assertThat(outcome.out()).isEqualTo("0\n1\n");
        assertThat(outcome.refusal()).startsWith(file + ":4: ERROR:  ").contains("""
                LINE 4:   nonsense
                          ^
                """);
    }

    @Test
    void statementsInOneCommandAreOneTransaction() {
        sql("-c", "select pg_logical_emit_message(true, 'half', ''); select 1 / 0")
                .refusal();
        assertThat(Miniwal.run("dump", "-p", data).success())
                .contains("\"half\"", "desc: ABORT")
                .doesNotContain("desc: COMMIT");
    }

    @Test
    void anUnfinishedTransactionIsRolledBackWithAWarning() {
        assertThat(sql("-c", "begin").err()).contains("never committed");
    }

    @Test
    void deepNestingIsRefusedWithoutAStackOverflow() {
        String deep = "select " + "(".repeat(50_000) + "1" + ")".repeat(50_000);
        assertThat(sql("-c", deep).refusal()).startsWith("ERROR:").hasSizeLessThan(1000);
    }

    @Test
    void aMissingFileMakesNoDirectory() {
        data = scratch.resolve("new");
        assertThat(sql("-f", scratch.resolve("gone.sql")).refusal()).contains("gone.sql", "No such file");
        assertThat(data).doesNotExist();
    }

    @Test
    void settingsComeFromTheFilesAndTheCommandLine() throws IOException {
        Files.writeString(
                data.resolve("miniwal.conf"), "\uFEFFMax_WAL_Size\t64MB # small\r\nwal_keep_size 1", UTF_16LE);
        Miniwal.sql(data, "alter system set wal_keep_size = '8MB'", "alter system set commit_siblings = 1");
        assertThat(sql(
                                "-At",
                                "--set",
                                "commit_siblings=2",
                                "-c",
                                "show max_wal_size; show wal_keep_size; show commit_siblings")
                        .success())
                .isEqualTo("64MB\n8MB\n2\n");
    }

    @Test
    void aBadSettingNamesItsPlaceAndChangesNothing() throws IOException {
        Files.writeString(data.resolve("miniwal.conf"), "\nmax_wal_size = 64mb");
        var before = Directories.fingerprint(data);
        assertThat(sql("-c", "select 1").refusal()).contains("miniwal.conf, line 2", "Did you mean \"64MB\"?");
        assertThat(Directories.fingerprint(data)).isEqualTo(before);

        data = scratch.resolve("new");
        assertThat(sql("--set", "fsinc=off", "-c", "select 1").refusal()).contains("Did you mean \"fsync\"?");
        assertThat(data).doesNotExist();
    }

    private Program.Outcome sql(Object... args) {
        return Miniwal.run(
                Stream.concat(Stream.of("sql", "-D", data), Stream.of(args)).toArray());
    }
}
