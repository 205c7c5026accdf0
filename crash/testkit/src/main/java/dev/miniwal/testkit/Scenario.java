package dev.miniwal.testkit;

import dev.miniwal.testkit.spi.scenario.Report;
import dev.miniwal.testkit.spi.scenario.ScenarioFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * A scenario file: prose, SQL, faults and crashes, with what each step should print. It runs on a simulated disk of its
 * own, and can neither run a command nor touch a real file. Instances are immutable, and may be verified in parallel.
 */
public final class Scenario {
    private final ScenarioFile file;

    private Scenario(ScenarioFile file) {
        this.file = file;
    }

    /**
     * Reads a scenario.
     *
     * @throws IllegalArgumentException naming the line and column, if the file is not a scenario
     */
    public static Scenario read(Path file) throws IOException {
        return new Scenario(ScenarioFile.read(file));
    }

    /**
     * One test for each {@code .scenario} file in or under a directory, for a {@code @TestFactory} to return.
     *
     * @throws IllegalArgumentException if there is none, since a factory with no tests would pass
     */
    public static List<DynamicTest> testsIn(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            List<DynamicTest> tests = files.filter(file -> file.toString().endsWith(".scenario"))
                    .sorted()
                    .map(file -> DynamicTest.dynamicTest(
                            directory.relativize(file).toString(),
                            file.toUri(),
                            () -> read(file).verify()))
                    .toList();
            if (tests.isEmpty()) {
                throw new IllegalArgumentException("there is no .scenario file in " + directory);
            }
            return tests;
        }
    }

    /**
     * Plays the scenario on the calling thread.
     *
     * @throws AssertionError with the line and a diff for each step that did not go as expected
     */
    public void verify() {
        Report report = Report.of(file);
        if (!report.passed()) {
            throw new AssertionError(String.join("\n", report.problems()));
        }
    }
}
