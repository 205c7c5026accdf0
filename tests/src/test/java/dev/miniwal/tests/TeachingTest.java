package dev.miniwal.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** What a teacher runs. */
class TeachingTest {
    @TempDir
    Path scratch;

    @Test
    void aWorksheetHasTheQuestionsAndNoAnswers() {
        assertThat(Miniwal.run("run", "--worksheet", "6").success())
                .contains(
                        "# Torn pages",
                        "**1.** She now adds",
                        "**3.** Every commit",
                        "    show losses",
                        "Your prediction")
                .doesNotContain("The first is far larger", "checksum is wrong", "10400", "<!--", "In the code");
    }

    @Test
    void resultsComeAsLinesOfJson() throws IOException {
        Path wrong = Files.writeString(
                scratch.resolve("wrong.scenario"), "miniwal scenario 1\n\n    alice> checkpoint\n    | VACUUM\n");
        Program.Outcome outcome = Miniwal.run("run", "--json", "1", wrong, scratch.resolve("missing"));
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.out().lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("\"passed\":true,\"problems\":[]"),
                        line -> assertThat(line)
                                .contains(
                                        "\"line\":3",
                                        "\"passed\":false,\"expected\":[\"VACUUM\"],\"output\":[\"CHECKPOINT\"]"),
                        line -> assertThat(line).contains("missing\",\"passed\":false"));
    }

    @Test
    void theHandoutOverwritesNothingAndHasNoSolution() throws IOException {
        Path handout = scratch.resolve("my homework");
        Miniwal.jar("homework", handout).run().success();
        assertThat(Miniwal.jar("homework", handout).run().refusal()).contains("is not empty");
        assertThat(handout.resolve("src/main/java/kv").toFile().list()).containsExactly("MyStore.java");
        try (java.util.zip.ZipFile jar =
                new java.util.zip.ZipFile(handout.resolve("lib/miniwal.jar").toFile())) {
            assertThat(jar.stream()).noneMatch(entry -> entry.getName().matches("kv/.*|.*\\bsolution.*"));
        }
        assertThat(Miniwal.run("grade", scratch).refusal()).contains("src/main/java");
    }

    @Test
    @EnabledIfEnvironmentVariable(named = "CI", matches = "true")
    void mavenShowsTheStagesPassed() throws IOException {
        Path handout = scratch.resolve("my homework");
        Miniwal.jar("homework", handout).run().success();
        solve(handout, 2);
        Program.Outcome outcome =
                Program.of("mvn", "-B", "-q", "test").in(handout).run();
        assertThat(outcome.out())
                .contains("passed  Stage 2", "FAILED  Stage 3", "2 of 8 stages passed", "beyond the limits");
        assertThat(handout.resolve("target/results.json")).content().contains("\"score\" : 20");
    }

    static void solve(Path project, int stages) throws IOException {
        Path sources = Files.createDirectories(project.resolve("src/main/java/kv"));
        for (int stage = 1; stage <= stages; stage++) {
            try (Stream<Path> files = Files.list(Miniwal.ROOT.resolve("teach/homework/solution/" + stage))) {
                for (Path file : files.toList()) {
                    Files.copy(file, sources.resolve(file.getFileName()), StandardCopyOption.REPLACE_EXISTING);
                }
            }
        }
    }
}
