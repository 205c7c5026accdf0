package dev.miniwal.recorder.internal.replay;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.miniwal.recorder.internal.format.Event;
import dev.miniwal.recorder.internal.os.Directories;
import dev.miniwal.simdisk.spi.Data;
import dev.miniwal.simdisk.spi.InodeDisk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;

/**
 * A real directory that shows one crash state after another. Most files are the same in each, and a check leaves most
 * alone, so only those that differ are written again.
 */
public final class StateDirectory {
    /** Every file is given this time, so that a write shows even if it comes within one tick of the clock. */
    private static final FileTime LONG_AGO = FileTime.from(Instant.parse("2001-01-01T00:00:00Z"));

    private static final int CHUNK = 256 << 10;
    private static final int OWNER_ONLY = 0700;

    private final Timeline timeline;
    private final Path root;
    private final boolean canGiveAway;

    /** On tmpfs, a write through a map can leave a file's times as they were. */
    private final boolean timesShowWrites;

    private final ByteBuffer buffer = ByteBuffer.allocateDirect(CHUNK);
    private final Map<Long, Path> firstNames = new HashMap<>();
    private Map<Path, Written> written = new HashMap<>();
    private Map<Path, Written> writtenBefore = Map.of();

    /** What was put in a file, and what {@code stat} said of it then. */
    private record Written(long fingerprint, int mode, Map<String, Object> stat) {}

    /** The root's parent must exist. */
    public StateDirectory(Timeline timeline, Path root) throws IOException {
        this.timeline = timeline;
        this.root = root.toAbsolutePath();
        this.canGiveAway = Files.getAttribute(Path.of("/proc/self"), "unix:uid").equals(0);
        this.timesShowWrites = !Files.getFileStore(requireNonNull(this.root.getParent()))
                .type()
                .equals("tmpfs");
    }

    public Path path() {
        return root;
    }

    /** Makes the directory hold what the disk does, whatever has been done to it meanwhile. */
    public void show(InodeDisk disk, int cut) throws IOException {
        writtenBefore = timesShowWrites ? written : Map.of();
        written = new HashMap<>();
        firstNames.clear();
        showDirectory(root, InodeDisk.ROOT, disk, cut);
    }

    /** Writes what the command had printed, for the directory's owner to read. */
    public void showOutput(Path file, int cut) throws IOException {
        Directories.delete(file);
        write(file, timeline.outputAt(cut));
        setPermissions(file, 0600);
    }

    private void showDirectory(Path path, long inode, InodeDisk disk, int cut) throws IOException {
        if (!Files.isDirectory(path, NOFOLLOW_LINKS)) {
            Directories.delete(path);
            Files.createDirectory(path);
        }
        if (((int) Files.getAttribute(path, "unix:mode") & OWNER_ONLY) != OWNER_ONLY) {
            Files.setAttribute(path, "unix:mode", OWNER_ONLY);
        }
        SortedMap<String, Long> entries = disk.list(inode);
        Set<Path> present = new HashSet<>();
        try (DirectoryStream<Path> listing = Files.newDirectoryStream(path)) {
            listing.forEach(present::add);
        }
        for (Map.Entry<String, Long> entry : entries.entrySet()) {
            Path child = path.resolve(entry.getKey());
            boolean isPresent = present.remove(child);
            Event.Create made = timeline.made(entry.getValue());
            switch (made.type()) {
                case DIRECTORY -> showDirectory(child, made.inode(), disk, cut);
                case SYMLINK -> showLink(child, Path.of(made.target()));
                case FILE ->
                    showFile(
                            child,
                            isPresent,
                            made.inode(),
                            disk.content(made.inode()),
                            timeline.modeAt(made.inode(), cut));
            }
        }
        for (Path stray : present) {
            Directories.delete(stray);
        }
        setPermissions(path, timeline.modeAt(inode, cut));
    }

    /** A link to the recorded directory must lead to this one, or a check would read and change the original. */
    private void showLink(Path path, Path target) throws IOException {
        Path original = Path.of(timeline.origin().path());
        Directories.delete(path);
        Files.createSymbolicLink(
                path, target.startsWith(original) ? root.resolve(original.relativize(target)) : target);
    }

    private void showFile(Path path, boolean isPresent, long inode, Data data, int mode) throws IOException {
        Path firstName = firstNames.putIfAbsent(inode, path);
        Written before = writtenBefore.get(path);
        if (firstName == null
                && isPresent
                && before != null
                && before.equals(new Written(data.fingerprint(), mode, stat(path)))) {
            written.put(path, before);
            return;
        }
        if (isPresent) {
            Directories.delete(path);
        }
        if (firstName != null) {
            Files.createLink(path, firstName);
            return;
        }
        write(path, data);
        Files.setLastModifiedTime(path, LONG_AGO);
        setPermissions(path, mode);
        written.put(path, new Written(data.fingerprint(), mode, stat(path)));
    }

    private static Map<String, Object> stat(Path path) throws IOException {
        return Files.readAttributes(path, "unix:ino,mode,nlink,uid,gid,size,lastModifiedTime,ctime", NOFOLLOW_LINKS);
    }

    /** Long runs of zeros are left as holes. */
    private void write(Path path, Data data) throws IOException {
        try (FileChannel file = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            for (long position = 0; position < data.size(); position += CHUNK) {
                Data chunk = data.slice(position, CHUNK);
                if (!chunk.isBlank() || position + CHUNK >= data.size()) {
                    chunk.copyTo(buffer.clear());
                    buffer.flip();
                    while (buffer.hasRemaining()) {
                        file.write(buffer, position + buffer.position());
                    }
                }
            }
        }
    }

    private void setPermissions(Path path, int mode) throws IOException {
        set(path, "unix:mode", mode, 07777);
        if (canGiveAway) {
            set(path, "unix:uid", timeline.origin().user(), -1);
            set(path, "unix:gid", timeline.origin().group(), -1);
        }
    }

    /** Looking costs far less than a change, which goes through the file system's journal. */
    private static void set(Path path, String attribute, int value, int bits) throws IOException {
        if (((int) Files.getAttribute(path, attribute) & bits) != value) {
            Files.setAttribute(path, attribute, value);
        }
    }
}
