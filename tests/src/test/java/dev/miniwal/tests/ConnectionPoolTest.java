package dev.miniwal.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.miniwal.database.Database;
import dev.miniwal.server.Server;
import dev.miniwal.simdisk.SimDisk;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** pgjdbc behind HikariCP, on a simulated disk. */
@Timeout(120)
class ConnectionPoolTest {
    private static final int BATCH = 600;

    private final SimDisk disk = SimDisk.create(1);
    private Database database = open();
    private final Server server = Server.start(database);
    private final HikariDataSource pool = pool(server.jdbcUrl());

    private Database open() {
        return Database.builder(disk.root().resolve("data")).segmentMegabytes(1).open();
    }

    private static HikariDataSource pool(String url) {
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(url);
        config.setMaximumPoolSize(2);
        config.setAutoCommit(false);
        config.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
        return new HikariDataSource(config);
    }

    @BeforeEach
    void createTable() throws SQLException {
        try (Connection connection = pool.getConnection()) {
            connection.createStatement().execute("create table orders (id bigserial primary key, amount int not null)");
            connection.commit();
        }
    }

    @AfterEach
    void close() {
        pool.close();
        server.close();
        database.close();
    }

    @Test
    void aBatchReturnsItsGeneratedKeys() throws SQLException {
        try (Connection connection = pool.getConnection()) {
            assertThat(insertBatch(connection))
                    .isEqualTo(LongStream.rangeClosed(1, BATCH).boxed().toList());
            connection.commit();

            PreparedStatement select = connection.prepareStatement("select amount from orders where id = ?");
            for (int id = 1; id <= 10; id++) {
                select.setLong(1, id);
                assertThat(numbers(select.executeQuery())).containsExactly(id - 1L);
            }
        }
    }

    @Test
    void whatIsNotCommittedIsRolledBack() throws SQLException {
        try (Connection connection = pool.getConnection()) {
            insertBatch(connection);
            Statement batch = connection.createStatement();
            batch.addBatch("insert into orders (amount) values (null)");
            assertThatThrownBy(batch::executeBatch)
                    .isInstanceOf(BatchUpdateException.class)
                    .hasFieldOrPropertyWithValue("SQLState", "23502");
            connection.rollback();
            insertBatch(connection);
        }
        assertThat(count()).isZero();
    }

    @Test
    void thePoolCarriesOnAfterAPowerCut() throws SQLException {
        for (int cut = 1; cut <= 3 * Miniwal.EFFORT; cut++) {
            try (Connection connection = workingConnection()) {
                insertBatch(connection);
                connection.commit();
                insertBatch(connection);

                database.abandon();
                disk.cutPower();
                database = open();
                server.serve(database);

                assertThatThrownBy(connection::commit).hasFieldOrPropertyWithValue("SQLState", "08006");
            }
            assertThat(count()).isEqualTo(cut * BATCH);
        }
    }

    /** The pool does not test a connection that was in use a moment ago, so each may fail once. */
    private Connection workingConnection() throws SQLException {
        for (int broken = 0; ; broken++) {
            Connection connection = pool.getConnection();
            try {
                connection.createStatement().execute("select 1");
                return connection;
            } catch (SQLException e) {
                connection.close();
                assertThat(e.getSQLState()).isEqualTo("08006");
                assertThat(broken).isLessThan(pool.getMaximumPoolSize());
            }
        }
    }

    private long count() throws SQLException {
        try (Connection connection = workingConnection()) {
            return numbers(connection.createStatement().executeQuery("select count(*) from orders"))
                    .get(0);
        }
    }

    private static List<Long> insertBatch(Connection connection) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement(
                "insert into orders (amount) values (?)", Statement.RETURN_GENERATED_KEYS)) {
            for (int amount = 0; amount < BATCH; amount++) {
                insert.setInt(1, amount);
                insert.addBatch();
            }
            assertThat(insert.executeBatch()).hasSize(BATCH).containsOnly(1);
            return numbers(insert.getGeneratedKeys());
        }
    }

    private static List<Long> numbers(ResultSet rows) throws SQLException {
        List<Long> numbers = new ArrayList<>();
        while (rows.next()) {
            numbers.add(rows.getLong(1));
        }
        return numbers;
    }
}
