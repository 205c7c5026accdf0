package dev.miniwal.testkit.spi.step;

import static java.util.Objects.requireNonNull;

import dev.miniwal.testkit.spi.stage.Damage;
import dev.miniwal.testkit.spi.stage.Failure;
import dev.miniwal.testkit.spi.stage.Stage;
import dev.miniwal.testkit.spi.stage.World;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The steps that change the simulated disk's files as an operator would. Each syncs what it does. */
public final class FileSteps {
    private FileSteps() {}

    static void define(Map<String, Function<Words, Step>> openings) {
        openings.put("create", words -> new Create(words.path()));
        openings.put("delete", words -> new Delete(words.path()));
        openings.put("write", words -> new Write(words.quoted(), pathAfter("to", words)));
        openings.put("copy", words -> new Copy(words.path(), pathAfter("to", words)));
    }

    static String pathAfter(String word, Words words) {
        words.expect(word);
        return words.path();
    }

    /** A step whose I/O can fail. */
    interface OnFiles extends Step.Silent {
        void change(World world, Stage stage) throws IOException;

        @Override
        default void run(Stage stage) {
            long before = stage.world().disk().operationCount();
            try {
                change(stage.world(), stage);
            } catch (IOException e) {
                throw failure(e, stage.mishaps().struckAfter(before));
            } catch (UncheckedIOException e) {
                throw failure(requireNonNull(e.getCause()), stage.mishaps().struckAfter(before));
            }
        }
    }

    static Failure failure(IOException cause, boolean excused) {
        String reason = String.valueOf(cause.getMessage());
        if (cause instanceof FileSystemException file && file.getReason() == null) {
            String name = cause.getClass().getSimpleName().replace("Exception", "");
            reason += ": " + name.replaceAll("(?<=.)(?=\\p{Lu})", " ").toLowerCase(Locale.ROOT);
        }
        return new Failure(excused ? Failure.Kind.EXCUSED : Failure.Kind.MISTAKE, reason);
    }

    static List<Path> entriesOf(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.sorted().toList();
        }
    }

    static void sync(@Nullable Path path) throws IOException {
        if (path != null) {
            try (FileChannel channel = FileChannel.open(path)) {
                channel.force(true);
            }
        }
    }

    private static void syncWithName(Path path) throws IOException {
        sync(path);
        sync(path.getParent());
    }

    /** Makes an empty file, or a directory if the path ends in a slash. */
    public record Create(String path) implements OnFiles {
        @Override
        public void change(World world, Stage stage) throws IOException {
            Path made = world.path(path);
            syncWithName(path.endsWith("/") ? Files.createDirectory(made) : Files.createFile(made));
        }

        @Override
        public String toString() {
            return "create " + path;
        }
    }

    public record Write(String text, String path) implements OnFiles {
        @Override
        public void change(World world, Stage stage) throws IOException {
            syncWithName(Files.writeString(world.path(path), stage.memory().fillIn(text)));
        }

        @Override
        public String toString() {
            return "write " + Words.quote(text) + " to " + path;
        }
    }

    record Delete(String path) implements OnFiles {
        @Override
        public void change(World world, Stage stage) throws IOException {
            stage.noteDamage(new Damage(world.path(path), 0, Damage.TO_THE_END));
            delete(world.path(path));
            sync(world.path(path).getParent());
        }

        private static void delete(Path doomed) throws IOException {
            for (Path entry : Files.isDirectory(doomed) ? entriesOf(doomed) : List.<Path>of()) {
                delete(entry);
            }
            Files.delete(doomed);
        }

        @Override
        public String toString() {
            return "delete " + path;
        }
    }

    /** Copies as a backup does: a piece at a time, while the databases go on working. */
    public record Copy(String from, String to) implements OnFiles {
        private static final int PIECE_BYTES = 64 << 10;
        private static final long PAUSE_NANOS = 500_000;

        @Override
        public void change(World world, Stage stage) throws IOException {
            if (world.path(to).startsWith(world.path(from))) {
                throw Failure.mistake("cannot copy " + from + " into itself");
            }
            copy(world, world.path(from), world.path(to));
            sync(world.path(to).getParent());
        }

        private static void copy(World world, Path source, Path target) throws IOException {
            if (Files.isDirectory(source)) {
                Files.createDirectory(target);
                for (Path entry : entriesOf(source)) {
                    try {
                        copy(world, entry, target.resolve(entry.getFileName()));
                    } catch (NoSuchFileException goneMeanwhile) {
                        // A running database renames and deletes files, and a backup needs none of those.
                    }
                }
            } else {
                copyFile(world, source, target);
            }
            sync(target);
        }

        private static void copyFile(World world, Path source, Path target) throws IOException {
            byte[] piece = new byte[PIECE_BYTES];
            try (InputStream in = Files.newInputStream(source);
                    OutputStream out = Files.newOutputStream(target)) {
                for (int length = in.read(piece); length > 0; length = in.read(piece)) {
                    out.write(piece, 0, length);
                    world.scheduler().sleep(PAUSE_NANOS);
                }
            }
        }

        @Override
        public String toString() {
            return "copy " + from + " to " + to;
        }
    }
}
