package dev.miniwal.tests;

import dev.miniwal.cli.Main;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;

/** The {@code miniwal} command, in the three ways that tests run it. */
public final class Miniwal {
    public static final Path ROOT = Path.of(System.getProperty("miniwal.root"));
    public static final int EFFORT = Integer.getInteger("miniwal.effort", 1);

    private static boolean built;

    private Miniwal() {}

    /** In this JVM, which saves the second that a new one costs. The engine's own log is not captured. */
    public static Program.Outcome run(Object... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        String[] words = Arrays.stream(args).map(Object::toString).toArray(String[]::new);
        int status = Main.run(new PrintWriter(out), new PrintWriter(err), words);
        return new Program.Outcome(status, out.toString(), err.toString());
    }

    /** Makes a data directory with 1 MB segments. */
    public static Path init(Path directory) {
        run("init", "-D", directory, "--wal-segsize", 1).success();
        return directory;
    }

    /** Runs statements that must succeed, each as its own {@code -c}, and returns their bare rows. */
    public static String sql(Path directory, String... statements) {
        Object[] args = Stream.concat(
                        Stream.of("sql", "-Atq", "-D", directory),
                        Arrays.stream(statements).map(statement -> "--command=" + statement))
                .toArray();
        return run(args).success().strip();
    }

    /** Through {@code ./miniwal}, as a newcomer does. */
    public static Program launcher(Object... args) {
        return Program.of(ROOT.resolve("miniwal")).with(args);
    }

    /** With {@code java -jar} and no flag. */
    public static Program jar(Object... args) {
        return java("-jar", jarFile()).with(args);
    }

    /** The JVM that runs the tests. */
    public static Program java(Object... args) {
        return Program.of(Path.of(System.getProperty("java.home"), "bin", "java"))
                .with(args);
    }

    /** {@code mvn verify} has packaged the jar by now. After a mere {@code mvn test}, the launcher does. */
    public static synchronized Path jarFile() {
        if (!built) {
            launcher("--version").run().success();
            built = true;
        }
        return ROOT.resolve("cli/target/miniwal.jar");
    }
}
