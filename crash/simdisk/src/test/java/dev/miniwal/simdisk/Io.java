package dev.miniwal.simdisk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The vocabulary of these tests. */
final class Io {
    static final int EFFORT = Integer.getInteger("miniwal.effort", 1);
    static final int SECTOR = 512;

    private static final Pattern WHOLE_SECTOR = Pattern.compile("(.)\\1{511}", Pattern.DOTALL);

    private Io() {}

    static ByteBuffer bytes(String text) {
        return ByteBuffer.wrap(text.getBytes(ISO_8859_1));
    }

    static String text(ByteBuffer filled) {
        return ISO_8859_1.decode(filled.duplicate().flip()).toString();
    }

    /** One sector full of each letter. */
    static String sectors(String letters) {
        StringBuilder text = new StringBuilder();
        letters.chars().forEach(letter -> text.append(Character.toString(letter).repeat(SECTOR)));
        return text.toString();
    }

    static FileChannel open(Path file) throws IOException {
        return FileChannel.open(file, CREATE, READ, WRITE);
    }

    static int write(Path file, long position, String text) throws IOException {
        try (FileChannel channel = open(file)) {
            return channel.write(bytes(text), position);
        }
    }

    static String read(Path file) throws IOException {
        return Files.readString(file, ISO_8859_1);
    }

    static void truncate(Path file, long size) throws IOException {
        try (FileChannel channel = open(file)) {
            channel.truncate(size);
        }
    }

    static void reserve(Path file, long size) throws IOException {
        Files.setAttribute(file, "space:reserved", size);
    }

    static void rename(Path from, Path to) throws IOException {
        Files.move(from, to, ATOMIC_MOVE);
    }

    static void sync(Path path) throws IOException {
        force(path, true);
    }

    static void datasync(Path path) throws IOException {
        force(path, false);
    }

    private static void force(Path path, boolean withMetadata) throws IOException {
        try (FileChannel channel = FileChannel.open(path, READ)) {
            channel.force(withMetadata);
        }
    }

    static List<String> list(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.map(entry -> entry.getFileName().toString()).toList();
        }
    }

    /** A tree as {@code dir/ dir/file=text}. A sector full of one letter shows as that letter, and a zero as a dot. */
    static String show(Path root) throws IOException {
        StringJoiner line = new StringJoiner(" ");
        try (Stream<Path> tree = Files.walk(root)) {
            for (Path path : tree.skip(1).sorted().toList()) {
                String content =
                        Files.isDirectory(path) ? "/" : "=" + read(path).replace('\0', '.');
                line.add(root.relativize(path) + WHOLE_SECTOR.matcher(content).replaceAll("$1"));
            }
        }
        return line.toString();
    }

    static List<String> crashStates(SimDisk disk) throws IOException {
        List<String> states = new ArrayList<>();
        for (SimDisk state : disk.crashStates(1000)) {
            states.add(show(state.root()));
        }
        return states;
    }
}
