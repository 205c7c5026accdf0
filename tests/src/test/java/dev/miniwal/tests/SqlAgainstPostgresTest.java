package dev.miniwal.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.database.Database;
import dev.miniwal.database.internal.syntax.Script;
import dev.miniwal.database.spi.WireStatement;
import dev.miniwal.database.sql.Connection;
import dev.miniwal.database.sql.Result;
import dev.miniwal.database.sql.Row;
import dev.miniwal.database.sql.SqlException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.jdbc.PgResultSet;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Every statement must give the same column names, types and rows here as on PostgreSQL 18, or the same SQLSTATE. */
class SqlAgainstPostgresTest {
    private static final int SEEDS = 4 * Integer.getInteger("miniwal.effort", 1);
    private static final int SCRIPTS_PER_SEED = 1000;

    private static final int FIRST_USER_OID = 16384;

    private static Postgres.Server server;

    private final List<String> differences = new ArrayList<>();
    private final Map<String, Integer> outcomes = new TreeMap<>();
    private java.sql.Connection theirs;
    private Database database;
    private Connection ours;

    @BeforeAll
    static void startPostgres() {
        server = Postgres.release(18).start("jit = off");
    }

    @AfterAll
    static void stopPostgres() {
        if (server != null) {
            server.close();
        }
    }

    @BeforeEach
    void connect(@TempDir Path directory) throws SQLException {
        theirs = server.connect();
        database = Database.builder(directory).set("fsync", "off").open();
        ours = database.connect();
        compare("set time zone 'UTC'");
    }

    @AfterEach
    void disconnect() throws SQLException {
        theirs.close();
        database.close();
    }

    @Test
    void cornerCases() throws IOException {
        try (InputStream script = getClass().getResourceAsStream("corner-cases.sql")) {
            compareAll(new String(script.readAllBytes(), UTF_8));
        }
        assertThat(differences).isEmpty();
        assertThat(outcomes).hasSizeGreaterThan(35);
    }

    @Test
    void whatApplicationsUse() throws IOException {
        try (InputStream script = getClass().getResourceAsStream("applications.sql")) {
            compareAll(new String(script.readAllBytes(), UTF_8));
        }
        assertThat(differences).isEmpty();
    }

    @Test
    void generatedStatements() {
        for (int seed = 0; seed < SEEDS; seed++) {
            RandomSql random = new RandomSql(seed);
            random.setUp().forEach(this::compare);
            IntStream.range(0, SCRIPTS_PER_SEED).forEach(i -> compareAll(random.script()));
            random.tearDown().forEach(this::compare);
        }
        // Once the tables differ everything does, so the first few say the most.
        assertThat(differences.stream().limit(20)).isEmpty();
        assertThat(outcomes)
                .containsKeys("22001", "22003", "22012", "22P02", "23502", "23505", "25P02", "42804", "42883");
        assertThat(outcomes.get("rows")).isGreaterThan(SEEDS * SCRIPTS_PER_SEED / 4);
        assertThat(outcomes.get("changed")).isGreaterThan(SEEDS * SCRIPTS_PER_SEED / 20);
    }

    @Test
    void generatedSchemas() {
        for (int seed = 0; seed < 3 * SEEDS && differences.size() < 20; seed++) {
            RandomSchema random = new RandomSchema(seed);
            random.setUp().forEach(this::compareAll);
            IntStream.range(0, seed % 4 * 30).forEach(i -> compareAll(random.insert()));
            IntStream.range(0, 250).forEach(i -> compareAll(random.script()));
            assertThat(onMiniwal("select * from miniwal_check()").kind()).isEqualTo("nothing");
            compareAll(random.tearDown());
        }
        assertThat(differences.stream().limit(20)).isEmpty();
        assertThat(outcomes).containsKeys("23502", "23503", "23505", "23514", "42P07");
        int statements = outcomes.values().stream().mapToInt(Integer::intValue).sum();
        System.out.println(statements + " statements agree: " + outcomes);
        assertThat(outcomes.get("rows")).isGreaterThan(statements / 5);
    }

