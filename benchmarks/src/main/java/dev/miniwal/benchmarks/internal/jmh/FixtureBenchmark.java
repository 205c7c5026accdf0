package dev.miniwal.benchmarks.internal.jmh;

import static java.util.stream.Collectors.joining;

import dev.miniwal.database.Database;
import dev.miniwal.database.sql.Connection;
import dev.miniwal.database.sql.Row;
import dev.miniwal.simdisk.SimDisk;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** What a test pays for a database of its own, in memory. miniwal is set up as {@code @Simulated} does it. */
public class FixtureBenchmark {
    private static final String CREATE = "create table notes (id int primary key, note text)";
    private static final String FIRST_QUERY = "select name from t0 where id = 1";

    /** Twenty tables, each with an index, a foreign key and fifty rows. */
    private static final List<String> MIGRATIONS = IntStream.range(0, 20)
            .boxed()
            .flatMap(n -> Stream.of(
                    "create table t" + n + " (id int primary key, name varchar(40) not null, parent int references t"
                            + Math.max(0, n - 1) + " (id))",
                    "create index t" + n + "_name on t" + n + " (name)",
                    IntStream.rangeClosed(1, 50)
                            .mapToObj(id -> "(" + id + ", 'name " + id + "', 1)")
                            .collect(joining(", ", "insert into t" + n + " values ", ""))))
            .toList();

    /** A disk with a database that was shut down. */
    @State(Scope.Benchmark)
    public static class Template {
        @Param("0")
        int rows;

        private final SimDisk disk = SimDisk.create(1);

        @Setup
        public void fill() {
            try (Database database = open(disk);
                    Connection sql = database.connect()) {
                sql.execute(CREATE);
                sql.execute("insert into notes select n, 'note' from generate_series(1, $1::int) n", rows);
            }
            disk.syncEverything();
        }
    }

    /** A disk on which the migrations have run. */
    @State(Scope.Benchmark)
    public static class Migrated {
        private final SimDisk disk = SimDisk.create(1);

        @Setup
        public void migrate() {
            try (Database database = open(disk);
                    Connection sql = database.connect()) {
                MIGRATIONS.forEach(sql::execute);
            }
            disk.syncEverything();
        }
    }

    @Benchmark
    public List<Row> clean(Migrated template) {
        Database database = open(template.disk.fork());
        try (Connection sql = database.connect()) {
            return sql.query(FIRST_QUERY);
        } finally {
            database.abandon();
        }
    }

    @Benchmark
    public boolean cleanH2() throws SQLException {
        try (java.sql.Connection connection = DriverManager.getConnection("jdbc:h2:mem:");
                Statement sql = connection.createStatement()) {
            for (String migration : MIGRATIONS) {
                sql.execute(migration);
            }
            return sql.execute(FIRST_QUERY);
        }
    }

    /** A fork is of no use until it is open and has answered. */
    @Benchmark
    public List<Row> fork(Template template) {
        try (Database database = open(template.disk.fork());
                Connection sql = database.connect()) {
            return sql.query("select note from notes where id = 1");
        }
    }

    private static Database open(SimDisk disk) {
        return Database.builder(disk.root().resolve("data")).segmentMegabytes(1).open();
    }
}
