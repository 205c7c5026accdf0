package dev.miniwal.testkit.junit.gallery;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.miniwal.testkit.junit.CrashTest;
import dev.miniwal.testkit.junit.JdbcUrl;
import dev.miniwal.testkit.junit.Simulated;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;

/** Two statements are two commits. The service keeps its pool in a field, and the check uses that. */
@Disabled("run by GalleryTest")
@Simulated(sql = "create table accounts (id int, balance int); insert into accounts values (1, 100), (2, 0)")
class SplitTransfer {
    private final HikariDataSource pool = new HikariDataSource();

    @BeforeEach
    void start(@JdbcUrl String url) {
        pool.setJdbcUrl(url);
        pool.setMaximumPoolSize(2);
    }

    @AfterEach
    void stop() {
        pool.close();
    }

    @CrashTest(check = "noMoneyIsLost")
    void buggy() throws SQLException {
        try (Connection connection = pool.getConnection()) {
            transfer(connection);
        }
    }

    @CrashTest(check = "noMoneyIsLost")
    void mended() throws SQLException {
        try (Connection connection = pool.getConnection()) {
            connection.setAutoCommit(false);
            transfer(connection);
            connection.commit();
        }
    }

    private static void transfer(Connection connection) throws SQLException {
        Sql.run(connection, "update accounts set balance = balance - 10 where id = 1");
        Sql.run(connection, "update accounts set balance = balance + 10 where id = 2");
    }

    void noMoneyIsLost() throws SQLException {
        assertThat(Sql.numbers(pool, "select sum(balance) from accounts")).containsExactly(100);
    }
}
