package dev.miniwal.simdisk;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ExecutionException;

/** One call with random arguments, right or wrong, that can be made on any file system. */
record RandomCall(
        Verb verb, String path, String other, int slot, long position, int length, Set<StandardOpenOption> options) {
    enum Verb {
        OPEN,
        CLOSE,
        READ,
        READ_AT,
        WRITE,
        WRITE_AT,
        GATHER,
        SEEK,
        TRUNCATE,
        FORCE,
        LOCK,
        ASYNC_READ,
        ASYNC_WRITE,
        WRITE_FILE,
        MKDIR,
        MKDIRS,
        DELETE,
        RENAME,
        MOVE,
        REPLACE,
        COPY,
        LIST,
        STAT
    }

    private static final List<String> PATHS =
            List.of("a", "b", "d", "a", "b", "d", "d/a", "d/b", "a/a", "d/a/b", "d/../a");
    private static final List<Integer> EDGES = List.of(0, 1, 511, 512, 513, 4096, 8192);

    static RandomCall next(Random random) {
        Set<StandardOpenOption> options = EnumSet.noneOf(StandardOpenOption.class);
        options.addAll(
                pick(random, List.of(Set.of(), Set.of(WRITE), Set.of(CREATE, READ, WRITE), Set.of(CREATE, APPEND))));
        while (random.nextBoolean()) {
            options.add(pick(random, List.of(StandardOpenOption.values())));
        }
        return new RandomCall(
                pick(random, List.of(Verb.values())),
                pick(random, PATHS),
                pick(random, PATHS),
                random.nextInt(2),
                random.nextInt(20) == 0 ? -1 : size(random),
                size(random),
                options);
    }

    private static int size(Random random) {
        return random.nextBoolean() ? pick(random, EDGES) : random.nextInt(10_000);
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** The result, or else the type of the exception. */
    Object outcome(Path root, FileChannel[] channels) {
        try {
            return apply(root.resolve(path), root.resolve(other), channels);
        } catch (ExecutionException failure) {
            return List.of("in the future", failure.getCause().getClass());
        } catch (Exception failure) {
            return failure.getClass();
        }
    }

    private Object apply(Path file, Path target, FileChannel[] channels) throws Exception {
        FileChannel channel = channels[slot];
        ByteBuffer buffer = ByteBuffer.allocate(length);
        return switch (verb) {
            case OPEN -> {
                channels[slot] = FileChannel.open(file, options);
                channel.close();
                yield opened(channels[slot], file);
            }
            case CLOSE -> {
                channel.close();
                yield channel.isOpen();
            }
            case READ -> List.of(channel.read(buffer), buffer.flip(), channel.position());
            case READ_AT -> List.of(channel.read(buffer, position), buffer.flip(), channel.position());
            case WRITE -> List.of(channel.write(data()), channel.position(), channel.size());
            case WRITE_AT -> List.of(channel.write(data(), position), channel.position(), channel.size());
            case GATHER -> List.of(channel.write(new ByteBuffer[] {data(), buffer, data()}), channel.position());
            case SEEK -> channel.position(position).position();
            case TRUNCATE -> List.of(channel.truncate(position).size(), channel.position());
            case FORCE -> {
                channel.force(length % 2 == 0);
                yield true;
            }
            case LOCK -> channel.tryLock(position, length + 1L, length % 2 == 0).isValid();
            case ASYNC_READ, ASYNC_WRITE -> {
                try (AsynchronousFileChannel async = AsynchronousFileChannel.open(file, options, null)) {
                    var count = verb == Verb.ASYNC_READ ? async.read(buffer, position) : async.write(data(), position);
                    yield List.of(count.get(), buffer.flip());
                }
            }
            case WRITE_FILE -> Files.size(Files.write(file, data().array()));
            case MKDIR -> Files.exists(Files.createDirectory(file));
            case MKDIRS -> Files.exists(Files.createDirectories(file));
            case DELETE -> Files.deleteIfExists(file);
            case RENAME -> Files.exists(Files.move(file, target, ATOMIC_MOVE));
            case MOVE -> Files.exists(Files.move(file, target));
            case REPLACE -> Files.exists(Files.move(file, target, REPLACE_EXISTING));
            case COPY -> Files.exists(Files.copy(file, target, REPLACE_EXISTING));
            case LIST -> Set.copyOf(Io.list(file));
            case STAT -> Files.isDirectory(file) ? "directory" : Files.size(file);
        };
    }

    /** What a directory's size and positions mean is up to each file system, so such a channel is not kept. */
    private static Object opened(FileChannel channel, Path file) throws IOException {
        if (Files.isDirectory(file)) {
            channel.close();
            return "directory";
        }
        return channel.size();
    }

    private ByteBuffer data() {
        byte[] bytes = new byte[length];
        if (length % 4 != 0) {
            new Random(position).nextBytes(bytes);
        }
        return ByteBuffer.wrap(bytes);
    }
}
