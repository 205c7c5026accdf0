package dev.miniwal.lab.spi.lesson;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.testkit.spi.scenario.Entry;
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
                .isEqualTo(IntStream.rangeClosed(1, 20).boxed().toList());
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
        assertThat(List.of("0", "50", "check"))
                .allMatch(word -> Lessons.find(word).isEmpty());
        assertThat(Lessons.after(lessons.get(0).scenario()).map(Lesson::number)).contains(2);
        assertThat(Lessons.after(lessons.get(lessons.size() - 1).scenario())).isEmpty();
    }

    /** The lab's forecast would answer a question about the very next crash, and would have for some steps. */
    @Test
    void noQuestionAboutACrashIsAnsweredBeforeItIsAsked() {
        for (Lesson lesson : lessons) {
            List<Entry> entries = lesson.scenario().entries();
            List<Cue> cues = Cue.allOf(lesson.scenario());
            for (int place = 1; place < entries.size(); place++) {
                Entry entry = entries.get(place);
                if (entry.prose().contains("**Predict.**")
                        && entry.step().toString().matches("kill|cut power,.*|recover|.* as synced")) {
                    assertThat(cues.subList(place - 1, place + 1))
                            .as("lesson %d, step %d", lesson.number(), place)
                            .noneMatch(cue -> cue.hidden().isEmpty());
                    assertThat(cues.get(place + 1).hidden()).doesNotContain("fates", "after-cut");
                }
            }
        }
    }

    @Test
    void everyCommentIsACueThatThePageKnows() {
        assertThat(lessons)
                .flatMap(lesson -> lesson.scenario().lines())
                .filteredOn(line -> line.contains("<!--"))
                .isNotEmpty()
                .allMatch(line -> line.matches(
                        "<!-- (hide: (fates|after-cut|trace)|tab: (Disk trace|Commits|Records|Latency|Pages)) -->"));
        assertThat(Cue.strip("One.\n\n<!-- tab: Latency -->\n\nTwo.\n\n<!-- hide: fates -->"))
                .isEqualTo("One.\n\nTwo.");
    }

    @Test
    void lessonNineEndsOnItsThreeLatencies() {
        assertThat(Cue.allOf(lessons.get(8).scenario()))
                .last()
                .extracting(Cue::tab)
                .isEqualTo("Latency");
    }

    @Test
    void theShortPathLeadsOn() {
        assertThat(Lessons.afterOnShortPath(lessons.get(0).scenario()).map(Lesson::number))
                .contains(4);
        assertThat(Lessons.afterOnShortPath(lessons.get(1).scenario())).isEmpty();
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
