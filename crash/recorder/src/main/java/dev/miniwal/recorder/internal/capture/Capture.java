package dev.miniwal.recorder.internal.capture;

import static java.util.Objects.requireNonNull;

import dev.miniwal.recorder.internal.format.Origin;
import dev.miniwal.recorder.internal.format.RecordingFile;
import dev.miniwal.recorder.internal.format.RecordingWriter;
import dev.miniwal.recorder.internal.kernel.Kernel;
import dev.miniwal.recorder.internal.kernel.Scope;
import dev.miniwal.recorder.internal.os.Cleanup;
import dev.miniwal.recorder.internal.os.Directories;
import dev.miniwal.recorder.internal.os.Processes;
import dev.miniwal.recorder.internal.strace.Strace;
import dev.miniwal.recorder.model.RecordingException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/**
 * Records one run of a command.
 *
 * @param mostBytes the size at which to give up
 */
public record Capture(Path directory, List<String> ignored, Strace strace, long mostBytes) {
    /** Returns the number of operations. The file appears only once it has checked itself, so a failure leaves an old one alone. */
    public int record(List<String> command, Path out) throws IOException, InterruptedException {
        Processes.requireLinux(System.getProperty("os.name"));
        if (command.isEmpty()) {
            throw new IllegalArgumentException("there is no command to record");
        } else if (!Files.isDirectory(directory)) {
            throw new RecordingException(
                    directory + " is not a directory; make it first, even if it is to start empty");
        }
        Scope scope = new Scope(directory.toRealPath(), ignored);
        Path folder = requireNonNull(out.toAbsolutePath().getParent()).toRealPath();
        if (folder.startsWith(scope.directory())) {
            throw new RecordingException("the recording " + out + " cannot lie in the directory that it records");
        }
        try (Cleanup<Path> part = Cleanup.of(
                        () -> Files.createTempFile(folder, ".recording", ".part"), Directories::deleteUnchecked);
                OutputStream file = Files.newOutputStream(part.get())) {
            Path draft = part.get();
            RecordingWriter writer = new RecordingWriter(file, Origin.of(scope.directory()), mostBytes);
            Kernel kernel = new Kernel(scope, writer);
            long printed = strace.run(command, kernel.calls(), kernel);
            writer.finish();
            new SelfCheck(RecordingFile.open(draft), scope, kernel).require(printed);
            Files.move(draft, out, StandardCopyOption.ATOMIC_MOVE);
            return writer.events();
        } catch (InvalidPathException e) {
            throw new RecordingException("this locale cannot spell " + e.getInput() + "; try LC_ALL=C.UTF-8", e);
        }
    }
}
