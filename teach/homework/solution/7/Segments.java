package kv;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.miniwal.homework.Store;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** One endless run of bytes, kept in numbered files. Old files are renamed to serve again. */
final class Segments {
    private static final int SIZE = Store.SEGMENT_BYTES;

    private final Path directory;
    private final NavigableSet<Long> numbers = new TreeSet<>(); // Guarded by this.
    private volatile long current; // The segments before this one are synced.

    Segments(Path directory) throws IOException {
        this.directory = directory;
        Disk.syncDirectory(directory); // After a kill, a name may be visible and not yet durable.
        try (Stream<Path> files = Files.list(directory)) {
            files.map(file -> file.getFileName().toString())
                    .filter(name -> name.startsWith("log."))
                    .forEach(name -> numbers.add(Long.parseLong(name.substring(4))));
        }
    }

    /** What lies in no file reads as zeros. */
    synchronized ByteBuffer read(long position, int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        while (bytes.hasRemaining() && numbers.contains(position / SIZE)) {
            int part = Math.min(bytes.remaining(), roomAt(position));
            try (FileChannel file = open(position / SIZE)) {
                bytes.put(Disk.read(file, position % SIZE, part));
            }
            position += part;
        }
        return bytes.clear();
    }

    synchronized void write(long position, ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            if (position / SIZE > current) {
                sync(); // Later syncs reach only the new segment.
                enter(position / SIZE);
            }
            int part = Math.min(bytes.remaining(), roomAt(position));
            try (FileChannel file = open(current)) {
                Disk.write(file, position % SIZE, bytes.slice(bytes.position(), part));
            }
            bytes.position(bytes.position() + part);
            position += part;
        }
    }

    void sync() throws IOException {
        try (FileChannel file = open(current)) {
            file.force(false);
        }
    }

    /** Zeroes and syncs what a crash can have left beyond the end, which reaches at most into the next segment. */
    synchronized void resumeAt(long end) throws IOException {
        enter(segmentEndingAt(end));
        for (long number : numbers.subSet(current, current + 2)) {
            int kept = (int) Math.max(0, end - number * SIZE);
            try (FileChannel file = open(number)) {
                Disk.write(file, kept, ByteBuffer.allocate(SIZE - kept));
                file.force(false);
            }
        }
    }

    synchronized void recycleBefore(long position) throws IOException {
        for (long old : List.copyOf(numbers.headSet(segmentEndingAt(position)))) {
            long spare = lastInRow() + 1;
            Files.move(path(old), path(spare), ATOMIC_MOVE);
            numbers.remove(old);
            numbers.add(spare);
            Disk.syncDirectory(directory); // Or commits could go into a file that gets its old name back.
        }
    }

    private void enter(long number) throws IOException {
        if (numbers.add(number)) {
            Disk.open(path(number)).close();
        }
        current = number;
    }

    /** The last segment that follows the current one with no gap. */
    private long lastInRow() {
        long last = current;
        while (numbers.contains(last + 1)) {
            last++;
        }
        return last;
    }

    private static long segmentEndingAt(long position) {
        return Math.max(0, position - 1) / SIZE;
    }

    private static int roomAt(long position) {
        return (int) (SIZE - position % SIZE);
    }

    private FileChannel open(long number) throws IOException {
        return FileChannel.open(path(number), READ, WRITE);
    }

    private Path path(long number) {
        return directory.resolve("log." + number);
    }
}
