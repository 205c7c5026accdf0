package dev.miniwal.cli.internal.homework;

import dev.miniwal.cli.internal.Refusal;
import dev.miniwal.cli.internal.Subcommand;
import dev.miniwal.homework.spi.Assignment;
import dev.miniwal.homework.spi.Grade;
import dev.miniwal.homework.spi.Handout;
import dev.miniwal.homework.spi.Score;
import dev.miniwal.homework.spi.Submission;
import dev.miniwal.wal.DiskException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "grade",
        header = "Grade a student's homework.",
        description =
                "It compiles DIR/src/main/java and uses nothing else there. The student's code runs with your rights, so grade strangers' work in a container.",
        sortOptions = false)
public final class GradeCommand extends Subcommand {
    @Parameters(paramLabel = "DIR", description = "The student's project.")
    Path directory = Path.of("");

    @Option(names = "--stage", paramLabel = "N", split = ",", description = "The stages to grade. Default: all.")
    List<Integer> stages = List.of();

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "Picks the workloads and the crashes. Default: a fresh one.")
    long seed = new SplittableRandom().nextInt(1_000_000_000);

    @Option(names = "--out", paramLabel = "FILE", description = "Write the score there, as Gradescope's results.json.")
    @Nullable
    Path results;

    @Override
    public Integer call() throws InterruptedException {
        if (stages.stream().anyMatch(stage -> stage < 1 || stage > Assignment.ALL.size())) {
            throw wrongUsage("the stages are 1 to " + Assignment.ALL.size());
        }
        Path sources = directory.resolve(Handout.SOURCES);
        if (!Files.isDirectory(sources)) {
            throw new Refusal("there is no directory \"" + sources + "\"; name the project that has the pom.xml");
        }
        Score score = new Score(grade(sources), seed);
        out().println(score.summary());
        if (results != null) {
            try {
                score.write(results);
            } catch (IOException e) {
                throw new DiskException("write", results, e);
            }
        }
        return score.passed() == score.grades().size() ? DONE : FAILED;
    }

    private List<Grade> grade(Path sources) throws InterruptedException {
        List<Grade> grades = new ArrayList<>();
        try (Submission submission = new Submission(sources)) {
            for (Assignment stage : Assignment.ALL) {
                if (stages.isEmpty() || stages.contains(stage.number())) {
                    Grade grade = submission.grade(stage, seed);
                    grades.add(grade);
                    out().println(grade.headline());
                    out().println(grade.story().indent(8));
                    out().flush();
                }
            }
        } catch (IOException e) {
            throw new DiskException("grade", sources, e);
        }
        return grades;
    }
}