    private void compareAll(String script) {
        Script.split(script).forEach(piece -> compare(piece.sql()));
    }

    private void compare(String sql) {
        Outcome expected = onPostgres(sql).orderedOnlyIf(sql.contains("order by"));
        Outcome actual = onMiniwal(sql).orderedOnlyIf(sql.contains("order by"));
        outcomes.merge(expected.kind(), 1, Integer::sum);
        // PostgreSQL tries many formats on text that is no timestamp, and its complaint depends on how far it got.
        boolean noTimestamp =
                actual.sqlState().equals("22007") && expected.sqlState().matches("2200[89]");
        if (!actual.equals(expected) && !noTimestamp) {
            differences.add("\n" + sql + "\n  PostgreSQL: " + expected + "\n  miniwal:    " + actual);
        }
    }

    /** The oid of a type that SQL made is not the same in two databases. */
    private static String heading(String name, int typeOid) {
        return name + ":" + Math.min(typeOid, FIRST_USER_OID);
    }

    private Outcome onMiniwal(String sql) {
        WireStatement statement;
        try (Result result =
                (statement = (WireStatement) ours.prepareScript(sql).get(0)).open()) {
            List<String> rows = new ArrayList<>();
            for (Row row : result) {
                rows.add(IntStream.range(0, row.columns().size())
                        .mapToObj(row::getString)
                        .toList()
                        .toString());
            }
            List<String> columns = statement.fields().stream()
                    .map(field -> heading(field.name(), field.typeOid()))
                    .toList();
            return new Outcome("", columns, rows, result.count());
        } catch (SqlException e) {
            return Outcome.failure(e.sqlState(), e.table(), e.column(), e.constraint());
        }
    }

    private Outcome onPostgres(String sql) {
        try (Statement statement = theirs.createStatement()) {
            statement.setEscapeProcessing(false);
            if (!statement.execute(sql)) {
                return new Outcome("", List.of(), List.of(), statement.getUpdateCount());
            }
            ResultSet result = statement.getResultSet();
            List<String> columns = new ArrayList<>();
            for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                columns.add(heading(result.getMetaData().getColumnLabel(i), ((PgResultSet) result).getColumnOID(i)));
            }
            List<String> rows = new ArrayList<>();
            while (result.next()) {
                List<String> values = new ArrayList<>();
                while (values.size() < columns.size()) {
                    values.add(result.getString(values.size() + 1));
                }
                rows.add(values.toString());
            }
            return new Outcome("", columns, rows, rows.size());
        } catch (SQLException e) {
            ServerErrorMessage error = ((PSQLException) e).getServerErrorMessage();
            return Outcome.failure(
                    e.getSQLState(),
                    Optional.ofNullable(error.getTable()),
                    Optional.ofNullable(error.getColumn()),
                    Optional.ofNullable(error.getConstraint()));
        }
    }

    private record Outcome(String sqlState, List<String> columns, List<String> rows, long count) {
        static Outcome failure(
                String sqlState, Optional<String> table, Optional<String> column, Optional<String> constraint) {
            List<String> fields = Stream.of(table, column, constraint)
                    .map(field -> field.orElse("-"))
                    .toList();
            return new Outcome(sqlState, fields, List.of(), 0);
        }

        Outcome orderedOnlyIf(boolean ordered) {
            return ordered
                    ? this
                    : new Outcome(sqlState, columns, rows.stream().sorted().toList(), count);
        }

        String kind() {
            return !sqlState.isEmpty() ? sqlState : !rows.isEmpty() ? "rows" : count > 0 ? "changed" : "nothing";
        }

        @Override
        public String toString() {
            return sqlState.isEmpty() ? count + " " + columns + " " + rows : sqlState + " " + columns;
        }
    }
}
