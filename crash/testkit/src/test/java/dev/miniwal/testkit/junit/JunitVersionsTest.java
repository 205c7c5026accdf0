package dev.miniwal.testkit.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JunitVersionsTest {
    @ParameterizedTest
    @ValueSource(strings = {"5.10", "6"})
    void theKitRunsOn(String version, @TempDir Path scratch) throws Exception {
        Path junit = Path.of("target", "junit", version + ".jar");
        assumeTrue(Files.exists(junit) || System.getenv("CI") != null, "Maven copies " + junit + " there");
        String classPath = Stream.concat(
                        Stream.of(junit.toString()),
                        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                                .filter(entry ->
                                        !Path.of(entry).getFileName().toString().startsWith("junit-")))
                .collect(Collectors.joining(File.pathSeparator));
        Path output = scratch.resolve("output");

        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        classPath,
                        "org.junit.platform.console.ConsoleLauncher",
                        "execute",
                        "--select-class=" + NotesTest.class.getName(),
                        "--select-class=" + MachineTest.Inner.class.getName(),
                        "--select-class=" + CarelessSave.class.getName(),
                        "--config=junit.jupiter.conditions.deactivate=org.junit.*DisabledCondition")
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(child.waitFor(2, TimeUnit.MINUTES)).isTrue();
        } finally {
            child.destroyForcibly();
        }

        assertThat(Files.readString(output))
                .contains(
                        "NotesTest#addNotes passed",
                        "inheritsTheTemplate",
                        "isOldOrNew failed when the power was cut",
                        " 1 tests failed",
                        " 0 containers failed")
                .doesNotContain("NoSuchMethodError", "WARNING");
    }
}
