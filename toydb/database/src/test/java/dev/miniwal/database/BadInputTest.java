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
        WITH RECURSIVE: with recursive r as (select 1 union all select 1 from r) select * from r
within WITH: select * from (with gone as (delete from t returning a) select * from gone) inside
GROUPING SETS: select a from t group by grouping sets ((a), ())
ROLLUP: select a from t group by rollup (a)
window frame: select sum(a) over (order by a rows between 1 preceding and current row) from t
WITHIN GROUP: select percentile_cont(0.5) within group (order by a) from t
WITH TIES: select a from t order by a fetch first 1 row with ties
more than one dimension: select '{{1},{2}}'::int[]
more than one dimension: select array[[1]]
MERGE: merge into t using t u on true when matched then delete
DECLARE: declare c cursor for select 1
SIMILAR TO: select 'a' similar to 'b'
collation: select 'a' collate "en_US"
substr(bytea, integer): select substr('a'::bytea, 1)
bit string: select x'ff'
ctid: select ctid from t
hstore: create extension hstore
type inet: create table u (a inet)
type timetz: create table u (a time with time zone)
type tsvector: create table u (a tsvector)
function to_tsvector: select to_tsvector('a')
NaN: select 'NaN'::numeric
infinity: select 'infinity'::timestamp
CREATE TRIGGER: create trigger g after insert on t execute function f()
CREATE FUNCTION: create or replace function f() returns int language sql as 'select 1'
DO: do $$ begin end $$
CREATE MATERIALIZED VIEW: create materialized view v as select 1
CREATE DOMAIN: create domain d as int
AS ENUM: create type pair as (a int, b int)
PARTITION: create table u (a int) partition by range (a)
INHERITS: create table u (b int) inherits (t)
generated column: create table u (a int, b int generated always as (a + 1) stored)
deferrable key: create table u (a int unique deferrable)
EXCLUDE: create table u (a int, exclude using gist (a with =))
gin: create index on t using gin (a)
autovacuum_enabled: create table u (a int) with (autovacuum_enabled = off)
OWNER: alter table t owner to somebody
GRANT: grant select on t to public
two-phase commit: prepare transaction 'x'
writing to a view: create view v as select * from t; insert into v values (1)
BINARY: copy t from stdin (format binary)
this option of EXPLAIN: explain (format json) select 1
pg_largeobject: select * from pg_catalog.pg_largeobject
""".lines()
                .map(line -> line.strip().split(": ", 2))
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
