package dev.miniwal.cli.internal.lesson;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.testkit.spi.scenario.Report;
import dev.miniwal.testkit.spi.scenario.ScenarioFile;
import dev.miniwal.testkit.spi.stage.Stage;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WalkthroughTest {
    private static final ScenarioFile SCENARIO = ScenarioFile.parse("t", """
            miniwal scenario 1

            # Title
            A **term**, and `code`
            on two lines.

                a> select pg_wal_preallocate('2MB') > 0 as made
                | made
                | ----
                | t

            **Predict.** Second passage.

                a> select pg_switch_wal()
                hold at recycle-before-sync
                a> checkpoint &
                wait until held at recycle-before-sync
                b> select pg_logical_emit_message(false, '', '')
                kill
                recover

            - The end.
            """);

    private final StringWriter out = new StringWriter();
    private final StringWriter prompts = new StringWriter();

    private Walkthrough walk(Reader in) {
        Walkthrough walkthrough = new Walkthrough(in, new PrintWriter(out), new PrintWriter(prompts), false);
        assertThat(walkthrough.show(SCENARIO, Map.of()).problems()).isEmpty();
        return walkthrough;
    }

    @Test
    void itAsksBeforeEachPassagesStepsAndDrawsTheLogAfterThem() {
        assertThat(walk(new StringReader("\n\n")).hasQuit()).isFalse();

        assertThat(prompts.toString().lines()).hasSize(2).last().asString().contains("Guess");
        assertThat(out.toString())
                .containsSubsequence(
                        "Title\n=====\n\nA term, and `code` on two lines.",
                        "files: [1 current] [2-3 ready]",
                        "Second passage.",
                        "|#### on disk ####|... in memory ...|",
                        "files: [2 current] [3 ready] [4 awaiting sync]\n\n    kill",
                        "- The end.");
        assertThat(out.toString().substring(out.toString().indexOf("recover"))).doesNotContain("files:");
    }

    @Test
    void quittingShowsNoAnswer() {
        assertThat(walk(new StringReader("\n Q\n")).hasQuit()).isTrue();

        assertThat(out.toString().strip()).endsWith("Second passage.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "no text\0\nq\n"})
    void anInputThatHasEndedIsNotAskedAgain(String input) {
        walk(new StringReader(input));

        assertThat(prompts.toString().lines()).hasSize(1);
        assertThat(out.toString()).contains("The end.");
    }

    @Test
    void anInputThatIsClosedIsNotAskedAgain() {
        StringReader closed = new StringReader("q\n");
        closed.close();
        walk(closed);

        assertThat(out.toString()).contains("The end.");
    }

    @Test
    void drawingTheLogMovesNeitherTheDiskNorTheClock() {
        assertThat(course(LogPicture::of)).isEqualTo(course(stage -> {}));
    }

    private static List<Long> course(Consumer<Stage> watcher) {
        List<Long> course = new ArrayList<>();
        Report.of(SCENARIO, Map.of(), (verdict, stage) -> {
            watcher.accept(stage);
            course.add(stage.world().disk().operationCount());
            course.add(stage.world().scheduler().nanoTime());
        });
        return course;
    }
}
