package dev.miniwal.benchmarks.internal.table;

import static dev.miniwal.benchmarks.internal.table.Target.atLeast;
import static dev.miniwal.benchmarks.internal.table.Target.atMost;

import dev.miniwal.benchmarks.internal.jmh.BareFileBenchmark;
import dev.miniwal.benchmarks.internal.jmh.FixtureBenchmark;
import dev.miniwal.benchmarks.internal.jmh.Jmh;
import dev.miniwal.benchmarks.internal.jmh.LogBenchmark;
import dev.miniwal.benchmarks.internal.jmh.RocksDbBenchmark;
import dev.miniwal.benchmarks.internal.jmh.SqliteBenchmark;
import dev.miniwal.benchmarks.internal.jmh.TableBenchmark;
import dev.miniwal.benchmarks.internal.server.CheckingRate;
import dev.miniwal.benchmarks.internal.server.CrashRecovery;
import dev.miniwal.benchmarks.internal.server.FirstQuery;
import dev.miniwal.benchmarks.internal.server.Messages;
import dev.miniwal.benchmarks.internal.server.Miniwal;
import dev.miniwal.benchmarks.internal.server.NewJvm;
import dev.miniwal.benchmarks.internal.server.Product;
import dev.miniwal.benchmarks.internal.server.RecordedStates;
import dev.miniwal.benchmarks.internal.server.Replicated;
import dev.miniwal.benchmarks.internal.server.Shop;
import dev.miniwal.benchmarks.internal.server.SpringSuite;
import dev.miniwal.benchmarks.internal.server.Transfers;
import dev.miniwal.benchmarks.internal.trial.Recycling;
import dev.miniwal.benchmarks.internal.trial.Replay;
import dev.miniwal.benchmarks.internal.trial.Trial;
import java.util.ArrayList;
import java.util.List;

/** Everything that is compared, and what miniwal aims at. */
public final class Lines {
    private static final String PER_SECOND = " /s";
    private static final String MILLIS = " ms";
    private static final String MICROS = " µs";
    private static final String POSTGRES = "PostgreSQL 18";

    private static final Jmh COMMIT = Jmh.of(LogBenchmark.class, "commit");
    private static final Trial BATCHED = new Recycling(44, true);

    private final Miniwal miniwal;
    private final Product postgres;
    private final Trial ourTransfers;
    private final Trial ourShop;
    private final List<Line> lines = new ArrayList<>();

    private Lines(Miniwal miniwal, Product postgres) {
        this.miniwal = miniwal;
        this.postgres = postgres;
        this.ourTransfers = new Transfers(miniwal);
        this.ourShop = new Shop(miniwal, 100_000);
    }

    public static List<Line> all(Miniwal miniwal, Product postgres) {
        Lines all = new Lines(miniwal, postgres);
        all.embedded();
        all.served();
        all.cold();
        all.suite();
        all.replicated();
        all.queries();
        all.chores();
        all.allocation();
        all.growth();
        all.growthOfQueries();
        return List.copyOf(all.lines);
    }

    private void embedded() {
        Jmh bare = Jmh.of(BareFileBenchmark.class, "writeAndSync");
        Jmh rocks = Jmh.of(RocksDbBenchmark.class, "put").threads(64);
        Jmh row = Jmh.of(TableBenchmark.class, "insert");
        versus("append", "Durable 128 B append, 1 thread", Jmh.RATE, PER_SECOND)
                .add(COMMIT, "Bare write and `fdatasync`", bare, atLeast(0.95));
        versus("append64", "The same, 64 threads", Jmh.RATE, PER_SECOND)
                .add(COMMIT.threads(64), "RocksDB", rocks, atLeast(2.5));
        versus("row", "One-row transaction, 1 thread", Jmh.RATE, PER_SECOND)
                .add(row, "SQLite", Jmh.of(SqliteBenchmark.class, "insert"), atLeast(1));
        versus("row64", "The same, 64 threads", Jmh.RATE, PER_SECOND)
                .add(row.threads(64), "RocksDB", rocks, atLeast(1.5));
    }

