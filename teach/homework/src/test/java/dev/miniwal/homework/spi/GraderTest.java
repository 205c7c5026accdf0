package dev.miniwal.homework.spi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The reference solution passes stage by stage, and the mistakes that students make do not. */
class GraderTest {
    private static final Path HOME = Path.of(System.getProperty("miniwal.root"), "teach/homework");
    private static final int EFFORT = Integer.getInteger("miniwal.effort", 1);

    @TempDir
    Path sources;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7})
    void eachSolutionPassesItsStageAndNotTheNext(int stage) throws Exception {
        solution(stage);
        try (Submission submission = new Submission(sources)) {
            assertPasses(submission, stage);
            assertThat(submission.gradeHere(Assignment.ALL.get(stage), 1).passed())
                    .isFalse();
        }
    }

    @Test
    void theLastSolutionPassesEveryStage() throws Exception {
        solution(8);
        try (Submission submission = new Submission(sources)) {
            for (int stage = 1; stage <= 8; stage++) {
                assertPasses(submission, stage);
            }
        }
    }

    private static void assertPasses(Submission submission, int stage) throws Exception {
        for (int seed = 1; seed <= EFFORT; seed++) {
            Grade grade = submission.gradeHere(Assignment.ALL.get(stage - 1), seed);
            assertThat(grade.passed())
                    .as("%s, seed %d: %s", grade.stage(), seed, grade.story())
                    .isTrue();
        }
    }

    @Test
    void theUntouchedHandoutFailsEveryStage(@TempDir Path handout) throws Exception {
        Handout.write(handout, Files.createFile(sources.resolve("miniwal.jar")));
        try (Submission submission = new Submission(handout.resolve(Handout.SOURCES))) {
            for (Assignment stage : Assignment.ALL) {
                Grade grade = submission.gradeHere(stage, 1);
                assertThat(grade.passed()).isFalse();
                assertThat(grade.story()).contains("MyStore.java:", stage.page());
                assertThat(handout.resolve(stage.page())).content().contains("# " + stage, "## Questions", "<details>");
            }
        }
    }

    static Stream<Arguments> mistakes() throws IOException {
        return Stream.of(Files.readString(HOME.resolve("src/test/resources/mistakes.txt"))
                        .split("\n\n"))
                .skip(1)
                .map(text -> text.lines().toList())
                .map(lines -> Arguments.of(
                        lines.get(0),
                        lines.get(1),
                        lines.get(2).substring(2),
                        lines.get(3).substring(1),
                        lines.get(4).substring(2)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("mistakes")
    void aMistakeFailsItsStageAndIsToldWhy(String title, String file, String right, String wrong, String story)
            throws Exception {
        int stage = title.charAt(0) - '0';
        solution(stage);
        edit(file, right, wrong);
        try (Submission submission = new Submission(sources)) {
            for (int seed = 1; seed <= EFFORT; seed++) {
                Grade grade = submission.gradeHere(Assignment.ALL.get(stage - 1), seed);
                assertThat(grade.passed()).as("%s, seed %d", title, seed).isFalse();
                assertThat(grade.story()).as(title).containsPattern("(?s)" + story);
            }
        }
    }

    @Test
    void aHangOrAnExitFailsItsStageAlone() throws Exception {
        solution(6);
        edit("MyStore.java", "long redoPoint = log.end();", "long redoPoint = 0; System.exit(3);");
        edit("MyStore.java", "pages.write(log);", "new java.util.concurrent.Semaphore(0).acquireUninterruptibly();");
        try (Submission submission = new Submission(sources)) {
            assertThat(submission.grade(Assignment.ALL.get(5), 1).story()).contains("status 3");
            assertThat(submission.grade(Assignment.ALL.get(0), 1).passed()).isTrue();
            System.setProperty("miniwal.patience", "1");
            assertThat(submission.gradeHere(Assignment.ALL.get(4), 1).story())
                    .contains("has not returned", "MyStore.writePages (MyStore.java:");
        } finally {
            System.clearProperty("miniwal.patience");
        }
    }

    @Test
    void sourcesThatDoNotCompileScoreNothingAndSayWhy() throws Exception {
        Files.writeString(sources.resolve("MyStore.java"), "class {");
        try (Submission submission = new Submission(sources)) {
            new Score(List.of(submission.grade(Assignment.ALL.get(0), 7)), 7).write(sources.resolve("results.json"));
        }
        assertThat(sources.resolve("results.json"))
                .content()
                .contains("\"score\" : 0", "\"max_score\" : 10", "\"status\" : \"failed\"", "MyStore.java:1", "seed 7");
    }

    /** A stage's folder holds only the files that the stage changes. */
    private void solution(int stage) throws IOException {
        for (int earlier = 1; earlier <= stage; earlier++) {
            try (Stream<Path> files = Files.list(HOME.resolve("solution/" + earlier))) {
                for (Path file : files.toList()) {
                    Files.copy(file, sources.resolve(file.getFileName()), StandardCopyOption.REPLACE_EXISTING);
                }
            }
        }
    }

    private void edit(String file, String right, String wrong) throws IOException {
        String text = Files.readString(sources.resolve(file));
        assertThat(text).contains(right);
        Files.writeString(sources.resolve(file), text.replace(right, wrong));
    }
}
