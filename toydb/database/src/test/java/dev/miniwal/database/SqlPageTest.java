package dev.miniwal.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.database.internal.function.Overloads;
import dev.miniwal.database.internal.function.SqlSettings;
import dev.miniwal.database.internal.session.Builtins;
import dev.miniwal.database.sql.Connection;
import dev.miniwal.database.sql.Row;
import dev.miniwal.engine.settings.Setting;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds docs/sql.md to the code. */
class SqlPageTest {
    private static final Path ROOT = Path.of(System.getProperty("miniwal.root"));

    private final String page = read("docs/sql.md");

    @Test
    void theExampleRuns(@TempDir Path directory) {
        StringWriter printed = new StringWriter();
        example(directory, new PrintWriter(printed));

        assertThat(printed.toString()).isEqualToNormalizingNewlines(block("text"));
        assertThat(read("toydb/database/src/test/java/dev/miniwal/database/SqlPageTest.java"))
                .containsIgnoringWhitespaces(block("java"));
    }

    private static void example(Path directory, PrintWriter out) {
        try (Database database = Database.open(directory);
                Connection connection = database.connect()) {
            connection.execute(
                    "create table accounts (id serial primary key, owner text not null, balance numeric(9,2))");
            try (Connection.Transaction transaction = connection.begin()) {
                connection.execute(
                        "insert into accounts (owner, balance) values ($1, $2), ($3, 0)", "north", 100, "south");
                connection.execute("update accounts set balance = balance + 0.5 where id = $1", 2);
                transaction.commit();
            }
            for (Row row : connection.query("select owner, balance from accounts order by id")) {
                out.println(row.getString("owner") + " has " + row.get("balance", BigDecimal.class));
            }
        }
    }

    @Test
    void listsEveryFunctionAndNoOther() {
        assertThat(Stream.of("Functions", "Functions of the log", "Functions of the catalogs")
                        .flatMap(this::namesInTable))
                .containsExactlyInAnyOrderElementsOf(Builtins.FUNCTIONS.names().stream()
                        .filter(name -> !Overloads.isOperator(name))
                        .toList());
    }

    @Test
    void listsEveryViewAndNoOther() {
        assertThat(Stream.of("Views", "Catalogs").flatMap(this::namesInTable))
                .containsExactlyInAnyOrderElementsOf(Builtins.VIEWS.names());
    }

    @Test
    void namesEverySettingThatCanChange() {
        assertThat(namesInTable("Settings"))
                .containsAll(SqlSettings.ALL.stream()
                        .filter(setting -> setting.context() != Setting.Context.READ_ONLY)
                        .map(Setting::name)
                        .toList());
    }

    private Stream<String> namesInTable(String heading) {
        return page.substring(page.indexOf("## " + heading + "\n"))
                .lines()
                .dropWhile(line -> !line.startsWith("|"))
                .takeWhile(line -> line.startsWith("|"))
                .flatMap(line ->
                        Pattern.compile("`([a-z_0-9.]+)[`(]").matcher(line).results())
                .map(name -> name.group(1));
    }

    private String block(String language) {
        int start = page.indexOf('\n', page.indexOf("```" + language)) + 1;
        return page.substring(start, page.indexOf("```", start));
    }

    private static String read(String file) {
        try {
            return Files.readString(ROOT.resolve(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void everyCatalogCanBeRead(@TempDir Path directory) {
        try (Database database = Database.open(directory);
                Connection connection = database.connect()) {
            connection.execute("create table t (id serial primary key, up int references t check (up > 0))");
            assertThat(namesInTable("Catalogs"))
                    .isNotEmpty()
                    .allSatisfy(name -> connection.query("select * from " + name));
        }
    }
}
