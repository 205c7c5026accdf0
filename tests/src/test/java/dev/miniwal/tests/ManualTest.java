package dev.miniwal.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.miniwal.testkit.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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

    /** The other is run by the engine's tests. */
    @Test
    void theReadmesCrashTestIsTheOneThatItsPageRuns() throws IOException {
        assertThat(blocks(read("README.md"), "java"))
                .hasSize(2)
                .startsWith(blocks(read("docs/testing.md"), "java").get(0));
    }

    @Test
    void theReadmesFindingFailsInItsWords(@TempDir Path directory) throws IOException {
        String[] finding = blocks(read("README.md"), "text").get(0).split("\n\n");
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
