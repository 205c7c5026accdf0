package dev.miniwal.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** A running {@code miniwal serve} on a free port. Closing it kills it. */
public final class Served implements AutoCloseable {
    private static final String READY = "miniwal is ready on 127.0.0.1:";

    private final Process process;
    private final BufferedReader out;
    private final CompletableFuture<String> err;
    private final String port;
    private final Map<Integer, Postgres> releases = new HashMap<>();

    public Served(Program serve) throws IOException {
        process = serve.start();
        out = process.inputReader(UTF_8);
        err = Program.drain(process.getErrorStream());
        String line = out.readLine();
        assertThat(line).as(() -> line == null ? err.join() : "the first line").startsWith(READY);
        port = line.substring(READY.length());
    }

    public static Program command(Path directory) {
        return Miniwal.jar("serve", "-D", directory, "-p", 0);
    }

    public String port() {
        return port;
    }

    /** A client program of some release, such as {@code psql}, that will connect to this server. */
    public Program client(int release, String name) {
        return releases.computeIfAbsent(release, Postgres::release).client(name, Integer.parseInt(port));
    }

    /** Runs SQL that must succeed, and returns its rows as {@code psql -At} prints them. */
    public String query(String sql) {
        return client(18, "psql").with("-XAtqc", sql).run().success().strip();
    }

    public void signal(String name) {
        Program.of("sh", "-c", "kill -" + name + " " + process.pid()).run().success();
    }

    /** Waits for the end. The outcome holds what was printed after the ready line. */
    public Program.Outcome outcome() {
        int status = process.onExit().join().exitValue();
        return new Program.Outcome(status, out.lines().collect(Collectors.joining("\n")), err.join());
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
