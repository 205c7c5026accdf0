package dev.miniwal.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.RecordBuilder;
import dev.miniwal.wal.host.InjectionPoints;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class WalFunctionsTest extends WithDatabase {
    @Test
    void aMessageIsFlushedByItsCommitAndCanBeReadBack() {
        String start = rows("select pg_current_wal_insert_lsn()");
        run("create extension if not exists pg_walinspect; begin");
        String end = rows("select pg_logical_emit_message(true, 'test', repeat('x', 100))");
        assertThat(rows("select pg_current_wal_insert_lsn() = $1", end)).isEqualTo("t");
        run("commit");

        assertThat(rows("select pg_current_wal_flush_lsn() > $1, pg_current_wal_lsn() > $1", end))
                .isEqualTo("t|t");
        assertThat(rows(
                        "select resource_manager, record_type, end_lsn = $2 from pg_get_wal_records_info($1, 'FFFFFFFF/0')",
                        start,
                        end))
                .isEqualTo("LogicalMessage|MESSAGE|t\nTransaction|COMMIT|f");
        assertThat(rows(
                        "select \"resource_manager/record_type\", count, count_percentage from pg_get_wal_stats($1, 'FF/0', true)",
                        start))
                .isEqualTo("LogicalMessage/MESSAGE|1|50\nTransaction/COMMIT|1|50");
    }

    @Test
    void aLooseMessageIsFlushedOnRequest() {
        assertThat(
                        rows(
                                "select pg_logical_emit_message(false, 'p', '\\x00'::bytea, flush => true) <= pg_current_wal_flush_lsn()"))
                .isEqualTo("t");
    }

    @Test
    void segmentsAreSwitchedAndRecycled() {
        String first = rows("select pg_walfile_name(pg_current_wal_insert_lsn())");
        String start = rows("select pg_current_wal_insert_lsn()");
        run("select pg_logical_emit_message(true, 'p', 'x'), pg_switch_wal() from generate_series(1, 3)");
        assertThat(rows("select name, size from pg_ls_waldir() order by 1 limit 1"))
                .isEqualTo(first + "|1048576");
        assertThat(rows("select state from pg_wal_segments where name = $1", first))
                .isEqualTo("needed");

        run("checkpoint");

        assertThat(rows("select redo_wal_file > $1, timeline_id from pg_control_checkpoint()", first))
                .isEqualTo("t|1");
        assertThat(rows("select recycled + removed from pg_stat_wal_segments")).isEqualTo("3");
        assertThat(rows("select num_requested, num_done from pg_stat_checkpointer"))
                .isEqualTo("1|1");
        assertThat(rows("select wal_records >= 7, wal_bytes > 0 from pg_stat_wal"))
                .isEqualTo("t|t");
        assertThat(fails("58P01", "select * from pg_get_wal_records_info($1, 'FF/0')", start))
                .hasMessageContaining(first);
    }

    @Test
    void preallocationIsIdempotentAndCanBeTrimmed() {
        run("alter system set min_wal_size = '2MB'");
        run("alter system set max_wal_size = '4MB'");
        run("select pg_reload_conf()");
        fails("22004", "select pg_wal_preallocate(null)");
        fails("22023", "select pg_wal_preallocate(0)");
        fails("22023", "select pg_wal_preallocate('lots')");
        fails("22023", "select pg_wal_preallocate('5MB')");
        fails("53100", "select pg_wal_preallocate('4000PB', true)");

        assertThat(
                        rows(
                                "select pg_wal_preallocate(), pg_wal_preallocate(2097152), pg_wal_preallocate('5MB', force => true)"))
                .isEqualTo("2|0|3");
        assertThat(rows("select segment_number from pg_wal_frontier()")).isEqualTo("6");
        assertThat(rows("select pg_wal_trim()")).isEqualTo("3");
        assertThat(rows("select pg_wal_frontier()")).isEqualTo("(1,3,000000010000000000000003)");
        assertThat(
                        rows(
                                "select state, origin, count(*) from pg_wal_segments where kept_by is null or state = 'ready' group by 1, 2"))
                .isEqualTo("ready|zero filled|2");
    }

    @Test
    void anInjectionPointHoldsACheckpoint() {
        fails("42704", "select injection_points_attach('nowhere', 'wait')");
        fails("22023", "select injection_points_attach('checkpoint-before-save', 'dance')");
        fails("55000", "select injection_points_wakeup('checkpoint-before-save')");
        run("select injection_points_attach('checkpoint-before-save', 'wait')");

        CompletableFuture<Long> checkpoint =
                CompletableFuture.supplyAsync(() -> database.connect().execute("checkpoint"));
        database.engine().injectionPoints().awaitWaiter(InjectionPoint.CHECKPOINT_BEFORE_SAVE);

        assertThat(rows("select name, action, waiting from pg_injection_points where action is not null"))
                .isEqualTo("checkpoint-before-save|wait|1");
        run("select injection_points_wakeup('checkpoint-before-save')");
        checkpoint.join();
        run("select injection_points_detach('checkpoint-before-save')");
        assertThat(rows("select count(action) from pg_injection_points")).isEqualTo("0");
    }

    @Test
    void aRecordPastTheLimitIsRefusedAndNothingIsLogged() {
        String before = rows("select pg_current_wal_insert_lsn()");
        fails("54000", "select pg_logical_emit_message(false, 'p', $1)", (Object)
                new byte[RecordBuilder.MAX_RECORD_BYTES]);
        assertThat(rows("select pg_current_wal_insert_lsn()")).isEqualTo(before);
    }

    @Test
    void preallocationCanBeCancelled() {
        InjectionPoints points = database.engine().injectionPoints();
        points.attach(InjectionPoint.CREATE_BEFORE_INSTALL, InjectionPoint.Action.WAIT);
        CompletableFuture<Void> canceller = CompletableFuture.runAsync(() -> {
            points.awaitWaiter(InjectionPoint.CREATE_BEFORE_INSTALL);
            connection.cancel();
            points.detachAll();
        });

        fails("57014", "select pg_wal_preallocate('8MB')");

        canceller.join();
        assertThat(rows("select count(*) from pg_ls_waldir()")).isEqualTo("2");
    }
}
