package dev.miniwal.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.testkit.spi.scenario.Report;
import dev.miniwal.testkit.spi.scenario.ScenarioFile;
import dev.miniwal.wal.Safeguard;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ScenarioFilesTest {
    private static final Path ROOT = Path.of(System.getProperty("miniwal.root"));

    @TestFactory
    List<DynamicTest> everyScenarioOfTheRepositoryPasses() throws IOException {
        return Scenario.testsIn(ROOT.resolve("scenarios"));
    }

    @TestFactory
    List<DynamicTest> everyStoryOfPostgresqlsRecoverySuiteEndsAsItDoesThere() throws IOException {
        return Scenario.testsIn(ROOT.resolve("scenarios/postgresql"));
    }

    /** These are the files of the first release. Never edit them: every later one must play them as they are. */
    @TestFactory
    List<DynamicTest> everyReleasedScenarioPasses() throws IOException {
        return Scenario.testsIn(ROOT.resolve("crash/testkit/src/test/resources/released-scenarios"));
    }

    /** The scenario passes with the safeguard off. It shows what that prevents only if it goes otherwise with it on. */
    @ParameterizedTest
    @EnumSource
    void everySafeguardHasAScenarioThatShowsWhatItPrevents(Safeguard safeguard) throws IOException {
        String off = "set disable_safeguards = " + safeguard;
        List<String> mended = new ArrayList<>();
        try (Stream<Path> files = Files.list(ROOT.resolve("scenarios"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String text = Files.readString(file);
                if (text.contains(off)) {
                    mended.add(text.replace(off, "set disable_safeguards = ''"));
                }
            }
        }
        assertThat(mended)
                .anySatisfy(text -> assertThat(
                                Report.of(ScenarioFile.parse("mended", text)).verdicts())
                        .filteredOn(verdict -> !verdict.passed())
                        .isNotEmpty()
                        .allSatisfy(verdict ->
                                assertThat(verdict.outcome().surprise()).isEmpty()));
    }

    @Test
    void theExamplesOfTheReferencePagePass() throws IOException {
        String page = Files.readString(ROOT.resolve("docs/scenarios.md"));
        assertThat(Pattern.compile("(?s)```scenario\n(.*?)```").matcher(page).results())
                .isNotEmpty()
                .allSatisfy(example -> assertThat(Report.of(ScenarioFile.parse("example", example.group(1)))
                                .problems())
                        .isEmpty());
    }

    @Test
    void aFailingScenarioFailsItsTest(@TempDir Path directory) throws IOException {
        assertThatThrownBy(() -> Scenario.testsIn(directory)).hasMessageContaining("no .scenario file");
        Files.writeString(directory.resolve("a.scenario"), "miniwal scenario 1\n a> select 1\n | 2\n");
        assertThatThrownBy(Scenario.testsIn(directory).get(0).getExecutable()::execute)
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("a.scenario:2: a> select 1");
    }
}
