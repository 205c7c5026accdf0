package dev.miniwal.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.database.sql.Connection;
import dev.miniwal.database.sql.SqlException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Read committed, as two connections see it. */
@Timeout(60)
class ConcurrencyTest extends WithDatabase {
    private Connection other;

    @BeforeEach
    void createTable() {
        run("create table t (id int primary key, n int); insert into t values (1, 10), (2, 20)");
        other = database.connect();
    }

    @Test
    void eachStatementSeesWhatWasCommittedBeforeIt() {
        other.execute("begin; update t set n = 11 where id = 1");
        run("begin");
        assertThat(rows("select sum(n) from t")).isEqualTo("30");
        other.execute("commit");
        assertThat(rows("select sum(n) from t")).isEqualTo("31");
    }

    @Test
    void aWaitingUpdateWorksOnTheNewestVersion() {
        run("begin; update t set n = n + 1, id = 5 where id = 1");
        CompletableFuture<String> update = blocked("update t set n = n * 2 where n < 15 returning *");
        run("commit");
        assertThat(update.join()).isEqualTo("[5|22]");
    }

    @Test
    void aWaitingLockPassesOverARowThatNoLongerMatches() {
        run("begin; update t set n = 0 where id = 2");
        CompletableFuture<String> query = blocked("select * from t where n > 0 order by n desc limit 1 for update");
        run("commit");
        assertThat(query.join()).isEqualTo("[1|10]");
    }

    @Test
    void aLimitLocksOnlyWhatItReturns() {
        run("begin; select * from t order by n desc limit 1 for update");
        assertThat(other.execute("delete from t where id = 1")).isEqualTo(1);
        CompletableFuture<String> delete = blocked("delete from t returning id");
        run("rollback");
        assertThat(delete.join()).isEqualTo("[2]");
    }

    @Test
    void anUpsertWaitsForAnUncommittedKey() {
        run("begin; insert into t values (3, 30)");
        CompletableFuture<String> upsert =
                blocked("insert into t values (3, 1) on conflict (id) do update set n = t.n + excluded.n returning n");
        run("commit");
        assertThat(upsert.join()).isEqualTo("[31]");
    }

    @Test
    void aQueryThatWaitedForARewriteSeesItsRows() {
        run("create table u (a int); insert into u values (2), (1)");
        run("begin; alter table u add primary key (a)");
        CompletableFuture<String> query = blocked("select * from u");
        run("commit");
        assertThat(query.join()).isEqualTo("[1, 2]");
    }

    @Test
    void aDeadlockFailsOneSideAndFreesItsLocksAtOnce() {
        run("begin; delete from t where id = 1");
        other.execute("begin; delete from t where id = 2");
        CompletableFuture<String> delete = blocked("delete from t where id = 1 returning id");
        fails("40P01", "delete from t where id = 2");
        assertThat(delete.join()).isEqualTo("[1]");
    }

    @Test
    void aCancelEndsAWaitOrASleep() {
        run("begin; delete from t");
        for (String sql : List.of("delete from t", "drop table t", "select pg_sleep(1000)")) {
            CompletableFuture<String> waiting = blocked(sql);
            other.cancel();
            assertThat(waiting.join()).isEqualTo("57014");
        }
    }

    @Test
    void closingTheDatabaseEndsAWait() {
        run("begin; delete from t");
        CompletableFuture<String> waiting = blocked("delete from t");
        database.close();
        assertThat(waiting.join()).isEqualTo("57P01");
    }

    /** Starts a statement on the other connection, and returns once it waits. It gives its rows or its SQLSTATE. */
    private CompletableFuture<String> blocked(String sql) {
        CompletableFuture<String> outcome = new CompletableFuture<>();
        Thread thread = new Thread(() -> {
            try {
                outcome.complete(other.query(sql).toString());
            } catch (SqlException e) {
                outcome.complete(e.sqlState());
            }
        });
        thread.start();
        while (thread.getState() != Thread.State.WAITING && thread.getState() != Thread.State.TIMED_WAITING) {
            assertThat(outcome).as("%s should wait", sql).isNotDone();
            Thread.onSpinWait();
        }
        return outcome;
    }
}
