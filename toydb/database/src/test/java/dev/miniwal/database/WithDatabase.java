package dev.miniwal.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.miniwal.database.sql.Connection;
import dev.miniwal.database.sql.Row;
import dev.miniwal.database.sql.SqlException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A fresh database for each test, and the words that tests talk to it in. */
abstract class WithDatabase {
    @TempDir
    Path directory;

    Database database;
    Connection connection;

    @BeforeEach
    void open() {
        database = Database.builder(directory)
                .segmentMegabytes(1)
                .set("fsync", "off")
                .set("wal_preallocate", "off")
                .open();
        connection = database.connect();
    }

    @AfterEach
    void close() {
        database.close();
    }

    long run(String sql, Object... parameters) {
        return connection.execute(sql, parameters);
    }

    /** The rows as {@code psql -At} prints them. */
    String rows(String sql, Object... parameters) {
        return connection.query(sql, parameters).stream().map(Row::toString).collect(Collectors.joining("\n"));
    }

    SqlException fails(String sqlState, String sql, Object... parameters) {
        return fails(sqlState, () -> run(sql, parameters));
    }

    static SqlException fails(String sqlState, Runnable action) {
        SqlException error = assertThrows(SqlException.class, action::run);
        assertThat(error.sqlState()).as(error.getMessage()).isEqualTo(sqlState);
        return error;
    }
}
