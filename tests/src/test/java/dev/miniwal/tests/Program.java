package dev.miniwal.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Assumptions;

/** A command line to run as a child process. */
public final class Program {
    private static final long PATIENCE_SECONDS = 300;

    private final ProcessBuilder builder = new ProcessBuilder();
    private byte[] input = {};

    /** What a finished program left behind. */
    public record Outcome(int status, String out, String err) {
        /** The standard output of a program that must have succeeded. */
        public String success() {
            assertThat(status).as("exit status, after %s", err).isZero();
            return out;
        }

        /** The standard error of a program that must have refused its work, with status 1 and no stack trace. */
        public String refusal() {
            assertThat(status).as("exit status, after %s%s", out, err).isOne();
            assertThat(err).doesNotContain("\tat ", "Exception");
            return err;
        }
    }

    private Program() {}

    public static Program of(Object... words) {
        return new Program().with(words);
    }

    /** Skips the test for want of something. In CI, where nothing may be missing, it fails instead. */
    public static <T> T missing(String reason) {
        if ("true".equals(System.getenv("CI"))) {
            throw new AssertionError(reason);
        }
        return Assumptions.abort(reason);
    }

    public Program with(Object... words) {
        Arrays.stream(words).map(Object::toString).forEach(builder.command()::add);
        return this;
    }

    public Program env(String name, String value) {
        builder.environment().put(name, value);
        return this;
    }

    public Program in(Path directory) {
        builder.directory(directory.toFile());
        return this;
    }

    public Program reading(String text) {
        input = text.getBytes(UTF_8);
        return this;
    }

    /** Starts the program and leaves its streams, and its end, to the caller. */
    public Process start() {
        try {
            return builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Outcome run() {
        Process process = start();
        CompletableFuture<String> out = drain(process.getInputStream());
        CompletableFuture<String> err = drain(process.getErrorStream());
        try {
            try (OutputStream stdin = process.getOutputStream()) {
                stdin.write(input);
            }
            if (!process.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
                throw new AssertionError("still running after " + PATIENCE_SECONDS + " s: " + builder.command());
            }
            return new Outcome(process.exitValue(), out.join(), err.join());
        } catch (IOException | InterruptedException e) {
            throw new AssertionError("could not run " + builder.command(), e);
        } finally {
            process.destroyForcibly();
        }
    }

    /** Starts the program and sends it SIGKILL as soon as something is seen to be true. */
    public void killWhen(BooleanSupplier seen) {
        builder.redirectOutput(Redirect.DISCARD).redirectError(Redirect.INHERIT);
        Process process = start();
        try {
            while (process.isAlive() && !seen.getAsBoolean()) {
                Thread.onSpinWait();
            }
        } finally {
            process.destroyForcibly().onExit().join();
        }
    }

    /** Reads a stream to its end on a thread of its own, so that a full pipe never stops the child. */
    public static CompletableFuture<String> drain(InputStream stream) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return new String(stream.readAllBytes(), UTF_8);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                },
                task -> new Thread(task, "drain").start());
    }
}
