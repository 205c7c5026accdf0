package dev.miniwal.recorder.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.recorder.internal.os.Cleanup;
import dev.miniwal.recorder.internal.os.Processes;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** A check that is a shell command. It runs in a session of its own, so that all that it starts can be ended with it. */
public record ShellCheck(String command, Duration timeout) implements Check {
    private static final int LONGEST_LOG = 1 << 20;

    @Override
    public Optional<Complaint> judge(Path state, Path output) throws IOException, InterruptedException {
        Path log = output.resolveSibling("check.log");
        ProcessBuilder builder = new ProcessBuilder("setsid", "sh", "-c", command)
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().put("MINIWAL_STATE", state.toString());
        builder.environment().put("MINIWAL_OUTPUT", output.toString());
        try (Cleanup<Process> check = Cleanup.of(builder::start, ShellCheck::kill)) {
            if (!check.get().waitFor(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
                return Optional.of(new Complaint("did not end within " + timeout.toSeconds() + " s", endOf(log), null));
            }
            int status = check.get().exitValue();
            return status == 0
                    ? Optional.empty()
                    : Optional.of(new Complaint("exited with " + status, endOf(log), null));
        }
    }

    /** Even after a success, since what it left running could write into the next state. */
    private static void kill(Process check) {
        List<ProcessHandle> descendants = check.isAlive() ? check.descendants().toList() : List.of();
        check.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
        Processes.killSessionOf(check);
    }

    private static String endOf(Path log) throws IOException {
        try (InputStream file = Files.newInputStream(log)) {
            file.skipNBytes(Math.max(0, Files.size(log) - LONGEST_LOG));
            return new String(file.readNBytes(LONGEST_LOG), UTF_8);
        }
    }
}
