package dev.miniwal.homework.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.homework.Store;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

/**
 * A student's sources, compiled and graded with nothing else of the student's: no pom, test or jar. Each stage runs in a
 * JVM of its own, so that one which hangs, exits or fills the heap fails alone.
 */
public final class Submission implements Closeable {
    private static final String STORE = "kv.MyStore";
    private static final String CLASS_PATH = System.getProperty("java.class.path");
    private static final Duration LONGEST_STAGE = Duration.ofMinutes(2);

    private final Path classes;
    private final Optional<String> errors;

    /** Compiles every Java file in a tree. */
    public Submission(Path sources) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        if (compiler == null) {
            throw new IOException("grading needs a JDK, and this Java has no compiler");
        }
        List<String> arguments = new ArrayList<>(List.of("-g", "-proc:none", "-encoding", "UTF-8", "-cp", CLASS_PATH));
        try (Stream<Path> files = Files.walk(sources)) {
            files.filter(Files::isRegularFile)
                    .map(file -> file.toAbsolutePath().toString())
                    .filter(name -> name.endsWith(".java"))
                    .forEach(arguments::add);
        }
        classes = Files.createTempDirectory("miniwal-grade");
        arguments.addAll(List.of("-d", classes.toString()));
        ByteArrayOutputStream messages = new ByteArrayOutputStream();
        boolean compiled = compiler.run(null, messages, messages, arguments.toArray(String[]::new)) == 0;
        errors = compiled
                ? Optional.empty()
                : Optional.of(messages.toString(Charset.defaultCharset()).strip());
    }

    public Grade grade(Assignment stage, long seed) throws IOException, InterruptedException {
        if (errors.isPresent()) {
            return new Grade(stage, false, "The sources do not compile.\n" + errors.get());
        }
        Path result = classes.resolve("stage-" + stage.number());
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process process = new ProcessBuilder(
                        java,
                        "-Xmx512m",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-cp",
                        CLASS_PATH,
                        Submission.class.getName(),
                        classes.toString(),
                        Integer.toString(stage.number()),
                        Long.toString(seed),
                        result.toString())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            if (!process.waitFor(LONGEST_STAGE.toSeconds(), TimeUnit.SECONDS)) {
                return stage.failed("The stage had not ended after " + LONGEST_STAGE.toSeconds() + " s.");
            }
        } finally {
            process.destroyForcibly().waitFor();
        }
        if (Files.notExists(result)) {
            return stage.failed("The JVM ended with status " + process.exitValue()
                    + " before the stage did. Does the store call System.exit?");
        }
        String[] lines = Files.readString(result).split("\n", 2);
        return new Grade(stage, Boolean.parseBoolean(lines[0]), lines[1]);
    }

    /** Grades one stage. The arguments are the directory of classes, the stage, the seed, and a file for the result. */
    public static void main(String[] args) throws IOException, InterruptedException {
        Grade grade =
                gradeHere(Path.of(args[0]), Assignment.ALL.get(Integer.parseInt(args[1]) - 1), Long.parseLong(args[2]));
        Files.write(Path.of(args[3]), (grade.passed() + "\n" + grade.story()).getBytes(UTF_8));
        Runtime.getRuntime().halt(0); // The store may have left threads behind.
    }

    /** Grades in this JVM. */
    Grade gradeHere(Assignment stage, long seed) throws IOException, InterruptedException {
        return errors.isPresent() ? grade(stage, seed) : gradeHere(classes, stage, seed);
    }

    private static Grade gradeHere(Path classes, Assignment stage, long seed) throws IOException, InterruptedException {
        // A loader asks its parent first, so a student's class cannot stand in for one of the grader's.
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {classes.toUri().toURL()}, Store.class.getClassLoader())) {
            return stage.grade(loader.loadClass(STORE).asSubclass(Store.class), seed);
        } catch (ClassNotFoundException | ClassCastException e) {
            return stage.failed("There is no class " + STORE + " that implements " + Store.class.getName() + ".");
        }
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> files = Files.walk(classes)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
