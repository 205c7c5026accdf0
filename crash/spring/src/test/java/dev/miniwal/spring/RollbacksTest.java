package dev.miniwal.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.testkit.junit.Machine;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;
import org.springframework.jdbc.core.JdbcTemplate;

/** A test that rolls back leaves its database to the next, which must not be able to tell. */
@DataJpaTest(showSql = false)
@AutoConfigureMiniwal
class RollbacksTest {
    private static final Set<Long> TRANSACTIONS = new HashSet<>();
    private static final Set<Long> BLOCKS = new HashSet<>();
    private static final Set<Connection> LEAKED = new HashSet<>();

    @Autowired
    JdbcTemplate jdbc;

    @Autowired
    DataSource pool;

    @BeforeAll
    static void forAllTests(@Autowired JdbcTemplate jdbc) {
        jdbc.execute("""
                create table item (id serial primary key);
                insert into item default values;
                create sequence restarted; alter sequence restarted restart with 100;
                create sequence falling increment -1; create sequence striding increment 10""");
    }

    private long number(String sql) {
        return jdbc.queryForObject(sql, Long.class);
    }

    /** A new fork would give out the same transaction id again. */
    @RepeatedTest(3)
    void theDatabaseIsNotStartedAgain() {
        jdbc.update("insert into item default values");

        assertThat(TRANSACTIONS.add(number("select txid_current()"))).isTrue();
    }

    @RepeatedTest(3)
    void sequencesGoBack() {
        assertThat(number("insert into item default values returning id")).isEqualTo(2);
        assertThat(number("select nextval('restarted')")).isEqualTo(100);
        assertThat(number("select nextval('falling')")).isEqualTo(-1);
        assertThat(number("select nextval('striding')")).isOne();
    }

    @RepeatedTest(3)
    void aSessionHasNoLastValue() {
        jdbc.execute("savepoint asking");
        assertThatThrownBy(() -> number("select lastval()")).hasMessageContaining("not yet defined");
        jdbc.execute("rollback to asking");

        jdbc.update("insert into item default values");
    }

    /** Hibernate may hold any block that was ever taken. */
    @RepeatedTest(4)
    void aSequenceOfBlocksNeverGoesBack(RepetitionInfo repetition) {
        if (repetition.getCurrentRepetition() % 2 == 0) {
            number("select setval('note_seq', 1, false)");
        } else {
            assertThat(BLOCKS.add(number("select nextval('note_seq')"))).isTrue();
        }
    }

    @RepeatedTest(2)
    void aCommitOnAnotherConnectionIsForgotten() throws SQLException {
        try (Connection other = pool.getConnection()) {
            assertThat(other.createStatement().executeUpdate("insert into item values (7)"))
                    .isOne();
        }
    }

    /** The connection is never given back, so it keeps the row's lock. */
    @RepeatedTest(2)
    void aTransactionThatIsLeftOpenEnds() throws SQLException {
        Connection leaked = pool.getConnection();
        leaked.setAutoCommit(false);

        assertThat(leaked.createStatement()
                        .executeQuery("select id from item for update nowait")
                        .next())
                .isTrue();
        LEAKED.add(leaked);
    }

    @RepeatedTest(2)
    void aSessionsLockIsReleased() {
        assertThat(jdbc.queryForObject("select pg_advisory_unlock(1)", Boolean.class))
                .isFalse();
        jdbc.execute("select pg_advisory_lock(1)");
    }

    @RepeatedTest(2)
    void aNamedStatementIsForgotten() {
        jdbc.execute("prepare once as select 1");

        assertThat(number("execute once")).isOne();
    }

    @RepeatedTest(2)
    void aMachineStartsFromTheSameRows(Machine machine) {
        assertThat(machine.database()
                        .connect()
                        .query("select nextval('item_id_seq')")
                        .get(0)
                        .getLong(0))
                .isEqualTo(2);
    }

    @AfterAll
    static void giveBack() throws SQLException {
        for (Connection leaked : LEAKED) {
            leaked.close();
        }
    }

    /** Its constructor runs between two tests. */
    @Nested
    class BetweenTests {
        BetweenTests() {
            jdbc.update("insert into item default values");
        }

        @RepeatedTest(3)
        void whatIsWrittenThereDoesNotAddUp() {
            assertThat(number("select count(*) from item")).isEqualTo(2);
        }
    }
}
