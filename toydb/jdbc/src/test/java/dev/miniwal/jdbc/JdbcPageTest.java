package dev.miniwal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

/** Runs the example of docs/jdbc.md. */
class JdbcPageTest {
    private static final Path ROOT = Path.of(System.getProperty("miniwal.root"));

    @Test
    void theExampleRuns() throws IOException, SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:miniwal:mem:shop");
                Statement statement = connection.createStatement()) {
            statement.execute("create table items (id serial primary key, name text)");
            assertThat(statement.executeUpdate("insert into items (name) values ('ink')"))
                    .isOne();
        }
        assertThat(Driver.drop("shop")).isTrue();

        String page = Files.readString(ROOT.resolve("docs/jdbc.md"));
        assertThat(ROOT.resolve("toydb/jdbc/src/test/java/dev/miniwal/jdbc/JdbcPageTest.java"))
                .content()
                .containsIgnoringWhitespaces(page.split("```(java)?\\R", -1)[1]);
    }
}
