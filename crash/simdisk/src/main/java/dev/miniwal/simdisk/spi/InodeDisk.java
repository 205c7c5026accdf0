package dev.miniwal.simdisk.spi;

import static java.util.Objects.requireNonNull;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.internal.nio.SimFileSystem;
import dev.miniwal.simdisk.internal.store.FileState;
import dev.miniwal.simdisk.internal.store.Inode;
import dev.miniwal.simdisk.internal.store.Name;
import dev.miniwal.simdisk.internal.store.Volume;
import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.simdisk.model.Profile;
import java.nio.file.attribute.FileTime;
import java.util.HashSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A simulated disk, driven by inode number, for playing calls that a real kernel has already allowed. So it checks
 * little, and it has what {@code java.nio} cannot ask for: hard links, and syncs that began some time ago.
 *
 * <p>Inodes are numbered in the order of their making, after {@link #ROOT}. Each counts as open until it is closed. A
 * sync covers the operations whose numbers are at most its horizon. One thread at a time may change the disk.
 */
public final class InodeDisk {
    public static final long ROOT = 1;
    private static final FileTime NOW = FileTime.fromMillis(0);

    private final SimDisk disk;
    private final Volume volume;
    private final Set<Long> open = new HashSet<>();

    /** A place in a directory. */
    public record Entry(long directory, String name) {
        private Name place() {
            return new Name(directory, name);
        }
    }

    private InodeDisk(SimDisk disk) {
        this.disk = disk;
        this.volume = SimFileSystem.machineOf(disk.root()).volume();
    }

    public static InodeDisk empty(Profile profile) {
        return new InodeDisk(SimDisk.create(0, profile));
    }

    public static InodeDisk of(CrashState state) {
        return new InodeDisk(state.disk());
    }

    public InodeDisk fork() {
        InodeDisk fork = new InodeDisk(disk.fork());
        open.forEach(inode -> fork.open(fork.volume.inode(inode)));
        return fork;
    }

    public CrashStates crashStates() {
        return CrashStates.of(disk);
    }

    public void createDirectory(Operation operation, Entry entry) {
        open(volume.create(operation, entry.place(), true, NOW));
    }

    /** The file is born with its content, as a symbolic link is, and with no name if there is no entry. */
    public void createFile(Operation operation, @Nullable Entry entry, Data content) {
        Inode file = entry == null ? volume.createUnnamed(NOW) : volume.create(operation, entry.place(), false, NOW);
        file.setState(FileState.synced(content.content));
        open(file);
    }

    private void open(Inode inode) {
        open.add(inode.number());
        inode.opened();
    }

    /** Lets the disk forget the inode once no power cut could bring a name of it back. */
    public void close(long inode) {
        if (open.remove(inode)) {
            volume.inode(inode).closed();
        }
    }

    public void link(Operation operation, long inode, Entry entry) {
        volume.link(operation, volume.inode(inode), entry.place(), NOW);
    }

    public void remove(Operation operation, long inode, Entry entry) {
        volume.remove(operation, volume.inode(inode), entry.place(), NOW);
    }

    public void rename(Operation operation, long inode, Entry from, Entry to) {
        volume.rename(operation, volume.inode(inode), from.place(), to.place(), NOW);
    }

    public void write(Operation write, long inode, Data data) {
        change(inode, file -> file.write(write, data.content));
    }

    /** A truncation can only shorten the file, and a reservation only lengthen it. */
    public void resize(Operation operation, long inode) {
        change(
                inode,
                file -> operation.kind() == Operation.Kind.TRUNCATE
                        ? file.truncate(operation)
                        : file.reserve(operation));
    }

    public void sync(long inode, boolean withMetadata, long horizon) {
        volume.sync(volume.inode(inode), withMetadata, horizon);
    }

    public void syncLastWrite(long inode, boolean withMetadata) {
        volume.syncLastWrite(volume.inode(inode), withMetadata);
    }

    public void failSync(long inode, long horizon) {
        change(inode, file -> file.failSync(horizon));
    }

    public void syncEverything(long horizon) {
        volume.syncEverything(horizon);
    }

    private void change(long inode, UnaryOperator<FileState> change) {
        Inode file = volume.inode(inode);
        file.setState(change.apply(file.state()));
    }

    public Data content(long inode) {
        return new Data(volume.inode(inode).content());
    }

    /** The inode of each name in a directory. */
    public SortedMap<String, Long> list(long directory) {
        SortedMap<String, Long> entries = new TreeMap<>();
        for (String name : volume.list(volume.inode(directory))) {
            entries.put(
                    name, requireNonNull(volume.find(new Name(directory, name))).number());
        }
        return entries;
    }
}
