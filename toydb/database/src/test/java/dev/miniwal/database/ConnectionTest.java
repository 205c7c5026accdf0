package dev.miniwal.database;

import static dev.miniwal.database.sql.Connection.Status.FAILED;
import static dev.miniwal.database.sql.Connection.Status.IDLE;
import static dev.miniwal.database.sql.Connection.Status.IN_TRANSACTION;
import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.database.sql.Column;
import dev.miniwal.database.sql.Connection;
import dev.miniwal.database.sql.PreparedStatement;
import dev.miniwal.database.sql.Result;
import dev.miniwal.database.sql.Row;
import dev.miniwal.database.sql.SqlType;
import dev.miniwal.wal.Lsn;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ConnectionTest extends WithDatabase {
    @Test
    void everyTypeComesBackAsItWentIn() {
        run("""
                create table t (a boolean, b smallint, c int, d bigint, e numeric, f double precision, g text,
                    h bytea, i uuid, j timestamp, k timestamptz, l pg_lsn)""");
        Object[] values = {
            true,
            (short) -2,
            Integer.MIN_VALUE,
            Long.MAX_VALUE,
            new BigDecimal("-1.50"),
            0.1,
            "é𝄞",
            new byte[] {0, -1},
            new UUID(-1, 2),
            LocalDateTime.parse("1999-12-31T23:59:59.999999"),
            Instant.EPOCH,
            new Lsn(-1)
        };
        run("insert into t values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)", values);

        Row row = connection.query("select * from t").get(0);
        assertThat(IntStream.range(0, values.length).mapToObj(row::get).toArray())
                .isEqualTo(values);
        assertThat(row.getLong("b")).isEqualTo(-2);
        assertThat(row.getString("k")).isEqualTo("1970-01-01 00:00:00+00");
        fails("22003", () -> row.getInt("d"));
        fails("42846", () -> row.getBoolean("i"));
        fails("42703", () -> row.get("z"));
        fails("22004", () -> connection.query("select null::int").get(0).getInt(0));
    }

    @Test
    void parameterTypesAreInferredOrDeclared() {
        run("create table t (id bigint primary key, name varchar(9), at timestamp)");

        assertThat(connection.prepare("insert into t values ($1, $2, $3)").parameterTypes())
                .containsExactly(SqlType.BIGINT, SqlType.VARCHAR, SqlType.TIMESTAMP);
        assertThat(connection.prepare("insert into t select $1, $2").parameterTypes())
                .containsExactly(SqlType.BIGINT, SqlType.VARCHAR);
        PreparedStatement query = connection.prepare("select name, $3 from t where id = $1 limit $2", SqlType.INTEGER);
        assertThat(query.parameterTypes()).containsExactly(SqlType.INTEGER, SqlType.BIGINT, SqlType.TEXT);
        assertThat(query.columns())
                .containsExactly(new Column("name", SqlType.VARCHAR, 13), new Column("?column?", SqlType.TEXT, -1));
        fails("42P18", () -> connection.prepare("select $2"));
        fails("42P02", "select $1");
    }

    @Test
    void aBadParameterIsRefused() {
        PreparedStatement next = connection.prepare("select $1 + 1");

        assertThat(next.query("41")).singleElement().hasToString("42");
        assertThat(next.query(41L)).singleElement().hasToString("42");
        assertThat(next.query((Object[]) null)).singleElement().hasToString("");
        fails("42804", () -> next.query(0.5));
        fails("42804", () -> next.query(true));
        fails("22003", () -> next.query(Long.MAX_VALUE));
        fails("22P02", () -> next.query("one"));
        fails("0A000", () -> next.query(new Object()));
        fails("08P01", () -> next.query(1, 2));
        fails("08P01", "select 1", 5);
        fails("22021", "select $1", "half \uD834");
        assertThat(fails("42601", "select ?", 1).hint()).get().asString().contains("$1");
    }

    @Test
    void aPreparedStatementFollowsItsTable() {
        run("create table t (a int, b text); insert into t values (1, 'old')");
        PreparedStatement query = connection.prepare("select b from t where a = $1");

        run("drop table t; create table t (b text, a int primary key); insert into t values ('new', 1)");
        assertThat(query.query(1)).singleElement().hasToString("new");
        run("drop table t; create table t (a int, b int)");
        fails("0A000", () -> query.query(1));
        run("drop table t");
        fails("42P01", () -> query.query(1));
    }

    @Test
    void statementsHavePostgresTags() {
        String script = """
                create table t (a int); insert into t values (1), (2); update t set a = a + 1 returning a;
                select * from t; delete from t where a = 2; alter table t add primary key (a); truncate t; vacuum t;
                start transaction; set work_mem = 64; show work_mem; reset all; end; checkpoint; drop table t""";

        assertThat(connection.prepareScript(script).stream().map(statement -> {
                    Result result = statement.open();
                    result.forEach(row -> assertThat(statement.kind()).isEqualTo(PreparedStatement.Kind.QUERY));
                    return result.tag();
                }))
                .containsExactly(
                        "CREATE TABLE",
                        "INSERT 0 2",
                        "UPDATE 2",
                        "SELECT 2",
                        "DELETE 1",
                        "ALTER TABLE",
                        "TRUNCATE TABLE",
                        "VACUUM",
                        "START TRANSACTION",
                        "SET",
                        "SHOW",
                        "RESET",
                        "COMMIT",
                        "CHECKPOINT",
                        "DROP TABLE");
        assertThat(connection.prepare(" ; -- nothing").kind()).isEqualTo(PreparedStatement.Kind.EMPTY);
    }

    @Test
    void aScriptIsOneTransactionUnlessItSaysOtherwise() {
        run("create table t (a int)");

        fails("22012", "insert into t values (1); select 1 / 0");
        fails("22012", "insert into t values (2); commit; insert into t values (3); select 1 / 0");
        fails("42601", "insert into t values (4); commit; selec");
        fails("25001", "insert into t values (5); vacuum");
        run("insert into t values (6); begin");
        assertThat(connection.status()).isEqualTo(IN_TRANSACTION);
        run("rollback");

        assertThat(rows("select a from t")).isEqualTo("2");
    }

    @Test
    void aTransactionRollsBackUnlessItCommits() {
        run("create table t (a int primary key)");
        try (Connection.Transaction ignored = connection.begin()) {
            run("insert into t values (1)");
        }
        try (Connection.Transaction transaction = connection.begin()) {
            run("insert into t values (2)");
            fails("23505", "insert into t values (2)");
            assertThat(connection.status()).isEqualTo(FAILED);
            fails("25P02", "select 1");
            fails("25P02", transaction::commit);
        }
        try (Connection other = database.connect()) {
            other.execute("begin; insert into t values (3)");
        }

        assertThat(connection.status()).isEqualTo(IDLE);
        assertThat(run("insert into t values (1), (2), (3)")).isEqualTo(3);
    }

    @Test
    void aResultPausesInsideATransactionAndKeepsItsSnapshot() {
        run("create table t (a int primary key); insert into t select generate_series(1, 1000); begin");
        Result paused = connection.prepare("select a from t").open();
        Result unread = connection.prepare("select a from t").open();
        assertThat(paused.next()).hasToString("1");

        run("delete from t where a > 500; insert into t values (2000)");

        assertThat(paused.iterator()).toIterable().hasSize(999).last().hasToString("1000");
        run("commit");
        fails("34000", unread::next);
    }

    @Test
    void aTableThatIsBeingReadStays() {
        run("create table t (a int); insert into t values (1); begin");
        connection.prepare("select a from t").open();
        fails("55006", "truncate t");
    }

    @Test
    void rowsAreMadeAsTheyAreRead() {
        try (Result endless =
                connection.prepare("select generate_series(1, 1e18::bigint)").open()) {
            assertThat(endless.next()).hasToString("1");
            connection.cancel();
            fails("57014", endless::next);
        }
        connection.cancel();
        assertThat(rows("select 'a cancel between statements is forgotten'")).isNotEmpty();
    }

    @Test
    void aConnectionMayPassToAnotherThreadAndAnInterruptHarmsNothing() {
        run("create table t (a text); insert into t values ('main')");

        boolean stillInterrupted = CompletableFuture.supplyAsync(() -> {
                    Thread.currentThread().interrupt();
                    run("insert into t select 'after ' || a from t; checkpoint");
                    return Thread.interrupted();
                })
                .join();

        assertThat(stillInterrupted).isTrue();
        assertThat(rows("select a from t")).isEqualTo("main\nafter main");
    }

    @Test
    void noticesReachTheListener() {
        List<String> heard = new ArrayList<>();
        connection.onNotice(notice -> heard.add(notice.severity() + " " + notice.sqlState()));

        run("drop table if exists t");
        run("set client_min_messages = warning; drop table if exists t; commit");

        assertThat(heard).containsExactly("NOTICE 00000", "WARNING 25P01");
    }

    @Test
    void stockClientsGetTheSettingsThatTheyAskFor() {
        connection.set("DateStyle", "ISO");
        connection.set("client_encoding", "UTF8");
        connection.set("TimeZone", "Europe/Paris");
        Map<String, String> reported = connection.reportedSettings();
        run("set extra_float_digits = 3; set session characteristics as transaction isolation level read committed");
        assertThat(connection.reportedSettings()).isSameAs(reported).containsEntry("DateStyle", "ISO, MDY");

        run("set application_name = 'PostgreSQL JDBC Driver'; set time zone 'UTC'; reset timezone");

        assertThat(connection.reportedSettings())
                .containsEntry("application_name", "PostgreSQL JDBC Driver")
                .containsEntry("TimeZone", "Europe/Paris");
        fails("0A000", "set client_encoding = sjis");
        assertThat(fails("42704", "set synchronous_comit = off").hint())
                .get()
                .asString()
                .contains("synchronous_commit");
    }

    @Test
    void alterSystemReachesEverySessionAtAReload() {
        run("set commit_siblings = 7");
        run("alter system set commit_delay = 10");
        run("alter system set commit_siblings = 9");
        assertThat(rows("show commit_delay")).isEqualTo("0");

        database.connect().execute("select pg_reload_conf()");

        assertThat(rows("select name, setting, source from pg_settings where name like 'commit%'"))
                .isEqualTo("commit_delay|10|configuration file\ncommit_siblings|7|session");
    }

    @Test
    void aRestrictedConnectionCannotLowerTheGuard() {
        connection = database.connectRestricted();

        fails("42501", "alter system set disable_safeguards = 'record_crc'");
        fails("42501", "select set_config('DISABLE_SAFEGUARDS', 'record_crc', false)");
        fails("42501", () -> connection.set("disable_safeguards", "record_crc"));
        fails("42501", "alter system reset all");
        fails("0A000", "copy (select 1) to 'file'");
    }

    @Test
    void aClosedDatabaseFailsItsConnections() {
        run("create table t (a int); insert into t values (1); commit; begin; insert into t values (2)");
        database.close();

        assertThat(fails("57P01", "commit").isFatal()).isTrue();
        connection.close();
        fails("08003", "select 1");
        fails("57P01", database::connect);
        open();
        assertThat(rows("select a from t")).isEqualTo("1");
        assertThat(connection.tables()).containsExactly("t");
    }

    @Test
    void aCommitThatTheEngineDiesInIsOfUnknownOutcome() {
        run("create table t (a int)");
        run("select injection_points_attach('commit-before-mark', 'error')");

        fails("08007", "insert into t values (1)");
        fails("57P02", "select 1");
    }
}
