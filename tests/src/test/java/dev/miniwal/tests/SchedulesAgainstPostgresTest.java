package dev.miniwal.tests;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.database.Database;
import dev.miniwal.server.Server;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.PGConnection;

/** Two sessions take turns, here and on PostgreSQL 18. The same statements must wait, and all must end alike. */
class SchedulesAgainstPostgresTest {
    private static final int SCHEDULES = 150 * Integer.getInteger("miniwal.effort", 1);

    /** Longer than deadlock_timeout, so that in both databases the statement that closes a cycle is the one to fail. */
    private static final int WATCH_MILLIS = 40;

    private static final String TABLES = """
            drop table if exists child, parent;
            create table parent (id int primary key, code int unique, n int check (n < 4));
            create table child (id int primary key, parent int references parent ACTION);
            insert into parent values (1, 1, 0), (2, 2, 0);
            insert into child values (1, 1)""";

    private static final String GRAMMAR = """
            action: on delete cascade; on delete set null; on delete no action
            begin: begin;savepoint s; begin isolation level repeatable read;savepoint s
            step: {write}; {write}; {write}; {read}; {lock}; {lock}; {end}
            write: update parent set n = n + 1 where id = {id} returning n; update parent set n = 3 where id = {id} and n = 0;
              insert into parent values (3, {code}, 0); insert into parent values ({id}, 4, 0) on conflict do nothing;
              insert into parent values (4, {id}, 0) on conflict (code) do update set n = parent.n + 1 returning id, n;
              delete from parent where id = {id}; insert into child values (2, {id}); delete from child where id = {id};
              insert into child values (4, {id}); update child set parent = {id} where id = 1
            read: table parent; select * from child c full join parent p on c.parent = p.id; savepoint s
            lock: select * from parent where id = {id} for {strength} {patience}; lock table child in {mode} mode;
              select * from parent where id = {id} for {strength}; select pg_advisory_xact_lock(1);
              select pg_try_advisory_xact_lock_shared(1); lock table child in {mode} mode nowait
            strength: update; no key update; share; key share
            patience: nowait; skip locked
            mode: share; row exclusive; exclusive; access exclusive
            end: commit; commit and chain;savepoint s; rollback to s; rollback to s
            id: 1; 1; 1; 2; 2; 3
            code: 1; 3; 3
            """;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<String> story = new ArrayList<>();
    private final Map<String, Integer> outcomes = new TreeMap<>();
    private Postgres.Server postgres;
    private Connection watcher;
    private Database database;
    private Server server;

    @BeforeEach
    void start(@TempDir Path directory) throws SQLException {
        postgres = Postgres.release(18).start("deadlock_timeout = 5ms", "autovacuum = off");
        watcher = postgres.connect();
        database = Database.builder(directory).set("fsync", "off").open();
        server = Server.start(database);
    }

    @AfterEach
    void stop() {
        if (server != null) {
            server.close();
            database.close();
            postgres.close();
        }
        threads.shutdownNow();
    }

    @Test
    void generatedSchedules() throws Exception {
        List<Session> sessions = List.of(new Session("a"), new Session("b"));
        for (int seed = 0; seed < SCHEDULES; seed++) {
            SqlGrammar grammar = new SqlGrammar(GRAMMAR, seed * 7919L);
            Random turns = new Random(seed * 7919L);
            story.clear();
            play(sessions, 0, TABLES.replace("ACTION", grammar.draw("action")));
            play(sessions, 0, grammar.draw("begin"));
            play(sessions, 1, grammar.draw("begin"));
            for (int step = 0; step < 8; step++) {
                play(sessions, turns.nextInt(2), grammar.draw("step"));
            }
            for (int turn : new int[] {0, 1, 0}) {
                play(sessions, turn, "commit");
            }
            play(sessions, 0, "select * from child c full join parent p on c.parent = p.id");
        }
        System.out.println(SCHEDULES + " schedules agree: " + outcomes);
        assertThat(outcomes).containsKeys("waits", "23503", "23505", "40001", "55P03");
    }

    /** A session that is waiting yields its turn. */
    private void play(List<Session> sessions, int turn, String sql) throws Exception {
        Session mover = sessions.get(sessions.get(turn).isWaiting() ? 1 - turn : turn);
        Session other = sessions.get(1 - sessions.indexOf(mover));
        mover.send(sql);
        mover.settle();
        other.settle();
        while (mover.isWaiting()) {
            mover.settle();
            if (!other.isWaiting()) {
                return;
            }
            other.settle();
        }
    }

    private static String run(Connection connection, String sql) {
        try (Statement statement = connection.createStatement()) {
            if (!statement.execute(sql)) {
                return "count " + statement.getUpdateCount();
            }
            List<String> rows = new ArrayList<>();
            for (ResultSet result = statement.getResultSet(); result.next(); ) {
                StringBuilder row = new StringBuilder();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.append(result.getString(i)).append('|');
                }
                rows.add(row.toString());
            }
            return "rows " + rows.stream().sorted().toList();
        } catch (SQLException e) {
            return e.getSQLState();
        }
    }

    /** One client, connected to both databases. */
    private final class Session {
        private final String name;
        private final Connection theirs = postgres.connect();
        private final Connection ours = server.dataSource().getConnection();
        private Future<String> expected;
        private Future<String> actual;
        private boolean watched;

        Session(String name) throws SQLException {
            this.name = name;
        }

        boolean isWaiting() {
            return expected != null;
        }

        void send(String sql) {
            story.add(name + "> " + sql);
            watched = false;
            expected = threads.submit(() -> run(theirs, sql));
            actual = threads.submit(() -> run(ours, sql));
        }

        /** Returns when the statement has ended alike in both, or waits in both. */
        void settle() throws Exception {
            int pid = theirs.unwrap(PGConnection.class).getBackendPID();
            while (isWaiting() && within(expected, 1).equals("waits")) {
                if (run(watcher, "select pg_blocking_pids(" + pid + ") <> '{}'").equals("rows [t|]")) {
                    String ourOutcome = within(actual, watched ? 0 : WATCH_MILLIS);
                    if (ourOutcome.equals("waits") || within(expected, 1000).equals("waits")) {
                        agree(ourOutcome, "waits");
                        watched = true;
                        return;
                    }
                }
            }
            if (isWaiting()) {
                agree(within(actual, SECONDS.toMillis(10)), expected.get());
                expected = null;
            }
        }

        private void agree(String ourOutcome, String theirOutcome) {
            story.add("  " + name + ": " + theirOutcome);
            outcomes.merge(
                    theirOutcome.split(" ", -1)[0], watched && theirOutcome.equals("waits") ? 0 : 1, Integer::sum);
            assertThat(ourOutcome).as(() -> String.join("\n", story)).isEqualTo(theirOutcome);
        }

        private static String within(Future<String> outcome, long millis) throws Exception {
            try {
                return outcome.get(millis, MILLISECONDS);
            } catch (TimeoutException e) {
                return "waits";
            }
        }
    }
}
