package dev.miniwal.simdisk.internal.machine;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNullElse;

import dev.miniwal.simdisk.internal.store.Inode;
import dev.miniwal.simdisk.internal.store.Volume;
import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.simdisk.model.Operation.Kind;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** The system calls that take a path. They refuse what Linux refuses, with the exception that the JDK makes of it. */
public final class PathCalls {
    /** Asked for the attributes of a path that leads through a file, JDK 25 answers differently from JDK 17. */
    private static final boolean BELOW_A_FILE_IS_MISSING = Runtime.version().feature() >= 25;

    private final Machine machine;

    private interface Change {
        void apply(Operation operation) throws IOException;
    }

    public PathCalls(Machine machine) {
        this.machine = machine;
    }

    public Handle open(Path path, OpenMode mode) throws IOException {
        long cost;
        synchronized (machine) {
            cost = kindOfOpen(path, mode) == Kind.OPEN ? 0 : machine.clock().metadataNanos();
        }
        return machine.perform(cost, () -> Request.of(kindOfOpen(path, mode), path), (operation, fault) -> {
            Lookup place = lookUp(path);
            if (place.inode() == null && mode.creates()) {
                return new Handle(machine, volume().create(operation, place.entry(), false, now()), mode);
            } else if (mode.has(CREATE_NEW)) {
                throw new FileAlreadyExistsException(path.toString());
            }
            Inode inode = mode.has(WRITE) ? place.existingFile() : place.existing();
            if (operation.kind() == Kind.TRUNCATE) {
                inode.setState(inode.state().truncate(operation));
                inode.touch(now());
            }
            return new Handle(machine, inode, mode);
        });
    }

    private Kind kindOfOpen(Path path, OpenMode mode) {
        try {
            Inode inode = lookUp(path).inode();
            if (mode.has(CREATE_NEW) || (inode == null && mode.creates())) {
                return Kind.CREATE;
            }
            return inode != null
                            && mode.has(TRUNCATE_EXISTING)
                            && inode.content().size() > 0
                    ? Kind.TRUNCATE
                    : Kind.OPEN;
        } catch (FileSystemException badPath) {
            return Kind.OPEN; // which will run into the same error, and report it
        }
    }

    public void createDirectory(Path path) throws IOException {
        change(Request.of(Kind.MKDIR, path), operation -> {
            Lookup place = lookUp(path);
            if (place.inode() != null) {
                throw new FileAlreadyExistsException(path.toString());
            }
            volume().create(operation, place.entry(), true, now());
        });
    }

    public void delete(Path path) throws IOException {
        change(Request.of(Kind.DELETE, path), operation -> {
            Lookup place = lookUp(path);
            if (!volume().list(place.existing()).isEmpty()) {
                throw new DirectoryNotEmptyException(path.toString());
            }
            volume().remove(operation, place.existing(), place.entry(), now());
        });
    }

    /** This is {@code rename(2)}: it replaces the target without a word. */
    public void rename(Path source, Path target) throws IOException {
        change(new Request(Kind.RENAME, Request.text(source), Request.text(target), 0, 0), operation -> {
            Lookup from = lookUp(source);
            Lookup to = lookUp(target);
            Inode inode = from.existing();
            if (!from.entry().equals(to.entry())) {
                String obstacle = obstacleToRename(inode, to);
                if (obstacle != null) {
                    throw new FileSystemException(source.toString(), target.toString(), obstacle);
                }
                volume().rename(operation, inode, from.entry(), to.entry(), now());
            }
        });
    }

    private @Nullable String obstacleToRename(Inode inode, Lookup target) {
        Inode replaced = target.inode();
        if (target.ancestors().contains(inode)) {
            return "Invalid argument";
        } else if (replaced == null) {
            return null;
        } else if (replaced.isDirectory() != inode.isDirectory()) {
            return replaced.isDirectory() ? "Is a directory" : Lookup.NOT_A_DIRECTORY;
        }
        return volume().list(replaced).isEmpty() ? null : "Directory not empty";
    }

    /** This is {@code fallocate(2)} from the start of the file, except that it is all or nothing. */
    public void reserve(Path path, long size) throws IOException {
        change(new Request(Kind.RESERVE, Request.text(path), null, 0, size), operation -> {
            Inode file = lookUp(path).existingFile();
            if (size > Handle.MAX_FILE_SIZE) {
                throw Lookup.refusal(path, "File too large");
            } else if (size - file.content().slice(0, size).allocated() > machine.spaceLimit()) {
                throw Lookup.refusal(path, Handle.NO_SPACE);
            }
            file.setState(file.state().reserve(operation));
        });
    }

    public void setTimes(
            Path path, @Nullable FileTime modified, @Nullable FileTime accessed, @Nullable FileTime created)
            throws IOException {
        change(Request.of(Kind.SET_TIMES, path), operation -> {
            Inode inode = lookUp(path).existing();
            Inode.Times old = inode.times();
            inode.setTimes(new Inode.Times(
                    requireNonNullElse(created, old.created()),
                    requireNonNullElse(modified, old.modified()),
                    requireNonNullElse(accessed, old.accessed())));
        });
    }

    public Stat stat(Path path) throws IOException {
        return machine.perform(0, () -> Request.of(Kind.STAT, path), (operation, fault) -> {
            try {
                return Stat.of(machine, lookUp(path).existing());
            } catch (FileSystemException failure) {
                throw BELOW_A_FILE_IS_MISSING && Lookup.NOT_A_DIRECTORY.equals(failure.getReason())
                        ? new NoSuchFileException(path.toString())
                        : failure;
            }
        });
    }

    /** The order is the seed's, and stays the same for as long as the entries do. */
    public List<String> list(Path path) throws IOException {
        return machine.perform(0, () -> Request.of(Kind.LIST, path), (operation, fault) -> {
            Inode directory = directoryAt(path);
            List<String> names = new ArrayList<>(volume().list(directory));
            Collections.shuffle(
                    names, new Random(machine.random(-directory.number()).nextLong()));
            return names;
        });
    }

    private Inode directoryAt(Path path) throws IOException {
        try {
            return lookUp(path.resolve(".")).existing();
        } catch (FileSystemException failure) {
            if (Lookup.NOT_A_DIRECTORY.equals(failure.getReason())) {
                throw new NotDirectoryException(path.toString());
            }
            return lookUp(path).existing(); // fails too, and names the path as it was given
        }
    }

    /** Damage from outside the program: no operation, so it has no number and meets no fault. */
    public void flipBit(Path path, long position, int bit) throws IOException {
        synchronized (machine) {
            Inode file = lookUp(path).existingFile();
            long size = file.content().size();
            if (position < 0 || position >= size || bit < 0 || bit >= Byte.SIZE) {
                throw new IllegalArgumentException(
                        path + " has " + size + " bytes, so there is no bit " + bit + " of byte " + position);
            }
            file.setState(file.state().flip(position, bit));
        }
    }

    private void change(Request request, Change change) throws IOException {
        machine.perform(machine.clock().metadataNanos(), () -> request, (operation, fault) -> {
            change.apply(operation);
            return operation;
        });
    }

    private Lookup lookUp(Path path) throws FileSystemException {
        return Lookup.of(volume(), path);
    }

    private Volume volume() {
        return machine.volume();
    }

    private FileTime now() {
        return machine.clock().now();
    }
}
