package dev.miniwal.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.database.internal.type.Footprint;
import dev.miniwal.database.sql.SqlException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class BadInputTest extends WithDatabase {
    @Test
    void whatIsNotSupportedIsRefusedByName() {
        run("create table t (a int)");
        """
        JOIN: select * from t join t u on true
        JOIN: select * from t, t u
        subquery: select * from t where a in (select 1)
        subquery: select * from (select 1) s
        EXISTS: select exists (select 1)
        UNION: select 1 union select 2
        WITH: with s as (select 1) select * from s
        window function: select rank() over ()
        DISTINCT ON: select distinct on (a) a from t
        SKIP LOCKED: select * from t for update skip locked
        ANY: select 1 = any ('{1}')
        array: select '{}'::int[]
        type date: select date '2020-01-01'
        type interval: select now() - interval '1 day'
        timestamp with time zone - timestamp: select now() - now()
        timestamp with time zone + unknown: select now() + '1 day'
        substr(bytea, integer): select substr('a'::bytea, 1)
        bit string: select x'ff'
        whole row: select t from t
        ctid: select ctid from t
        hstore: create extension hstore
        statement_timeout: set statement_timeout = 5
        type jsonb: create table u (a jsonb)
        function sqrt: select sqrt(2)
        operator ~: select 'a' ~ 'b'
        NaN: select 'NaN'::numeric
        ISO 8601: select 'January 8, 1999'::timestamp
        CREATE INDEX: create index on t (a)
        CREATE TEMP TABLE: create temp table u (a int)
        CREATE TABLE AS: create table u as select 1
        UNIQUE: create table u (a int unique)
        CHECK: create table u (a int, check (a > 0))
        FOREIGN KEY: create table u (a int references t)
        GENERATED: create table u (a int generated always as identity)
        autovacuum_enabled: create table u (a int) with (autovacuum_enabled = off)
        ALTER TABLE: alter table t add column b int
        UPDATE ... FROM: update t set a = 1 from t u
        SAVEPOINT: savepoint s
        SAVEPOINT: rollback to s
        isolation level: begin isolation level serializable
        CSV: copy t from stdin (format csv)
        EXPLAIN: explain select 1
        pg_class: select * from pg_catalog.pg_class
        schema "information_schema": select * from information_schema.tables
        """.lines()
                .map(line -> line.split(": ", 2))
                .forEach(line -> assertThat(fails("0A000", line[1])).as(line[1]).hasMessageContaining(line[0]));
        assertThat(connection.tables()).containsExactly("t");
    }

    @Test
    void anErrorPointsAtItsCharacter() {
        assertThat(fails("42601", "select '𝄞' frm t"))
                .hasMessage("syntax error at or near \"t\"")
                .returns(OptionalInt.of(16), SqlException::position);
        assertThat(fails("42601", "select 1 +").position()).hasValue(11);
        assertThat(fails("42601", "select 'open").position()).hasValue(8);
        assertThat(fails("42703", "select '𝄞'; select nope").position()).hasValue(20);
        assertThat(fails("22P02", "select 1 + 'x'").position()).hasValue(12);
    }

    @Test
    void aSyntaxErrorNamesACharacterThatCannotBeSeen() {
        assertThat(fails("42601", "select\u00a01").hint()).hasValue("It holds U+00A0, NO-BREAK SPACE.");
        assertThat(fails("42601", "\u001b[32mselect 1").hint()).hasValue("It holds U+001B, ESCAPE.");
        assertThat(fails("42601", "select 'open and\n\tspaced").hint()).isEmpty();
    }

    @Test
    void deepNestingIsRefusedAndLongListsAreNot() {
        int many = 20_000;
        for (String deep : List.of(
                "(".repeat(many) + "1",
                "not ".repeat(many) + "true",
                "- ".repeat(many) + "1",
                "1" + " + 1".repeat(many),
                "1" + "::int".repeat(many),
                "abs(".repeat(many),
                "case when ".repeat(many),
                "1" + " is null".repeat(many))) {
            fails("54001", "select " + deep);
        }
        assertThat(rows("select " + "coalesce(".repeat(250) + "g" + ")".repeat(250) + " from generate_series(1, 1) g"))
                .isEqualTo("1");
        assertThat(rows("select " + "(".repeat(100) + "true" + " between false and true)".repeat(100)))
                .isEqualTo("t");
        assertThat(rows("select 1 in (" + "0, ".repeat(many) + "1)" + " or false".repeat(many)))
                .isEqualTo("t");
    }

    @Test
    void whatOutgrowsItsMemoryIsRefused() {
        String endless = " from generate_series(1, 2000000000) g";
        run("set work_mem = '1MB'; create table t (a int)");

        assertThat(fails("53200", "select g" + endless + " order by -g")).hasMessageContaining("work_mem (1MB)");
        fails("53200", "select count(*)" + endless + " group by g");
        fails("53200", "select distinct g" + endless);
        fails("53200", "select count(distinct g)" + endless);
        fails("53200", "select string_agg('x', ',')" + endless);
        fails("53200", "insert into t select g" + endless + " returning a");
        fails("54000", "select repeat('xx', 2000000000)");
        fails("22003", "select 1e999999999");
        assertThat(rows("select g from generate_series(1, 100000) g order by -g limit 2"))
                .isEqualTo("100000\n99999");
    }

    @Test
    void aFailedStatementLeavesNoTrace() {
        run("create table t (id int primary key, n smallint not null); insert into t values (1, 1), (2, 32767)");

        assertThat(fails("23505", "insert into t values (3, 0), (1, 0)").detail())
                .hasValue("Key (id)=(1) already exists.");
        fails("22003", "update t set n = n + 1");
        fails("23502", "update t set n = nullif(n, 32767) + 5");
        fails("42804", "update t set n = true");
        fails("54000", "create table u (k text primary key); insert into u values (repeat('x', 100000))");

        assertThat(rows("select * from t")).isEqualTo("1|1\n2|32767");
        assertThat(connection.tables()).containsExactly("t");
    }

    @Test
    void mangledStatementsFailOnlyAsSql() {
        run("create table t (a int primary key, b text); insert into t values (1, 'x')");
        String[] words = """
                select distinct * , ( ) ( ) a b t . 1 2.5 'x' '1' null $1 from t where group by order by having limit offset
                for update case when then else end in between and or not is like :: int text numeric char timestamp cast as
                + - / || = < => count sum coalesce nullif left pg_typeof pg_ls_waldir generate_series filter default values
                excluded returning on conflict do nothing set primary key E'\\ " ;""".split("\\s");
        List<String> seeds = List.of(
                "select a , count ( * ) from t where a in ( 1 , 2 ) group by a having sum ( a ) > 0 order by 1 limit 2",
                "select case a when 1 then b else 'y' end || cast ( a as text ) , nullif ( a , 1 ) from t for update",
                "insert into t ( a , b ) values ( 1 , default ) on conflict ( a ) do update set b = excluded . b returning *",
                "insert into t select generate_series ( 1 , 2 ) , null on conflict do nothing",
                "update t set b = left ( b , 1 ) where a between 1 and 2 returning a",
                "create table if not exists t ( a numeric ( 3 , 1 ) default 1 not null , primary key ( a ) )");
        Random random = new Random(1);
        Set<String> states = new TreeSet<>();
        for (int i = 0; i < 5000 * Integer.getInteger("miniwal.effort", 1); i++) {
            List<String> sql =
                    new ArrayList<>(List.of(seeds.get(i % seeds.size()).split(" ")));
            for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
                int at = random.nextInt(sql.size());
                sql.set(
                        at,
                        (random.nextBoolean() ? sql.get(at) + " " : "")
                                + (random.nextInt(4) == 0 ? "" : words[random.nextInt(words.length)]));
            }
            try {
                run(String.join(" ", sql));
            } catch (SqlException e) {
                assertThat(e.sqlState()).as("%s: %s", String.join(" ", sql), e).isNotEqualTo("XX000");
                states.add(e.sqlState());
            }
        }
        assertThat(states).contains("0A000", "42601", "42703", "42804", "42883");
    }

    @Test
    void theLongestKeysMayComeInDescendingOrder() {
        run("create table long_keys (k text primary key)");
        run("insert into long_keys select (2000 - g)::text || repeat('x', 1990) from generate_series(1, 600) g");

        assertThat(rows("select count(*) from long_keys")).isEqualTo("600");
    }

    @Test
    void aValueThatNoSettingsFileCouldHoldIsRefused() {
        fails("22023", "alter system set application_name = '\uFFFD'");

        assertThat(directory.resolve("miniwal.auto.conf")).doesNotExist();
    }

    @Test
    void aRowIsLimitedLikeOneValue() {
        String hundredth = "x".repeat((int) (Footprint.MAX_LENGTH / 100 + 1));

        fails("54000", "select $1" + ", $1".repeat(99), hundredth);
    }

    @Test
    void theReadOnlyDefaultLeavesTheRunningTransactionAlone() {
        run("begin; set default_transaction_read_only = on; create table made (n int); commit");

        fails("25006", "begin; set default_transaction_read_only = off; drop table made");
    }
}
