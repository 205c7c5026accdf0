package dev.miniwal.recorder;

import dev.miniwal.recorder.model.RecordingException;
import dev.miniwal.recorder.spi.Recordings;
import dev.miniwal.simdisk.model.When;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Records what a program does to a directory, with all its threads and children. It needs Linux and {@code strace}.
 * Immutable.
 */
public final class Recorder {
    private final Path directory;
    private final List<String> ignored;

    private Recorder(Path directory, List<String> ignored) {
        this.directory = directory;
        this.ignored = ignored;
    }

    /** The directory must exist. What it holds when the program starts counts as synced. */
    public static Recorder of(Path directory) {
        return new Recorder(directory, List.of());
    }

    /** Leaves out the files, and the directories, that match a {@linkplain When path pattern} such as {@code *-shm}. */
    public Recorder ignoring(String pattern) {
        return new Recorder(
                directory, Stream.concat(ignored.stream(), Stream.of(pattern)).toList());
    }

    /**
     * Runs a command once, with no input, and passes its output through.
     *
     * @param file where to keep the recording, outside the directory
     * @throws RecordingException if the command fails, or changes the directory in a way that cannot be seen
     */
    public Recording record(Path file, String... command) throws IOException, InterruptedException {
        Recordings.make(directory, ignored, List.of(command), Redirect.from(new File("/dev/null")), file);
        return Recording.of(file);
    }

    /** Records a class's {@code main} in a new JVM that has this one's class path. */
    public Recording recordMain(Path file, Class<?> main, String... arguments)
            throws IOException, InterruptedException {
        Stream<String> java = Stream.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName());
        return record(file, Stream.concat(java, Stream.of(arguments)).toArray(String[]::new));
    }
}
