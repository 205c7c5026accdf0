package dev.miniwal.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;

class JdbcTest extends WithServer {
    /** The driver changes to a named statement at the fifth run, and to binary results at the sixth. */
    private static final int PAST_THE_THRESHOLD = 7;

    private Connection connection;
    private Statement statement;

    @BeforeEach
    void connect() throws SQLException {
        connection = server.dataSource().getConnection();
        statement = connection.createStatement();
    }

    @AfterEach
    void disconnect() throws SQLException {
        connection.close();
    }

    private void assertComesBack(Object value) throws SQLException {
        try (PreparedStatement echo = connection.prepareStatement("select ?")) {
            for (int run = 0; run < PAST_THE_THRESHOLD; run++) {
                echo.setObject(1, value);
                ResultSet row = echo.executeQuery();
                assertThat(row.next()).isTrue();
                assertThat(value instanceof Temporal ? row.getObject(1, value.getClass()) : row.getObject(1))
                        .isEqualTo(value);
            }
        }
    }

    @Test
    void everyTypeComesBackInTextAndInBinary() throws SQLException {
        for (Object value : List.of(
                true,
                -7,
                Long.MIN_VALUE,
                -0.1,
                Double.NaN,
                "naïve 😀",
                new byte[] {0, -1, 92},
                new UUID(-1, 2),
                LocalDateTime.parse("1600-02-29T23:59:59.999999"),
                OffsetDateTime.parse("2526-12-25T01:02:03.000004Z"))) {
            assertComesBack(value);
        }
    }

    @Test
    void datesArraysAndJsonComeBackInTextAndInBinary() throws SQLException {
        assertComesBack(LocalDate.parse("1600-02-29"));
        assertComesBack(LocalTime.parse("23:59:59.999999"));
        try (PreparedStatement echo = connection.prepareStatement("select ?, ?, ?::jsonb, ?::interval")) {
            for (int run = 0; run < PAST_THE_THRESHOLD; run++) {
                echo.setObject(1, new int[] {1, -2});
                echo.setObject(2, new String[] {"a,\"b", null});
                echo.setString(3, "{\"a\":[1]}");
                echo.setString(4, "36 hours");
                ResultSet row = echo.executeQuery();
                row.next();
                assertThat((Object[]) row.getArray(1).getArray()).containsExactly(1, -2);
                assertThat((Object[]) row.getArray(2).getArray()).containsExactly("a,\"b", null);
                assertThat(row.getString(3) + row.getString(4)).isEqualTo("{\"a\": [1]}36:00:00");
            }
        }
    }

    @Test
    void aFloatWorksInTheSimpleProtocol() throws SQLException {
        String url = server.jdbcUrl() + (server.jdbcUrl().contains("?") ? "&" : "?") + "preferQueryMode=simple";
        try (Connection simple = DriverManager.getConnection(url);
                PreparedStatement echo = simple.prepareStatement("select ?")) {
            echo.setFloat(1, 0.1f);
            ResultSet row = echo.executeQuery();
            row.next();
            assertThat(row.getObject(1)).isEqualTo(0.1f);
        }
    }

    @Test
    void csvGoesInAndOut() throws SQLException, IOException {
        statement.execute("create table t (id int primary key, note text)");
        String csv = "id,note\n1,\"a,\"\"b\"\"\nc\"\n2,\n3,\"\"\n";
        CopyManager copier = connection.unwrap(PGConnection.class).getCopyAPI();
        copier.copyIn("copy t from stdin (format csv, header)", new StringReader(csv));
        StringWriter out = new StringWriter();
        copier.copyOut("copy t to stdout with csv header", out);
        assertThat(out).hasToString(csv);
    }

