package dev.miniwal.testkit.junit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Holds the manual's examples to tests that run. */
class TestingPageTest {
    private static final Path ROOT = Path.of(System.getProperty("miniwal.root"));

    @Test
    void everyExampleIsPartOfATest() throws IOException {
        String sources = source("NotesTest")
                + source("MachineTest")
                + source("CarelessSave")
                + source("gallery/Outbox")
                + source("StandbyTest");

        assertThat(blocks("java"))
                .hasSize(5)
                .allSatisfy(example -> assertThat(sources).containsIgnoringWhitespaces(example));
    }

    @Test
    void theFailureReadsAsThePageSays() throws IOException {
        assertThat(Launch.of(CarelessSave.class).failure().getMessage() + "\n")
                .isEqualTo(blocks("text").get(0));
    }

    private static String source(String name) throws IOException {
        return Files.readString(
                ROOT.resolve("crash/testkit/src/test/java/dev/miniwal/testkit/junit/" + name + ".java"));
    }

    private static List<String> blocks(String language) throws IOException {
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(Files.readString(ROOT.resolve("docs/testing.md")))
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
