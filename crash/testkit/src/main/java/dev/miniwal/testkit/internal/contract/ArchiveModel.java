package dev.miniwal.testkit.internal.contract;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.wal.WalListener;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/** Remembers which files one database has called archived, and what they held. It judges an archive by that. */
public final class ArchiveModel implements WalListener {
    private static final Pattern SEGMENT = Pattern.compile("\\p{XDigit}{24}");
    private static final int TIMELINE_DIGITS = 8;

    private final SimDisk disk;
    private final String directory;
    private final SortedMap<String, OptionalLong> checksums = new TreeMap<>();
    private final Set<String> archivedTwice = new TreeSet<>();

    public ArchiveModel(SimDisk disk, String directory) {
        this.disk = disk;
        this.directory = directory;
    }

    @Override
    public void archived(String name) {
        if (checksums.putIfAbsent(name, checksumOf(walOn(disk.fork()).resolve(name))) != null) {
            archivedTwice.add(name);
        }
    }

    /** Whether no file waits for the archiver. */
    public boolean isCaughtUp() {
        return namesIn(walOn(disk.fork()).resolve("archive_status")).stream()
                .noneMatch(name -> name.endsWith(".ready"));
    }

    /**
     * Judges the archive as a power cut would leave it at worst.
     *
     * @param archive its path, which may be relative to the data directory
     * @param current a segment whose predecessors are all finished
     */
    public Optional<Violation> check(String archive, String current, int segmentMegabytes) {
        if (!archivedTwice.isEmpty()) {
            return broken(archivedTwice.iterator().next() + " was handed to the archiver again after its .done");
        }
        SimDisk synced = disk.fork();
        synced.cutPower(Survival.NOTHING);
        Path folder = synced.root().resolve(directory).resolve(archive).normalize();
        for (Map.Entry<String, OptionalLong> file : checksums.entrySet()) {
            OptionalLong now = checksumOf(folder.resolve(file.getKey()));
            if (now.isEmpty() || (file.getValue().isPresent() && !now.equals(file.getValue()))) {
                return broken(file.getKey() + " was archived, and " + (now.isEmpty() ? "is not there" : "has changed"));
            }
            file.setValue(now);
        }
        return findGap(namesIn(folder), current, 4096 / segmentMegabytes);
    }

    /** A log starts at segment 1, and a later timeline wherever its first file says. */
    private static Optional<Violation> findGap(List<String> names, String current, int segmentsPerLog) {
        String timeline = current.substring(0, TIMELINE_DIGITS);
        NavigableSet<Long> present = new TreeSet<>();
        names.stream()
                .filter(name ->
                        name.startsWith(timeline) && SEGMENT.matcher(name).matches())
                .forEach(name -> present.add(numberOf(name, segmentsPerLog)));
        long end = numberOf(current, segmentsPerLog);
        long start = Long.parseLong(timeline, 16) == 1 ? 1 : present.isEmpty() ? end : present.first();
        return LongStream.range(start, end)
                .filter(number -> !present.contains(number))
                .mapToObj(number -> String.format(
                        Locale.ROOT, "%s%08X%08X", timeline, number / segmentsPerLog, number % segmentsPerLog))
                .findFirst()
                .flatMap(name -> broken(name + " is finished, and is neither in the archive nor waiting for it"));
    }

    private static long numberOf(String segment, int segmentsPerLog) {
        long halves = Long.parseLong(segment.substring(TIMELINE_DIGITS), 16);
        return (halves >>> 32) * segmentsPerLog + (int) halves;
    }

    private static Optional<Violation> broken(String message) {
        return Optional.of(new Violation(Violation.Kind.ARCHIVE, null, message));
    }

    private Path walOn(SimDisk fork) {
        return fork.root().resolve(directory).resolve("pg_wal");
    }

    private static OptionalLong checksumOf(Path file) {
        CRC32C checksum = new CRC32C();
        ByteBuffer piece = ByteBuffer.allocate(64 << 10);
        try (FileChannel channel = FileChannel.open(file)) {
            while (channel.read(piece.clear()) > 0) {
                checksum.update(piece.flip());
            }
            return OptionalLong.of(checksum.getValue());
        } catch (IOException missing) {
            return OptionalLong.empty();
        }
    }

    private static List<String> namesIn(Path folder) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> String.valueOf(file.getFileName())).toList();
        } catch (IOException missing) {
            return List.of();
        }
    }
}
