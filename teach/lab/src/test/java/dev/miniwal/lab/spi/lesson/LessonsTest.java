package dev.miniwal.lab.spi.lesson;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The form of the lessons. The testkit's tests play them. */
class LessonsTest {
    private static final String CODE_HEADING = "## In the code";

    private final List<Lesson> lessons = Lessons.all();

    @Test
    void theyAreNumberedWithoutAGapAndTheIndexListsEach() throws IOException {
        String index = Files.readString(ProductCode.ROOT.resolve("docs/lessons.md"));

        assertThat(lessons)
                .extracting(Lesson::number)
                .isEqualTo(IntStream.rangeClosed(1, 15).boxed().toList());
        assertThat(lessons)
                .allSatisfy(lesson -> assertThat(index)
                        .contains("| %d | [%s](../scenarios/%s) |"
                                .formatted(
                                        lesson.number(),
                                        lesson.title(),
                                        lesson.scenario().name())));
    }

    @Test
    void oneIsFoundByItsNumberOrItsName() {
        assertThat(List.of("5", "05", "checkpoints", "05-checkpoints", "05-checkpoints.scenario"))
                .allSatisfy(word ->
                        assertThat(Lessons.find(word).map(Lesson::number)).contains(5));
        assertThat(List.of("0", "16", "50", "check"))
                .allMatch(word -> Lessons.find(word).isEmpty());
        assertThat(Lessons.after(lessons.get(0).scenario()).map(Lesson::number)).contains(2);
        assertThat(Lessons.after(lessons.get(14).scenario())).isEmpty();
    }

    @Test
    void eachAsksForAPredictionAndPointsToCodeThatExists() throws IOException {
        ProductCode code = new ProductCode();
        assertThat(lessons).allSatisfy(lesson -> {
            assertThat(lesson.scenario().lines()).anyMatch(line -> line.startsWith("**Predict.**"));
            String closing = lesson.scenario().closingProse();
            assertThat(closing).contains(CODE_HEADING, "PostgreSQL: `");
            String ours = closing.substring(closing.indexOf(CODE_HEADING)).replaceAll("(?s)PostgreSQL.*?(\n- |$)", "");
            assertThat(ProductCode.NAME.matcher(ours).results()).isNotEmpty().allSatisfy(code::declaring);
        });
    }
}
