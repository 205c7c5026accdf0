package dev.miniwal.cli.internal.homework;

import dev.miniwal.cli.internal.Refusal;
import dev.miniwal.cli.internal.Subcommand;
import dev.miniwal.homework.spi.Handout;
import dev.miniwal.wal.DiskException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "homework",
        header = "Write a project in which a student builds a log, in eight stages.",
        description = "It stands alone, with a copy of this program for the grader and the lessons.")
public final class HomeworkCommand extends Subcommand {
    @Parameters(paramLabel = "DIR", description = "A directory that is missing or empty.")
    Path directory = Path.of("");

    @Override
    public Integer call() {
        Path jar = Path.of(System.getProperty("java.class.path"));
        if (!Files.isRegularFile(jar)) {
            throw new Refusal("the handout needs a copy of miniwal.jar, so run this command with java -jar");
        }
        try {
            if (Files.exists(directory)) {
                requireEmpty();
            }
            Handout.write(directory, jar);
        } catch (IOException e) {
            throw new DiskException("write the handout to", directory, e);
        }
        out().println("Wrote the homework to \"" + directory
                + "\". Start with its README.md, and run \"mvn test\" there.");
        return DONE;
    }

    private void requireEmpty() throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            if (files.findAny().isPresent()) {
                throw new Refusal("\"" + directory + "\" is not empty; name a new directory");
            }
        }
    }
}
