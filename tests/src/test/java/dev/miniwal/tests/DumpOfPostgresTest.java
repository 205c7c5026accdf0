package dev.miniwal.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real PostgreSQL writes a log under pgbench, and its own pg_waldump says what ours must find there. */
class DumpOfPostgresTest {
    @ParameterizedTest(name = "PostgreSQL {0}")
    @ValueSource(ints = {15, 18})
    void dumpAgreesWithPgWaldump(int release) {
        Postgres postgres = Postgres.release(release);
        try (Postgres.Server server =
                postgres.start("wal_keep_size = 1GB", "wal_level = logical", "autovacuum = off")) {
            String start = server.query("select pg_current_wal_insert_lsn()");
            String xid = work(server);
            String end = server.query("select pg_switch_wal()");
            Comparison both = new Comparison(postgres, List.of("-p", server.walDirectory(), "-s", start, "-e", end));

            assertThat(both.agree()).contains(" FPW", "fork vm", "blkref #1", "desc: SWITCH", "desc: MESSAGE");
            assertThat(both.agree("-b", "-r", "XLOG", "-r", "heap2")).contains("method: pglz", "hole: offset");
            assertThat(both.agree("-x", xid, "-n", 2)).hasLineCount(2);
            // In its title, pg_waldump counts the empty rest of a switched segment as part of the range.
            assertThat(both.ours("-z").lines().skip(1))
                    .containsExactlyElementsOf(both.theirs("-z")
                            .lines()
                            .skip(1)
                            .filter(row -> !row.matches("\\w+ +0 \\(.*"))
                            .toList());

            String segment = server.query("select pg_walfile_name('" + start + "'::pg_lsn + 1100000)");
            new Comparison(postgres, List.of(server.walDirectory().resolve(segment))).agree();
        }
    }

    /** Returns the id of a transaction that wrote several records. */
    private static String work(Postgres.Server server) {
        server.client("pgbench").with("-i").run().success();
        server.query("checkpoint");
        server.client("pgbench").with("-c", 4, "-t", 100).run().success();
        server.query("checkpoint");
        server.query("select pg_switch_wal()");
        server.client("pgbench")
                .env("PGOPTIONS", "-c wal_compression=pglz")
                .with("-t", 100)
                .run()
                .success();
        server.query("select pg_logical_emit_message(false, 'longer than a segment', repeat('x', 1500000))");
        return server.query("""
                begin;
                update pgbench_branches set bbalance = 0;
                savepoint inner_one;
                delete from pgbench_history;
                select pg_current_xact_id();
                commit""");
    }

    private record Comparison(Postgres postgres, List<Object> range) {
        String agree(Object... flags) {
            String ours = ours(flags);
            Dumps.assertAgree(ours, theirs(flags));
            return ours;
        }

        String ours(Object... flags) {
            return Miniwal.run(Stream.of(List.of("dump"), List.of(flags), range)
                            .flatMap(List::stream)
                            .toArray())
                    .success();
        }

        String theirs(Object... flags) {
            return postgres.program("pg_waldump")
                    .with(flags)
                    .with(range.toArray())
                    .run()
                    .success();
        }
    }
}
