package dev.miniwal.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.testkit.spi.scenario.Report;
import dev.miniwal.testkit.spi.scenario.ScenarioFile;
import java.util.List;
import org.junit.jupiter.api.Test;

/** An unlogged table is whole after a clean stop and empty after any other, and never anything between. */
class UnloggedTablesTest {
    private static final String FILLED = """
            miniwal scenario 1

                set shared_buffers = 128kB
                a> create table kept (id int primary key)
                a> create unlogged table u (id serial primary key, n int unique, note text)
                a> insert into kept values (1)
                a> insert into u (n, note) select n, repeat('x', 500) from generate_series(1, 400) n
            """;

    private static void play(String steps) {
        assertThat(Report.of(ScenarioFile.parse("unlogged", FILLED + steps.indent(4)))
                        .problems())
                .isEmpty();
    }

    @Test
    void aCutAnywhereInAStopAndAStartLeavesAllRowsOrNone() {
        for (String keeping : List.of("nothing", "half")) {
            for (String file : List.of("unlogged", "base", "base/xact*", "pg_wal/*", "base/1638*")) {
                for (String when : List.of("before", "after")) {
                    play("""
                            a> checkpoint
                            a> delete from u where n > 300
                            cut power %s the next sync of %s, keeping %s
                            stop
                            recover
                            a> select count(*) in (0, 300) and count(*) = (select count(*) from u where n > 0) as ok from u
                            | ok
                            | --
                            | t
                            a> select count(*) from miniwal_check()
                            | count
                            | -----
                            | 0
                            """.formatted(when, file, keeping));
                }
            }
        }
    }

    @Test
    void rowsOutliveACleanStopButNotTheCrashAfterIt() {
        play("""
                stop
                cut power, keeping nothing
                start
                a> select count(*) from u
                | count
                | -----
                | 400
                cut power, keeping nothing
                recover
                a> insert into u (n) values (1) returning id
                | id
                | --
                | 1
                | ...
                """);
    }

    @Test
    void aRecoveryThatIsCutShortStillEmptiesIt() {
        play("""
                cut power, keeping half
                cut power after the next delete of base/1638*, keeping half
                recover
                recover
                a> select (select count(*) from u) as u, (select count(*) from kept) as kept
                | u | kept
                | --+-----
                | 0 | 1
                """);
    }

    @Test
    void itStaysUnloggedThroughEveryChangeOfItsDefinition() {
        play("""
                a> truncate u
                a> alter table u rename to v
                a> alter table v alter n type bigint
                a> create index on v (note)
                a> explain (analyze, wal) insert into v (n, note) values (1, 'one')
                | QUERY PLAN
                | ----------
                | Insert on v (actual rows=0)
                |   ->  Values Scan
                a> select relpersistence, count(*) from pg_class where relname in ('v', 'v_note_idx') group by 1
                | relpersistence | count
                | ---------------+------
                | u              | 2
                a> create table child (id int references v)
                | ERROR: constraints on permanent tables may reference only permanent tables (42P16)
                """);
    }

    @Test
    void aStandbyRefusesItAndAPromotionEmptiesIt() {
        play("""
                use machine east
                clone main
                start
                wait 1s
                b> select count(*) from u
                | ERROR: cannot access unlogged relations during recovery (0A000)
                b> select relpersistence from pg_class where relname = 'u'
                | relpersistence
                | --------------
                | u
                b> select pg_promote()
                b> select (select count(*) from u) as u, (select count(*) from kept) as kept
                | u | kept
                | --+-----
                | 0 | 1
                """);
    }
}
