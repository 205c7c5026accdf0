package dev.miniwal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.database.Database;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DriverTest {
    private static final String POSTGRES =
            "jdbc:postgresql://localhost/miniwal?socketFactory=dev.miniwal.jdbc.Sockets&socketFactoryArg=";

    private static String run(String url, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url, "sa", "anything");
                Statement statement = connection.createStatement()) {
            return statement.execute(sql) && statement.getResultSet().next()
                    ? statement.getResultSet().getString(1)
                    : "";
        }
    }

    @Test
    void aNameKeepsItsDataUnderBothSpellingsUntilItIsDropped() throws SQLException {
        run("jdbc:miniwal:mem:kept", "create table t as select 'here' as word");

        assertThat(run(POSTGRES + "mem:kept", "table t")).isEqualTo("here");
        assertThatThrownBy(() -> run("jdbc:miniwal:mem:other", "table t")).hasMessageContaining("does not exist");
        assertThat(Driver.drop("kept")).isTrue();
        assertThatThrownBy(() -> run("jdbc:miniwal:mem:kept", "table t")).hasMessageContaining("does not exist");
    }

    @Test
    void aDirectoryIsSharedAndThenFreedWithItsLastConnection(@TempDir Path parent) throws SQLException {
        Path directory = parent.resolve("100% + more");
        try (Connection first = DriverManager.getConnection("jdbc:miniwal:file:" + directory)) {
            first.createStatement().execute("create table t as select 7 as n");
            assertThat(run("jdbc:miniwal:file:" + directory + "/.", "table t")).isEqualTo("7");
        }
        try (Database database = Database.open(directory)) {
            assertThat(database.connect().tables()).containsExactly("t");
            assertThatThrownBy(() -> run("jdbc:miniwal:file:" + directory, "table t"))
                    .isInstanceOf(SQLException.class)
                    .hasMessageContaining("100% + more");
        }
        assertThat(run("jdbc:miniwal:file:" + directory, "table t")).isEqualTo("7");
    }

    @Test
    void settingsGoToTheDatabaseOrToTheDriver() throws SQLException {
        String url = "jdbc:miniwal:mem:set?synchronous_commit=off&ApplicationName=a%26b";

        assertThat(run(url, "select current_setting('synchronous_commit') || current_setting('application_name')"))
                .isEqualTo("offa&b");
        assertThat(run(POSTGRES + "mem:set2;work_mem=1MB", "show work_mem")).isEqualTo("1MB");
        assertThatThrownBy(() -> run("jdbc:miniwal:mem:set?work_mem=2MB", ""))
                .hasMessageContaining("open already, and not with work_mem=2MB");
    }

    @ParameterizedTest
    @CsvSource({
        "jdbc:miniwal:memory:x, jdbc:miniwal:memory:x",
        "jdbc:miniwal:mem:, mem:NAME",
        "jdbc:miniwal:mem:bad?fsync, \"fsync\" has no value",
        "jdbc:miniwal:mem:bad?work_mem=5%, value of work_mem",
        "jdbc:miniwal:mem:bad?work_mem=lots, lots",
        "jdbc:miniwal:mem:bad;DB_CLOSE_DELAY=-1, DB_CLOSE_DELAY",
        POSTGRES + "mem:bad;work_men=1MB, work_men",
        POSTGRES + "bad, mem:NAME"
    })
    void aBadUrlIsNamedAndOpensNothing(String url, String words) {
        assertThatThrownBy(() -> run(url, "select 1"))
                .isInstanceOf(SQLException.class)
                .hasMessageContaining(words);
        assertThat(Driver.drop("bad")).isFalse();
    }

    @Test
    void largeValuesTimeoutsAndInterruptsGoAsOverTcp() throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:miniwal:mem:pipe");
                PreparedStatement echo = connection.prepareStatement("select ?::text");
                Statement slow = connection.createStatement()) {
            String large = "0123456789".repeat(900_000);
            echo.setString(1, large);
            Thread.currentThread().interrupt();
            ResultSet rows = echo.executeQuery();
            assertThat(Thread.interrupted()).isTrue();
            assertThat(rows.next() && rows.getString(1).equals(large)).isTrue();

            slow.setQueryTimeout(1);
            assertThatThrownBy(() -> slow.execute("select pg_sleep(60)"))
                    .hasFieldOrPropertyWithValue("SQLState", "57014");
            connection.setNetworkTimeout(Runnable::run, 20);
            assertThatThrownBy(() -> slow.execute("select pg_sleep(60)"))
                    .hasFieldOrPropertyWithValue("SQLState", "08006");
        }
    }

    @Test
    void noThreadKeepsTheJvmFromEnding() throws SQLException {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        try (Connection connection = DriverManager.getConnection("jdbc:miniwal:mem:threads")) {
            assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> !before.contains(thread))
                    .isNotEmpty()
                    .allMatch(Thread::isDaemon);
        }
    }

    @Test
    void aRefusalIsLoggedWithItsStatement() {
        List<String> logged = new CopyOnWriteArrayList<>();
        java.util.logging.Logger log =
                java.util.logging.Logger.getLogger("dev.miniwal.server.internal.query.RefusalLog");
        log.setFilter(record -> !logged.add(record.getMessage()));

        assertThatThrownBy(() -> run("jdbc:miniwal:mem:refused", "create domain\nd as int"))
                .hasFieldOrPropertyWithValue("SQLState", "0A000");

        log.setFilter(null);
        assertThat(logged).singleElement().asString().endsWith(": create domain d as int");
    }
}
