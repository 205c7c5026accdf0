package dev.miniwal.benchmarks.internal.server;

import dev.miniwal.benchmarks.internal.trial.Stopwatch;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The whole life of a JVM that ran one class of the tests in {@code benchmarks/suite}. */
record SuiteJvm(double millis, String output) {
    static SuiteJvm run(String testClass, String... options) throws IOException, InterruptedException {
        Path built = Path.of(System.getProperty("miniwal.root", "."), "benchmarks/suite/target/launcher");
        String classPath = built.resolve("classes") + File.pathSeparator + Files.readString(built.resolve("classpath"));
        List<String> java = Programs.command(List.of(Programs.JAVA), (Object[]) options);
        Stopwatch life = Stopwatch.start();
        String output = Programs.run(Programs.command(java, "-cp", classPath, "dev.miniwal.suite.Suite", testClass));
        return new SuiteJvm(life.millis(), output);
    }
}
