package dev.miniwal.recorder.internal.strace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.recorder.internal.os.Cleanup;
import dev.miniwal.recorder.internal.os.Directories;
import dev.miniwal.recorder.internal.os.Processes;
import dev.miniwal.recorder.model.RecordingException;
import java.io.Closeable;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.RandomAccessFile;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;

/**
 * One run of a command under strace. The trace comes through a named pipe, so its text is never stored.
 *
 * @param program strace itself
 * @param input the command's standard input
 * @param out gets its standard output
 * @param err gets its standard error
 */
public record Strace(String program, Redirect input, OutputStream out, OutputStream err) {
    /** The most bytes of one buffer that strace shows. */
    public static final int LONGEST_WRITE = 64 << 20;

    /** Of these only the count matters, so their data is kept out of the trace. */
    private static final String READS = "read,readv,preadv2";

    private static final int QUIET_SECONDS = 2;

    /** Returns the length of the standard output, once the command and all that it started have ended. */
    public long run(List<String> command, Collection<String> calls, Listener listener)
            throws IOException, InterruptedException {
        Processes.requireLinux(System.getProperty("os.name"));
        try (Cleanup<Path> folder =
                Cleanup.of(() -> Files.createTempDirectory("miniwal-trace"), Directories::deleteUnchecked)) {
            File pipe = makePipe(folder.get().resolve("trace"));
            // Opening a pipe waits for a writer, and strace may fail before it becomes one. So we stand in until it
            // ends.
            try (RandomAccessFile standIn = new RandomAccessFile(pipe, "rw");
                    InputStream trace = new FileInputStream(pipe);
                    Cleanup<Process> strace = Cleanup.of(() -> start(pipe, command, calls), Strace::kill)) {
                closeAtExit(strace.get(), standIn);
                return follow(strace.get(), trace, command.get(0), listener);
            }
        }
    }

    private static File makePipe(Path path) throws IOException, InterruptedException {
        if (new ProcessBuilder("mkfifo", path.toString()).start().waitFor() != 0) {
            throw new RecordingException("cannot make a named pipe in " + path.getParent());
        }
        return path.toFile();
    }

    private Process start(File pipe, List<String> command, Collection<String> calls) {
        List<String> words = new ArrayList<>(List.of(program, "-f", "--seccomp-bpf", "-q", "-y", "-xx"));
        words.addAll(List.of("-s", Integer.toString(LONGEST_WRITE), "-o", pipe.getPath(), "-e", "raw=" + READS));
        // The question mark lets a call be missing from this architecture.
        words.addAll(List.of("-e", "trace=?" + String.join(",?", calls), "--"));
        words.addAll(command);
        try {
            return new ProcessBuilder(words).redirectInput(input).start();
        } catch (IOException e) {
            throw new RecordingException(
                    "recording needs strace, and it is not on the PATH; on Debian: apt-get install strace", e);
        }
    }

    private static void closeAtExit(Process strace, Closeable standIn) {
        Thread waiter = new Thread(
                () -> {
                    try (standIn) {
                        strace.waitFor();
                    } catch (IOException | InterruptedException e) {
                        throw new IllegalStateException(e);
                    }
                },
                "miniwal strace");
        waiter.setDaemon(true);
        waiter.start();
    }

    private long follow(Process strace, InputStream trace, String name, Listener listener)
            throws IOException, InterruptedException {
        Relay output = new Relay(strace.getInputStream(), out).start();
        Relay errors = new Relay(strace.getErrorStream(), err).start();
        AtomicReference<String> end = new AtomicReference<>("");
        boolean ran = new TraceReader(trace, listener, how -> {
                    end.set(how);
                    if (how.equals("exited with 0")) {
                        mentionStragglers(strace);
                    } else {
                        // A script that fails halfway never stops the server that it started.
                        Processes.killTracedBy(strace);
                    }
                })
                .read();
        long length = output.awaitLength();
        String said = errors.awaitEnd();
        if (!ran && said.toLowerCase(Locale.ROOT).contains("ptrace")) {
            throw new RecordingException(
                    "there is no permission to trace. A container needs --cap-add=SYS_PTRACE, kernel.yama.ptrace_scope must be below 2, and no debugger may be tracing miniwal itself");
        } else if (!ran) {
            throw new RecordingException("cannot run " + name + ": " + said);
        } else if ("".equals(end.get())) {
            throw new RecordingException("strace ended before " + name + " did, so nothing was recorded");
        } else if (!"exited with 0".equals(end.get())) {
            throw new RecordingException("nothing was recorded, because the command failed: " + name + " " + end.get());
        }
        return length;
    }

    private void mentionStragglers(Process strace) {
        CompletableFuture.delayedExecutor(QUIET_SECONDS, TimeUnit.SECONDS).execute(() -> {
            if (strace.isAlive()) {
                new PrintWriter(err, true, UTF_8)
                        .println("The command has ended. Waiting for the processes that it left running.");
            }
        });
    }

    /** The traced go first: once strace is gone, nothing says which they were. */
    private static void kill(Process strace) {
        if (strace.isAlive()) {
            Processes.killTracedBy(strace);
            strace.destroyForcibly().onExit().join();
        }
    }
}
