package dev.miniwal.recorder.internal.kernel;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.miniwal.recorder.internal.format.Event;
import dev.miniwal.recorder.internal.format.Event.Extent;
import dev.miniwal.recorder.internal.format.Event.Name;
import dev.miniwal.recorder.internal.format.Format;
import dev.miniwal.recorder.internal.format.RecordingWriter;
import dev.miniwal.recorder.internal.os.Directories;
import dev.miniwal.recorder.model.RecordingException;
import dev.miniwal.simdisk.spi.InodeDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The names and sizes under the directory. Each change to them is written to the recording as it is made. */
final class Tree {
    private static final int MOST_LINKS = 40;

    final Scope scope;
    final RecordingWriter writer;
    final Gaps gaps = new Gaps();
    private final Node root = new Node(InodeDisk.ROOT, Event.Type.DIRECTORY, "");
    private long lastInode = InodeDisk.ROOT;

    /** The places outside that symbolic links lead to, each with the path of its link. */
    private final Map<Path, String> exits = new HashMap<>();

    /** Whose call is being taken in. */
    String issuer = "";

    Tree(Scope scope, RecordingWriter writer) {
        this.scope = scope;
        this.writer = writer;
    }

    /** Writes what a real directory holds now. Files that were met under another name are in the map. */
    void takeIn(Path directory, Map<Object, Node> met) throws IOException {
        for (Path real : Directories.list(directory)) {
            String path = scope.recorded(real);
            if (path == null) {
                continue;
            }
            BasicFileAttributes stat = Files.readAttributes(real, BasicFileAttributes.class, NOFOLLOW_LINKS);
            int mode = (int) Files.getAttribute(real, "unix:mode", NOFOLLOW_LINKS);
            Node known = met.get(stat.fileKey());
            if (known != null) {
                link(known, path);
            } else if (stat.isDirectory()) {
                create(path, Event.Type.DIRECTORY, mode, "");
                takeIn(real, met);
            } else if (stat.isSymbolicLink()) {
                create(
                        path,
                        Event.Type.SYMLINK,
                        mode,
                        Files.readSymbolicLink(real).toString());
            } else if (stat.isRegularFile()) {
                Node file = create(path, Event.Type.FILE, mode, "");
                met.put(stat.fileKey(), file);
                requireFits(file, stat.size());
                write(file, 0, writer.store(real, 0, stat.size()));
            } else {
                scope.markSpecial(real, true);
            }
        }
    }

    @Nullable
    Node find(Path real) {
        String path = scope.inside(real);
        return path == null ? null : find(path);
    }

    private @Nullable Node find(String path) {
        Node node = root;
        for (String name : path.split("/", -1)) {
            node = node == null || name.isEmpty() ? node : node.entries.get(name);
        }
        return node;
    }

    /** Walks a path as the kernel did. Links outside the directory are read from the real disk, a moment later. */
    Path resolve(Path path, boolean followLast) throws IOException {
        Deque<Path> rest = new ArrayDeque<>();
        path.forEach(rest::add);
        Path here = path.getRoot();
        for (int links = 0; !rest.isEmpty(); ) {
            Path next = here.resolve(rest.remove()).normalize();
            Path target = links < MOST_LINKS && (followLast || !rest.isEmpty()) ? targetOf(next) : null;
            if (target == null) {
                here = next;
            } else {
                links++;
                here = target.isAbsolute() ? target.getRoot() : here;
                for (int i = target.getNameCount() - 1; i >= 0; i--) {
                    rest.push(target.getName(i));
                }
            }
        }
        return here;
    }

    private @Nullable Path targetOf(Path real) throws IOException {
        if (scope.inside(real) != null) {
            Node node = find(real);
            return node != null && node.type == Event.Type.SYMLINK ? Path.of(node.target) : null;
        }
        try {
            return !real.startsWith("/proc") && Files.isSymbolicLink(real) ? Files.readSymbolicLink(real) : null;
        } catch (NoSuchFileException gone) {
            return null;
        }
    }

    /** A file that the directory reaches by a symbolic link is part of every state, so a change to it is a gap. */
    void noteChangeOutside(Path real) {
        exits.forEach((exit, link) -> {
            if (real.startsWith(exit) && scope.inside(real) == null) {
                gaps.miss(
                        link,
                        "leads by a symbolic link to " + real + ", which changed; record a directory that holds both");
            }
        });
    }

    Node create(String path, Event.Type type, int mode, String target) throws IOException {
        Node node = new Node(++lastInode, type, target);
        Name name = path.equals(Name.NONE.path()) ? Name.NONE : enter(path, node);
        add(new Event.Create(node.inode, name, type, mode & Format.PERMISSIONS, target));
        Path real = type == Event.Type.SYMLINK ? resolve(scope.real(path), true) : scope.directory();
        if (scope.inside(real) == null && (!real.startsWith("/dev") || real.startsWith("/dev/shm"))) {
            exits.put(real, path);
        }
        return node;
    }

    void link(Node node, String path) throws IOException {
        String original = node.path();
        add(new Event.Link(node.inode, enter(path, node), original));
    }

    void delete(Node node, String path) throws IOException {
        add(new Event.Delete(node.inode, leave(path)));
    }

    void rename(Node node, String from, String to) throws IOException {
        // Between two names of one file, the kernel does nothing.
        if (!node.equals(find(to))) {
            add(new Event.Rename(node.inode, leave(from), enter(to, node)));
        }
    }

    void write(Node file, long offset, List<Extent> data) throws IOException {
        long length = Extent.lengthOf(data);
        if (length > 0) {
            requireFits(file, offset + length);
            file.size = Math.max(file.size, offset + length);
            add(new Event.Write(file.inode, file.path(), offset, data));
        }
    }

    void resize(Node file, long size) throws IOException {
        if (size != file.size) {
            requireFits(file, size);
            add(new Event.Resize(file.inode, file.path(), size, size > file.size));
            file.size = size;
        }
    }

    void add(Event event) throws IOException {
        writer.add(issuer, event);
    }

    private static void requireFits(Node file, long size) {
        if (size > Format.LARGEST_FILE) {
            throw new RecordingException(file.path() + " is larger than the " + (Format.LARGEST_FILE >> 30)
                    + " GiB that a recorded file may have");
        }
    }

    private Name enter(String path, Node node) {
        if (path.contains("\uFFFD")) {
            throw new RecordingException("cannot record " + path + ", whose name is not in UTF-8");
        }
        Node parent = parentOf(path);
        Name name = new Name(parent.inode, path);
        parent.enter(name.last(), node);
        return name;
    }

    private Name leave(String path) {
        Node parent = parentOf(path);
        Name name = new Name(parent.inode, path);
        parent.entries.remove(name.last());
        return name;
    }

    private Node parentOf(String path) {
        Node parent = find(path.substring(0, path.lastIndexOf('/')));
        if (parent == null) {
            throw new RecordingException("cannot record " + path + ": the command was not seen to make its directory");
        }
        return parent;
    }
}
