package dev.miniwal.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.miniwal.jdbc.Driver;
import dev.miniwal.testkit.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManualTest {
    private static String read(String page) throws IOException {
        return Files.readString(Miniwal.ROOT.resolve(page));
    }

    private static List<String> blocks(String text, String language) {
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(text)
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    @Test
    void theStoryOfASegmentIsTrue(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(
                directory.resolve("story.scenario"),
                blocks(read("docs/segments.md"), "scenario").get(0));

        Scenario.read(file).verify();
    }

    @Test
    void theReadmesDatabaseNeedsOnlyAUrl() throws IOException, SQLException {
        try (Connection db = DriverManager.getConnection("jdbc:miniwal:mem:orders")) {
            Statement sql = db.createStatement();
            sql.execute("create table orders (id serial primary key, item text not null)");
            ResultSet row = sql.executeQuery("insert into orders (item) values ('ink') returning id");
            assertThat(row.next()).isTrue();
            assertThat(row.getInt("id")).isEqualTo(1);
        }
        Driver.drop("orders");

        assertThat(read("tests/src/test/java/dev/miniwal/tests/ManualTest.java"))
                .containsIgnoringWhitespaces(blocks(read("README.md"), "java").get(0));
    }

    /** The README's last example is run by the engine's tests. */
    @Test
    void theReadmesCrashTestIsTheOneThatItsPageRuns() throws IOException {
        assertThat(blocks(read("README.md"), "java"))
                .hasSize(3)
                .contains(blocks(read("docs/testing.md"), "java").get(0));
    }

    @Test
    void theLossWithoutTheFrontierReadsAsItsPageSays(@TempDir Path directory) throws IOException {
        String[] finding = blocks(read("docs/segments.md"), "text").get(1).split("\n\n");
        Path file = Files.writeString(directory.resolve("found.scenario"), "miniwal scenario 1\n\n" + finding[0]);

        // Operation and line numbers move with the code.
        UnaryOperator<String> steady = text -> text.replaceAll("#\\d+|java:\\d+", "");
        assertThat(steady.apply(catchThrowable(Scenario.read(file)::verify).getMessage()))
                .containsIgnoringWhitespaces(steady.apply(finding[1]));
    }

    @Test
    void theSpringPageShowsTheExample() throws IOException {
        assertThat(read("examples/spring-outbox/src/test/java/example/ShopTest.java"))
                .endsWith(blocks(read("docs/spring.md"), "java").get(0));
    }
}
