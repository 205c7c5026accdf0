package dev.miniwal.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.database.internal.syntax.StatementShape;
import dev.miniwal.database.sql.SqlException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A statement whose shape has come before must do just what it does the first time. */
class PlanCacheTest extends WithDatabase {
    private static final List<Integer> NUMBERS = List.of(1, 2, 0, -1, 3, 40_000, -999_999_999, 2);

    @BeforeEach
    void fill() {
        run("create table t (id int primary key, small smallint, big bigint, word varchar(3))");
        run("insert into t select n, 4 - n, n * 10, 'w' || n from generate_series(1, 3) n");
    }

    @Test
    void numbersBecomeParametersWhereTheyAreValues() {
        assertThat(StatementShape.of(" update t set a = a + -5, b = '= 1' where id = 7 and c = 1.5; "))
                .isEqualTo(new StatementShape(
                        "update t set a = a + $1, b = '= 1' where id = $2 and c = 1.5",
                        List.of(-5L, 7L),
                        "update t set a = a + -5, b = '= 1' where id = 7 and c = 1.5"));
        assertThat(StatementShape.of("select 1; select 2")).isNull();
        assertThat(StatementShape.of("select $1 where a = 1")).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select * from t where id = #",
                "select * from t where big > # order by 2",
                "select small + # from t group by small + # order by 1",
                "select distinct small + # from t order by small + #",
                "select 2147483647 + # from t where false",
                "select 9223372036854775807 + # from t where false",
                "select id + 2147483647 + # from t",
                "select * from t where id = # and /* é😀 */ missing",
                "select * from t where id = #::text",
                "select * from t where word = #",
                "select * from t where id = # - 1",
                "select count(*) from t where id = (select max(id) from t where small < #)",
                "update t set small = # where false",
                "update t set big = big + # where id = # returning *",
                "update t set word = # returning word",
                "insert into t values (#, #, #, #) returning *",
                "insert into t values (#) on conflict (id) do update set big = # returning *",
                "insert into t select id + 10, small from t order by id / 9, # returning id",
                "insert into t (id, word) values (9, 'abcd'::varchar(#)) returning word",
                "delete from t where id = # returning id"
            })
    void aKeptPlanGivesTheSameRowsAndErrors(String pattern) {
        List<String> kept = new ArrayList<>();
        List<String> fresh = new ArrayList<>();
        for (int number : NUMBERS) {
            String statement = pattern.replace("#", Integer.toString(number));
            kept.add(outcome(statement));
            fresh.add(outcome(statement + " -- " + fresh.size()));
        }
        assertThat(kept).isEqualTo(fresh);
    }

    private String outcome(String statement) {
        run("begin");
        try {
            return text(statement);
        } catch (SqlException e) {
            return e.sqlState() + " " + e.getMessage() + " at " + e.position();
        } finally {
            run("rollback");
        }
    }

    private String text(String statement) {
        return connection.prepareScript(statement).get(0).query().toString();
    }

    private String third(String statement) {
        return IntStream.range(0, 3).mapToObj(time -> text(statement)).toList().get(2);
    }

    @Test
    void aKeptPlanFollowsDefinitionsAndTheSearchPath() {
        String query = "select * from t where id = 1";
        assertThat(third(query)).contains("w1");
        run("alter table t add column extra int default 77");
        assertThat(text(query)).contains("77");
        run("create schema other; create table other.t as select 1 id, 88 extra");
        assertThat(third(query)).contains("77");
        run("set search_path = other");
        assertThat(text(query)).contains("88");
    }

    @Test
    void aLiteralThatDependsOnTheSessionIsReadEachTime() {
        String query = "select '01/02/2020'::date";
        String monthFirst = third(query);
        run("set datestyle = 'iso, dmy'");
        assertThat(text(query)).isNotEqualTo(monthFirst);
    }

    @Test
    void aVolatileCallThatIsSortedByRunsOnce() {
        run("create sequence s");
        assertThat(third("select -nextval('s') + 1 from t order by -nextval('s') + 1"))
                .isEqualTo("[-8, -7, -6]");
    }

    @Test
    void aRepeatedStatementCanStillUseAPartialIndex() {
        run("create unique index on t (big) where small = 1");
        assertThat(third("insert into t values (9, 1, 30) on conflict (big) where small = 1 do nothing returning id"))
                .isEqualTo("[]");
    }
}