    @Test
    void aNumericKeepsItsDigitsAndItsScale() throws SQLException {
        Random random = new Random(1);
        for (String edge : List.of("0", "0.000", "10000", "-0.00001", "9999.9999", "100000000.10")) {
            assertComesBack(new BigDecimal(edge));
        }
        for (int i = 0; i < 50; i++) {
            assertComesBack(BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(30)));
        }
    }

    @Test
    void aFloatIsARealAndAnUnknownTypeIsRefused() throws SQLException {
        PreparedStatement echo = connection.prepareStatement("select ?");
        echo.setFloat(1, 1.5f);
        ResultSet row = echo.executeQuery();
        row.next();
        assertThat(row.getObject(1)).isEqualTo(1.5f);

        echo.setObject(1, LocalTime.NOON.atOffset(ZoneOffset.UTC));
        assertThatThrownBy(echo::executeQuery).hasMessageContaining("no type with OID 1266");
    }

    @Test
    void theDriverCanLookUpTheTypesThatItDoesNotKnow() throws SQLException {
        ResultSet row = statement.executeQuery("select '1/A'::pg_lsn, pg_sleep(0)");
        row.next();

        assertThat(row.getObject(1)).hasToString("1/A");
        assertThat(row.getMetaData().getColumnTypeName(1)).isEqualTo("pg_lsn");
        assertThat(row.getMetaData().getColumnTypeName(2)).isEqualTo("void");
    }

    @Test
    void theCatalogsShowWhatTheTransactionSees() throws SQLException {
        statement.execute("begin; create table undone (a int)");
        assertThat(connection
                        .getMetaData()
                        .getTables(null, null, "undone", null)
                        .next())
                .isTrue();
        statement.execute("rollback");
        assertThat(connection
                        .getMetaData()
                        .getTables(null, null, "undone", null)
                        .next())
                .isFalse();
    }

    @Test
    void theOnlyRoleIsTheUsersOwn() throws SQLException {
        statement.execute("set role 'miniwal'; set role to none; reset role");
        assertThatThrownBy(() -> statement.execute("set role other")).hasFieldOrPropertyWithValue("SQLState", "22023");
    }

    @Test
    void aNamedStatementFollowsItsTable() throws SQLException {
        statement.execute("create table t (a int)");
        PreparedStatement select = connection.prepareStatement("select * from t");
        for (int run = 0; run < PAST_THE_THRESHOLD; run++) {
            select.executeQuery();
        }
        statement.execute("drop table t; create table t (a text, b text)");

        assertThat(select.executeQuery().getMetaData().getColumnCount()).isEqualTo(2);
    }

    @Test
    void aFetchSizeReadsOnlyWhatIsAskedFor() throws SQLException {
        connection.setAutoCommit(false);
        statement.setFetchSize(10);
        ResultSet rows = statement.executeQuery("select * from generate_series(1, 1000000000000)");
        for (long expected = 1; expected <= 25; expected++) {
            assertThat(rows.next()).isTrue();
            assertThat(rows.getLong(1)).isEqualTo(expected);
        }
    }

    @Test
    void aQueryTimeoutCancelsAWaitForALock() throws SQLException {
        statement.execute("create table t (n int); insert into t values (1)");
        client().query("begin; update t set n = 2");
        statement.setQueryTimeout(1);

        assertThatThrownBy(() -> statement.execute("update t set n = 3"))
                .hasFieldOrPropertyWithValue("SQLState", "57014");
        assertThat(connection.isValid(0)).isTrue();
    }

    @Test
    void theOlderSettersWork() throws SQLException {
        Timestamp noon = Timestamp.valueOf("2026-07-01 12:00:00.5");
        statement.execute("create table t (a timestamp, b timestamptz, c smallint, d varchar(9), e bigint)");
        PreparedStatement insert = connection.prepareStatement("insert into t values (?, ?, ?, ?, ?) returning *");
        for (int run = 0; run < PAST_THE_THRESHOLD; run++) {
            insert.setTimestamp(1, noon);
            insert.setTimestamp(2, noon);
            insert.setShort(3, (short) -3);
            insert.setNull(4, Types.VARCHAR);
            insert.setInt(5, 5);
            ResultSet row = insert.executeQuery();
            row.next();

            assertThat(Arrays.asList(
                            row.getTimestamp(1),
                            row.getTimestamp(2),
                            row.getShort(3),
                            row.getString(4),
                            row.getLong(5)))
                    .isEqualTo(Arrays.asList(noon, noon, (short) -3, null, 5L));
        }
    }

    @Test
    void theCopyApiWorksBothWays() throws SQLException, IOException {
        statement.execute("create table t (a int, b text)");
        StringWriter out = new StringWriter();

        connection.unwrap(PGConnection.class).getCopyAPI().copyIn("copy t from stdin", new StringReader("1\tone\n"));
        connection.unwrap(PGConnection.class).getCopyAPI().copyOut("copy t to stdout", out);

        assertThat(out).hasToString("1\tone\n");
    }
}
