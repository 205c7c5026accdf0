package dev.miniwal.archive.spi.ship;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.miniwal.host.spi.Fuse;
import dev.miniwal.host.spi.Platform;
import dev.miniwal.host.spi.WaitQueue;
import dev.miniwal.wal.WalException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Runs a setting's command in the data directory. {@code %f} becomes a file's name and {@code %p} its path
 * <i>relative</i> to that directory. Both consist of letters, digits, dots, underscores and slashes, so whatever the
 * directory is called, nothing reaches the shell that it could misread.
 */
final class ShellCommand {
    /** How a command ended, with the start of what it printed. */
    record Result(int status, String output) {
        String describe(String setting) {
            return setting + " exited with status " + status + (output.isBlank() ? "" : ": " + output.strip());
        }
    }

    private static final Pattern PLACEHOLDER = Pattern.compile("%[fp%]");
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    private static final int KEPT_OUTPUT_BYTES = 1000;

    private final Fuse fuse;
    private final Path root;
    private final String template;

    ShellCommand(Fuse fuse, Path root, String template) {
        this.fuse = fuse;
        this.root = root;
        this.template = template;
    }

    /** Waits for the command however long it takes, and kills it if the engine stops first. */
    Result run(String fileName, Path file) {
        if (!root.getFileSystem().equals(FileSystems.getDefault())) {
            throw new WalException("a command cannot reach files on this file system; use archive_directory");
        }
        Map<String, String> values =
                Map.of("%f", fileName, "%p", root.relativize(file).toString(), "%%", "%");
        String line = PLACEHOLDER
                .matcher(template)
                .replaceAll(found -> Matcher.quoteReplacement(requireNonNull(values.get(found.group()))));
        try {
            fuse.check();
            return await(new ProcessBuilder(Platform.CURRENT.shell(line))
                    .directory(root.toFile())
                    .redirectErrorStream(true)
                    .start());
        } catch (IOException e) {
            throw new WalException("could not run \"" + line + "\": " + e.getMessage(), e);
        }
    }

    private Result await(Process process) throws IOException {
        try (InputStream printed = process.getInputStream()) {
            process.getOutputStream().close();
            WaitQueue pause = fuse.newWaitQueue();
            ByteArrayOutputStream output = new ByteArrayOutputStream();
            boolean ended;
            do {
                ended = pause.await(() -> !process.isAlive(), POLL_NANOS);
                byte[] news = printed.readNBytes(printed.available());
                output.write(news, 0, Math.min(news.length, KEPT_OUTPUT_BYTES - output.size()));
            } while (!ended);
            return new Result(process.exitValue(), output.toString(UTF_8));
        } finally {
            if (process.isAlive()) {
                List<ProcessHandle> children = process.descendants().toList();
                process.destroyForcibly();
                children.forEach(ProcessHandle::destroyForcibly);
            }
        }
    }
}
