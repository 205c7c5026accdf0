package dev.miniwal.tests.recorded;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.tests.Miniwal;
import dev.miniwal.tests.Postgres;
import dev.miniwal.tests.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The PostgreSQL example, and its calls in {@code pg_wal} beside miniwal's. */
class PostgresTest {
    @TempDir
    static Path folder;

    private static String environment;
    private static String check;
    private static Recorded stock;

    @BeforeAll
    static void record() throws IOException {
        environment = "MINIWAL_PG18_BIN=" + Postgres.release(18).bin();
        check = "env '" + environment + "' '" + Recorded.example("postgresql/check.sh") + "'";
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx--x--x"));
        Program.of("env", environment, Recorded.example("postgresql/prepare.sh"), folder.resolve("start"))
                .run()
                .success();
        stock = workload("stock", "");
    }

    private static Path copyOfTheStart(String name) {
        Program.of("cp", "-a", folder.resolve("start"), folder.resolve(name))
                .run()
                .success();
        return folder.resolve(name);
    }

    private static Recorded workload(String name, String options) {
        Path data = copyOfTheStart(name);
        return Recorded.of(
                data,
                "--",
                "env",
                environment,
                Recorded.example("postgresql/workload.sh"),
                data,
                options + " -c log_min_messages=fatal");
    }

    @Test
    void itKeepsEveryAcknowledgedCommit() {
        List<String> operations = stock.operations();
        String recycled = operations.stream()
                .filter(line -> line.startsWith("rename /pg_wal/0"))
                .findFirst()
                .orElseThrow()
                .replaceFirst(".* to ", "");
        assertThat(operations).as("a commit goes into a recycled segment").contains("datasync " + recycled);
        stock.holds(check, 16);
    }

    @Test
    void itLosesSomeWithoutTheSyncsOfPgWal() {
        assertThat(stock.breaks(check, "--without", "every sync of pg_wal"))
                .contains("by postgres", "a sync of the directory /pg_wal", "which was left out");
    }

    @Test
    void itLosesSomeWithFsyncOff() {
        assertThat(workload("careless", "-c fsync=off").breaks(check)).contains("by postgres", "None ever came.");
    }

    /** The manual has a row for each call, with a column for each of the two. */
    @Test
    void theCallsInPgWalAreAsTheManualSays() throws IOException {
        List<String> story = new ArrayList<>();
        for (String step : List.of("commit", "switch", "commit", "checkpoint", "switch", "commit")) {
            story.add("--command="
                    + switch (step) {
                        case "commit" -> "insert into ledger values (" + story.size() + ", 'x')";
                        case "switch" -> "select pg_switch_wal()";
                        default -> step;
                    });
            story.add("--command=select '@" + step + "'");
        }
        Path theirs = copyOfTheStart("theirs");
        String script =
                "pg=$0 data=$1; shift; \"$pg\" pg_ctl start -s -D \"$data\" -o \"-h '' -k '$data' -c log_min_messages=fatal -c wal_writer_delay=10s\" >&2; \"$pg\" psql -XAtq -h \"$data\" -U postgres \"$@\"; \"$pg\" pg_ctl stop -s -D \"$data\"";
        Path ours = Miniwal.init(folder.resolve("ours"));
        Miniwal.sql(ours, "create table ledger (n int primary key, filler text)");

        List<String> postgres = inPgWal(
                theirs, story, "env", environment, "sh", "-ec", script, Recorded.example("postgresql/pg.sh"), theirs);
        List<String> miniwal = inPgWal(
                ours,
                story,
                Path.of(System.getProperty("java.home"), "bin/java"),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                "dev.miniwal.cli.Main",
                "sql",
                "-Atq",
                "-D",
                ours,
                "--set=wal_preallocate=checkpoint",
                "--set=wal_recycle_batch=off");
        List<String[]> rows = Files.readString(Miniwal.ROOT.resolve("docs/postgresql.md"))
                .lines()
                .dropWhile(line -> !line.startsWith("| During |"))
                .skip(2)
                .takeWhile(line -> line.startsWith("|"))
                .map(line -> line.split("\\|", -1))
                .toList();
        assertThat(postgres).isEqualTo(column(rows, 2));
        assertThat(miniwal).isEqualTo(column(rows, 3));
    }

    private static List<String> column(List<String[]> rows, int column) {
        return rows.stream()
                .map(row -> row[1].strip() + ": " + row[column].strip())
                .toList();
    }

    /** A line for each step. Segments are lettered as they appear. */
    private static List<String> inPgWal(Path data, List<String> story, Object... command) {
        Object[] words = Stream.of(
                        Stream.of("--"), Stream.of(command), Stream.of("--command=select '@start'"), story.stream())
                .flatMap(part -> part)
                .toArray();
        List<String> steps = new ArrayList<>();
        List<String> calls = new ArrayList<>();
        Map<String, String> letters = new HashMap<>();
        for (String line : Stream.concat(Recorded.of(data, words).operations().stream(), Stream.of("print \"@stop"))
                .toList()) {
            if (line.startsWith("print \"@")) {
                // PostgreSQL's WAL writer may add a flush at any moment.
                String listed = String.join(", ", calls).replaceAll("(datasync \\w)(, \\1)+", "$1");
                steps.add(line.replaceAll("print \"@([a-z]+).*", "$1: ") + listed);
                calls.clear();
            } else if (line.contains("/pg_wal") && !line.startsWith("write")) {
                calls.add(Pattern.compile("\\p{XDigit}{24}")
                        .matcher(line.replace("/pg_wal/", "").replace("/", "").replaceAll("xlogtemp\\S*", "temp"))
                        .replaceAll(name -> letters.computeIfAbsent(
                                name.group(), key -> Character.toString('A' + letters.size()))));
            }
        }
        return steps;
    }
}
