package dev.miniwal.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The program as a whole: its launcher, its jar, its help and its exit statuses. */
class CommandLineTest {
    @TempDir
    Path scratch;

    @Test
    void theDemoTellsItsStoryFromAnyDirectory() throws IOException {
        Miniwal.jarFile();
        Path link = Files.createSymbolicLink(scratch.resolve("link"), Miniwal.ROOT.resolve("miniwal"));

        Program.Outcome demo = Program.of(link, "demo").in(scratch).run();

        assertThat(demo.success())
                .containsSubsequence("WRITE", "switch", "checkpoint", "recycle", "SIGKILL", "RECOVER", "exactly once")
                .containsPattern("(\\d{4,}) of \\1 acknowledged");
        assertThat(demo.err().lines()).allMatch(line -> line.startsWith("INFO "));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "demo",
                "init",
                "sql",
                "serve",
                "experiment",
                "dump",
                "controldata",
                "verify",
                "salvage",
                "record",
                "operations"
            })
    void everyCommandHasHelpAndItsOptionsAreInTheManual(String command) throws IOException {
        String help = Miniwal.run(command, "--help").success();

        assertThat(help).contains("Usage: miniwal " + command);
        assertThat(Miniwal.run("--help").success()).contains("  " + command + " ");
        assertThat(manual())
                .contains(Pattern.compile("(?m)^ +(-+[\\w-]+)")
                        .matcher(help)
                        .results()
                        .map(option -> "`" + option.group(1))
                        .toList());
    }

    @Test
    void theExamplesInTheManualRun() throws IOException {
        Miniwal.jarFile();
        Files.createSymbolicLink(scratch.resolve("miniwal"), Miniwal.ROOT.resolve("miniwal"));
        String script = manual().split("```(sh)?\n")[1];

        assertThat(Program.of("bash", "-ec", script).in(scratch).run().success())
                .contains("prefix \"greeting\"", "The log is sound");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            verfy                          | miniwal verify
            verify                         | Missing required option
            init -D d --wal-segsize 3      | power of two
            init -D d --wal-segsize lots   | lots
            sql -D d --set fsync           | NAME=VALUE
            dump -s 12345                  | one looks like 0/1000028
            dump -r Heep                   | Heap
            dump -n -1                     | negative
            dump --stats=all               | --stats=record
            dump -z --json                 | --stats
            """)
    void wrongUsageExitsWithTwo(String words, String advice) {
        Program.Outcome outcome = Miniwal.run((Object[]) words.split(" "));
        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.err()).contains(advice, "--help");
        assertThat(outcome.out()).isEmpty();
    }

    @Test
    void anEmptyDirectoryNameIsNotTheCurrentDirectory() {
        assertThat(Miniwal.run("init", "-D", "").err())
                .contains("the path is empty")
                .doesNotContain("Exception");
    }

    /** The accents stand in a script, since this JVM's own locale may not be able to pass them. */
    @Test
    void spacesAndAccentsWorkInAnyLocale() throws IOException {
        Path script = Files.writeString(scratch.resolve("script"), """
                export LC_ALL=C
                JAVA_TOOL_OPTIONS='-Duser.language=tr -Duser.country=TR -Dfile.encoding=ISO-8859-9' \\
                  "$1" sql -D 'mes données' -At --set WAL_INIT_ZERO=off -c "SELECT 'é漢'; SHOW WAL_INIT_ZERO"
                test -f 'mes données/miniwal.control'
                JAVA_TOOL_OPTIONS='-Duser.language=ar -Duser.country=EG' "$1" dump -p 'mes données' -z
                "$2" -jar "$3" init -D 'é' 2>&1 || echo "status $?"
                rm -r 'mes données'
                """);
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");

        String out = Program.of("bash", "-e", script, Miniwal.ROOT.resolve("miniwal"), java, Miniwal.jarFile())
                .in(scratch)
                .run()
                .success();

        assertThat(out).startsWith("é漢\noff\n").contains("(100.00)", "try LC_ALL=C.UTF-8\nstatus 1");
    }

    @Test
    void theJarNeedsNoFlagAndPrintsNoWarning() {
        Path data = Miniwal.init(scratch.resolve("data"));
        Program.Outcome hex = Miniwal.jar("dump", "-p", data, "-n", 1, "--hex").run();
        assertThat(hex.success()).containsPattern("72 00 00 00 +# total length 114");
        assertThat(hex.err()).isEmpty();
    }

    @Test
    void aResultThatOutgrowsMemoryGetsAMessage() {
        Program small = Miniwal.java(
                "-Xmx32m", "-jar", Miniwal.jarFile(), "sql", "-q", "-D", Miniwal.init(scratch.resolve("data")));
        assertThat(small.with("-c", "select repeat('x', 10000 + g) from generate_series(1, 20000) g")
                        .run()
                        .refusal())
                .contains("out of memory");
    }

    @Test
    void outputThatCannotBeWrittenIsAFailure() {
        Miniwal.jarFile();
        Program closed = Program.of("bash", "-c", "exec \"$0\" --help 1</dev/null", Miniwal.ROOT.resolve("miniwal"));
        assertThat(closed.run().refusal()).contains("cannot write to standard output");
    }

    @Test
    void dumpPrintsJsonAndKeepsEachRecordToOneLine() {
        Path data = Miniwal.init(scratch.resolve("data"));
        String end = Miniwal.sql(data, "select pg_logical_emit_message(false, 'two\nlines', 'hi')");

        assertThat(Miniwal.run("dump", "-p", data, "-r", "LogicalMessage").success())
                .hasLineCount(1)
                .contains("two\\x0Alines");
        assertThat(Miniwal.run("dump", "-p", data, "-r", "LogicalMessage", "--json", "--hex")
                        .success())
                .hasLineCount(1)
                .contains("\"end_lsn\":\"" + end + '"', "two\\nlines", "6869\"}");
    }

    @Test
    void dumpRefusesARangeThatIsNotThere() {
        Path data = Miniwal.init(scratch.resolve("data"));
        assertThat(Miniwal.run("dump", "-p", data, "-e", "0/180000").refusal())
                .contains("no record can be read at 0/1000A0");
        assertThat(Miniwal.run("dump", "-p", data, "-s", "5/0").refusal()).contains("the segment is missing");
        assertThat(Miniwal.run("dump", "-p", data, "-t", 2).refusal()).contains("no segment of timeline 2");
        assertThat(Miniwal.run("dump", data).refusal()).contains("put -p before a directory");
    }

    private static String manual() throws IOException {
        return Files.readString(Miniwal.ROOT.resolve("docs/commands.md"));
    }
}
