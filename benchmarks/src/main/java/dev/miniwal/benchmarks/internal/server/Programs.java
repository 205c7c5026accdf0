package dev.miniwal.benchmarks.internal.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs other programs. */
public final class Programs {
    static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    private Programs() {}

    /** Runs a command that must succeed, and returns all that it printed. */
    public static String run(List<String> command) throws IOException, InterruptedException {
        Process process = describe(command).start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
        if (process.waitFor() != 0) {
            throw new IOException(String.join(" ", command) + " failed:\n" + output);
        }
        return output;
    }

    /** Writes out all that is pending on the disk that is being measured. */
    public static void syncDisk() throws IOException, InterruptedException {
        run(List.of("sync", "-f", System.getProperty("java.io.tmpdir")));
    }

    static ProcessBuilder describe(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        // The user's own variables could send a client elsewhere, or change what it prints.
        builder.environment().keySet().removeIf(name -> name.startsWith("PG") || name.equals("MINIWAL_PASSWORD"));
        builder.environment().put("LC_ALL", "C.UTF-8");
        builder.environment().put("PGDATABASE", "postgres");
        return builder;
    }

    static List<String> command(List<String> start, Object... arguments) {
        return Stream.concat(start.stream(), Stream.of(arguments).map(String::valueOf))
                .toList();
    }
}
