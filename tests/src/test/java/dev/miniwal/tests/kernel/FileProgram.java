package dev.miniwal.tests.kernel;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * A few file operations that run alike on a real disk and a simulated one. Each program starts from the durable files
 * {@code a} and {@code b}, and the empty directory {@code d}.
 *
 * <p>A write is two sectors that lie on either side of a page boundary, which is where a real kernel can tear it.
 */
record FileProgram(String steps) {
    static final int PAGE = 4096;
    private static final int SECTOR = 512;

    static void setUp(Path root) throws IOException {
        Files.createDirectories(root.resolve("d"));
        Files.writeString(root.resolve("a"), "A".repeat(PAGE + SECTOR));
        Files.writeString(root.resolve("b"), "B".repeat(PAGE + SECTOR));
        new FileProgram("fsync a; fsync b; fsync d; fsync .; fsync ..").run(root);
    }

    void run(Path root) throws IOException {
        for (String step : steps.split("; ")) {
            String[] words = step.split(" ");
            Path path = root.resolve(words[1]).normalize();
            switch (words[0]) {
                case "write" -> write(path, PAGE - SECTOR, words[2]);
                case "append" -> write(path, Files.size(path), words[2]);
                case "truncate" -> truncate(path);
                case "fsync" -> sync(path, true);
                case "fdatasync" -> sync(path, false);
                case "rename" -> Files.move(path, root.resolve(words[2]), StandardCopyOption.ATOMIC_MOVE);
                case "delete" -> Files.delete(path);
                case "mkdir" -> Files.createDirectory(path);
                default -> throw new IllegalArgumentException("no such step: " + step);
            }
        }
    }

    private static void write(Path path, long position, String letter) throws IOException {
        try (FileChannel file = FileChannel.open(path, CREATE, WRITE)) {
            file.write(ByteBuffer.wrap(letter.repeat(2 * SECTOR).getBytes(US_ASCII)), position);
        }
    }

    private static void truncate(Path path) throws IOException {
        try (FileChannel file = FileChannel.open(path, WRITE)) {
            file.truncate(0);
        }
    }

    private static void sync(Path path, boolean metadata) throws IOException {
        try (FileChannel file = FileChannel.open(path)) {
            file.force(metadata);
        }
    }

    static List<Path> everythingIn(Path root) throws IOException {
        try (Stream<Path> paths = Files.walk(root)) {
            return paths.skip(1).sorted().toList();
        }
    }

    /** Every name and every byte, the bytes as runs: {@code a=3584A1024X d/}. A dot is a zero. */
    static String stateOf(Path root) throws IOException {
        StringJoiner state = new StringJoiner(" ");
        for (Path path : everythingIn(root)) {
            state.add(root.relativize(path) + (Files.isDirectory(path) ? "/" : "=" + runs(Files.readAllBytes(path))));
        }
        return state.toString();
    }

    private static String runs(byte[] bytes) {
        StringBuilder runs = new StringBuilder();
        int start = 0;
        for (int end = 1; end <= bytes.length; end++) {
            if (end == bytes.length || bytes[end] != bytes[start]) {
                runs.append(end - start).append(bytes[start] == 0 ? '.' : (char) bytes[start]);
                start = end;
            }
        }
        return runs.toString();
    }
}