    private void served() {
        Trial ours = new Messages(miniwal, false);
        Trial theirs = new Messages(postgres, false);
        Trial theirTransfers = new Transfers(postgres);
        versus("message", "8 kB message, 1 client", Messages.ONE_RATE, PER_SECOND)
                .add(ours, POSTGRES, theirs, atLeast(1.3));
        versus("message", "The same, 64 clients", Messages.MANY_RATE, PER_SECOND)
                .add(ours, POSTGRES, theirs, atLeast(1.5));
        versus("message", "Their p99", Messages.MANY_P99_MILLIS, MILLIS).add(ours, POSTGRES, theirs, atMost(0.25));
        versus("tpcb", "TPC-B, scale 20, 1 client", Transfers.ONE_RATE, PER_SECOND)
                .add(ourTransfers, POSTGRES, theirTransfers, atLeast(1));
        versus("tpcb", "The same, 8 clients", Transfers.EIGHT_RATE, PER_SECOND)
                .add(ourTransfers, POSTGRES, theirTransfers, atLeast(1));
        versus(
                        "recovery",
                        "Recovering " + Spread.number(CrashRecovery.TRANSACTIONS) + " of them",
                        CrashRecovery.MILLIS,
                        MILLIS)
                .add(new CrashRecovery(miniwal), POSTGRES, new CrashRecovery(postgres), atMost(1));
    }

    private void cold() {
        Trial ours = new Messages(miniwal, true);
        Trial theirs = new Messages(postgres, true);
        versus("cold", "8 kB messages in a server's first 10 s, 1 client", Messages.ONE_RATE, PER_SECOND)
                .add(ours, POSTGRES, theirs, atLeast(1.1));
        versus("cold", "The same, 64 clients", Messages.MANY_RATE, PER_SECOND)
                .add(ours, POSTGRES, theirs, atLeast(1.5));
        versus("cold", "Their p99", Messages.MANY_P99_MILLIS, MILLIS).add(ours, POSTGRES, theirs, atMost(0.5));
        versus("jdbc", "A new JVM to its first JDBC query", NewJvm.MILLIS, MILLIS)
                .add(
                        new NewJvm("jdbc:miniwal:mem:first"),
                        "H2 in memory",
                        new NewJvm("jdbc:h2:mem:first"),
                        atMost(1.5));
    }

    private void suite() {
        Trial suite = new SpringSuite(postgres);
        Reading ours = new Reading(suite, SpringSuite.MINIWAL_MILLIS);
        Reading onH2 = new Reading(suite, SpringSuite.H2_MILLIS);
        Reading onPostgres = new Reading(suite, SpringSuite.POSTGRES_MILLIS);
        String work = "A JVM that runs " + SpringSuite.TESTS + " Spring repository tests";
        lines.add(new Line.Versus("suite", work, "H2 in memory", MILLIS, ours, onH2, atMost(1)));
        lines.add(new Line.Versus("suite", "The same", POSTGRES, MILLIS, ours, onPostgres, atMost(0.7)));
    }

    private void replicated() {
        Trial ours = new Replicated(miniwal);
        Trial theirs = new Replicated(postgres);
        versus("standby", "TPC-B with a synchronous standby, 1 client", Replicated.ONE_RATE, PER_SECOND)
                .add(ours, POSTGRES, theirs, atLeast(1));
        versus("standby", "The same, 8 clients", Replicated.EIGHT_RATE, PER_SECOND)
                .add(ours, POSTGRES, theirs, atLeast(1));
        versus("standby", "From their end until `psql` sees all replayed", Replicated.LAG_MILLIS, MILLIS)
                .add(ours, POSTGRES, theirs, Target.under(100, MILLIS));
    }

    private void queries() {
        Trial theirs = new Shop(postgres, 100_000);
        versus("sql", "Lookup by an index among 100,000 rows", Shop.LOOKUP_MICROS, MICROS)
                .add(ourShop, POSTGRES, theirs, atMost(2));
        versus("sql", "Joining them to two tables, and grouping", Shop.JOIN_MILLIS, MILLIS)
                .add(ourShop, POSTGRES, theirs, atMost(2));
        versus("sql", "Insert with two indexes and a foreign key", Shop.INSERT_MICROS, MICROS)
                .add(ourShop, POSTGRES, theirs, atMost(2));
    }

