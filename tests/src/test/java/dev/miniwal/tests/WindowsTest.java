package dev.miniwal.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A JDK for Windows, under Wine. That tries Java's code for Windows and its rules for open files, and not NTFS. */
@Heavy
class WindowsTest {
    /** Outside the checkout and the temporary folders, since it holds a link to the root of the file system. */
    private static final Path PREFIX = Path.of(System.getProperty("user.home"), ".cache/miniwal/wine");

    private static Path jdk;

    @TempDir
    Path scratch;

    @BeforeAll
    static void findWine() throws IOException {
        Files.createDirectories(PREFIX);
        String home = System.getenv("MINIWAL_WINDOWS_JDK");
        jdk = home != null && Files.exists(Path.of("/usr/bin/wine"))
                ? Path.of(home)
                : Program.missing(
                        "Wine or a JDK for Windows was not found; set MINIWAL_WINDOWS_JDK to that JDK's home");
    }

    @AfterAll
    static void endWine() {
        if (jdk != null) {
            inWine(Program.of("wineserver", "-k")).run();
            inWine(Program.of("wineserver", "-w")).run();
        }
    }

    private static Program inWine(Program program) {
        return program.env("WINEPREFIX", PREFIX.toString())
                .env("WINEDEBUG", "-all")
                .env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=");
    }

    private static String onDriveZ(Path path) {
        return "Z:" + path.toString().replace('/', '\\');
    }

    private Program miniwal(Object... args) {
        return inWine(Program.of(
                        "wine",
                        jdk.resolve("bin/java.exe"),
                        "-XX:TieredStopAtLevel=1",
                        "-jar",
                        onDriveZ(Miniwal.jarFile())))
                .with(args)
                .in(scratch);
    }

    @Test
    void theDemoKillsAndRecovers() {
        assertThat(miniwal("demo").run().success()).contains("CRASH");
    }

    /** Two stages only, since Wine is slow at handing over between threads, which the later ones do all the time. */
    @Test
    void theGraderTellsAStageThatIsSolvedFromOneThatIsNot() throws IOException {
        TeachingTest.solve(scratch.resolve("my homework"), 1);
        assertThat(miniwal("grade", "my homework", "--seed", 1, "--stage", "1,2")
                        .run()
                        .out())
                .contains("passed  Stage 1", "FAILED  Stage 2", "1 of 2 stages passed");
    }

    @Test
    void aLessonRunsThroughTheLauncher() {
        Miniwal.jarFile();
        Program launcher = inWine(Program.of("wine", "cmd", "/c", onDriveZ(Miniwal.ROOT.resolve("miniwal.cmd"))))
                .env("JAVA_HOME", onDriveZ(jdk));

        assertThat(launcher.with("run", onDriveZ(Miniwal.ROOT.resolve("scenarios/11-the-rename-frontier.scenario")))
                        .run()
                        .success())
                .startsWith("ok ");
    }

    @Test
    void aKilledShellKeepsItsCommitsThroughArchivingAndRecycling() throws IOException {
        Files.createDirectory(scratch.resolve("my archive"));
        Path data = Miniwal.init(scratch.resolve("data"));
        Files.writeString(
                data.resolve("miniwal.conf"),
                "archive_mode = on\r\narchive_command = 'copy \"%p\" \"..\\\\my archive\\\\%f\"'\r\n");
        Process shell = miniwal("sql", "-Atq", "-D", "data").start();
        try (Writer in = shell.outputWriter(UTF_8);
                BufferedReader out = shell.inputReader(UTF_8)) {
            in.write("create table t (n int); insert into t values (1); select pg_switch_wal() is null;\r\n");
            do {
                in.write("select archived_count, last_failed_wal from pg_stat_archiver;\r\n");
                in.flush();
            } while (awaitCounts(out).equals("0|"));
            in.write("checkpoint; insert into t values (2); select recycled || '|' from pg_stat_wal_segments;\r\n");
            in.flush();
            assertThat(awaitCounts(out)).isEqualTo("1|");
            shell.destroyForcibly().onExit().join();
        }

        Program.Outcome again = miniwal("sql", "-At", "-D", "data", "-c", "select sum(n) from t")
                .run();

        assertThat(again.success().strip()).isEqualTo("3");
        assertThat(again.err()).contains("redo starts").containsOnlyOnce("Windows cannot sync a directory");
        assertThat(scratch.resolve("my archive/000000010000000000000001")).exists();
    }

    private static String awaitCounts(BufferedReader out) {
        return out.lines().filter(line -> line.contains("|")).findFirst().orElseThrow();
    }
}