    private void growthOfQueries() {
        Trial large = new Shop(miniwal, 1_000_000);
        pair("sql10", "The lookup among 100,000 and 1,000,000 rows", Shop.LOOKUP_MICROS, MICROS, ourShop, large);
        pair("sql10", "The join of as many", Shop.JOIN_MILLIS, MILLIS, ourShop, large);
        pair("sql10", "The insert among as many", Shop.INSERT_MICROS, MICROS, ourShop, large);
    }

    private void chores() {
        Jmh fork = Jmh.of(FixtureBenchmark.class, "fork");
        versus("recycle", "Recycling 44 segments, batched", Recycling.MILLIS, MILLIS)
                .add(BATCHED, "Unbatched", new Recycling(44, false), atMost(0.2));
        versus("clean", "A clean test database, with 20 tables and 1,000 rows", Jmh.MICROS, MICROS)
                .add(
                        Jmh.of(FixtureBenchmark.class, "clean"),
                        "H2 in memory, running the script",
                        Jmh.of(FixtureBenchmark.class, "cleanH2"),
                        atMost(0.25));
        versus("start", "Empty directory to first query", FirstQuery.MILLIS, MILLIS)
                .add(new FirstQuery(miniwal), "`initdb` and start", new FirstQuery(postgres), atMost(0.5));
        versus("fork", "Forking a million rows", Jmh.MICROS, MICROS)
                .add(fork.rows(1_000_000), "Forking none", fork, atMost(2));
        Trial states = new RecordedStates(miniwal);
        lines.add(new Line.Versus(
                "recorded",
                "A crash state of recorded PostgreSQL, less its check",
                "`cp -a` and `rm -r`",
                MILLIS,
                new Reading(states, RecordedStates.OWN_MILLIS),
                new Reading(states, RecordedStates.COPY_MILLIS),
                Target.under(50, MILLIS)));
    }

    private void allocation() {
        Jmh write = Jmh.of(BareFileBenchmark.class, "writeAndSyncUninterruptibly");
        versus("allocation", "Heap for an insert", Jmh.BYTES, " B")
                .add(Jmh.of(LogBenchmark.class, "insert"), "The JDK's write", write, Target.noBytes());
        versus("allocation", "Heap for a commit", Jmh.BYTES, " B")
                .add(COMMIT, "The JDK's write", write, Target.noMoreBytes());
    }

    private void growth() {
        Jmh update = Jmh.of(TableBenchmark.class, "update");

        pair(
                "log",
                "Recovering 30,000 and 300,000 transactions",
                Replay.MILLIS,
                MILLIS,
                new Replay(30_000),
                new Replay(300_000));
        pair(
                "rows",
                "A durable update among 50,000 and 500,000 rows",
                Jmh.MICROS,
                MICROS,
                update.rows(50_000),
                update.rows(500_000));
        pair("segments", "Recycling 44 and 440 segments", Recycling.MILLIS, MILLIS, BATCHED, new Recycling(440, true));
        lines.add(new Line.Pair(
                "clients",
                "TPC-B from 8 and 80 clients",
                PER_SECOND,
                new Reading(ourTransfers, Transfers.EIGHT_RATE),
                new Reading(ourTransfers, Transfers.EIGHTY_RATE)));
        Trial states = new CheckingRate(miniwal);
        lines.add(new Line.Pair(
                "states",
                "Crash states checked: by the explorer, and by a `@CrashTest`",
                PER_SECOND,
                new Reading(states, CheckingRate.EXPLORER_RATE),
                new Reading(states, CheckingRate.TEST_RATE)));
        pair(
                "idle",
                "Share of a core when idle: PostgreSQL and miniwal",
                FirstQuery.IDLE_PERCENT,
                "%",
                new FirstQuery(postgres),
                new FirstQuery(miniwal));
    }

    private interface Contest {
        void add(Trial ours, String peer, Trial theirs, Target target);
    }

    private Contest versus(String row, String work, String figure, String unit) {
        return (ours, peer, theirs, target) -> lines.add(
                new Line.Versus(row, work, peer, unit, new Reading(ours, figure), new Reading(theirs, figure), target));
    }

    private void pair(String row, String work, String figure, String unit, Trial first, Trial second) {
        lines.add(new Line.Pair(row, work, unit, new Reading(first, figure), new Reading(second, figure)));
    }
}
