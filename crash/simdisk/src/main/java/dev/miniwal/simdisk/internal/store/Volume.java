package dev.miniwal.simdisk.internal.store;

import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.simdisk.model.Profile;
import java.nio.file.attribute.FileTime;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All files and names of one disk, with the profile's rules for syncs and for space. It trusts its caller to ask only
 * for what makes sense, and to hold the machine's monitor.
 */
public final class Volume {
    static final long ROOT = 1;

    private final Namespace names;
    private final SortedMap<Long, Inode> inodes = new TreeMap<>();
    private Profile profile;
    private long lastInodeNumber;

    private Volume(Profile profile, Namespace names, long lastInodeNumber) {
        this.profile = profile;
        this.names = names;
        this.lastInodeNumber = lastInodeNumber;
    }

    public static Volume empty(Profile profile, FileTime now) {
        Volume volume = new Volume(profile, new Namespace(new TreeMap<>()), ROOT);
        volume.inodes.put(ROOT, new Inode(ROOT, true, "/", new Inode.Times(now, now, now)));
        return volume;
    }

    /** Costs a little for each file and nothing for its data, which is immutable and so can be shared. */
    public Volume fork() {
        return with(names.copy(), inodes.values().stream().map(Inode::copy).toList());
    }

    Volume with(Namespace otherNames, Collection<Inode> otherInodes) {
        Volume volume = new Volume(profile, otherNames, lastInodeNumber);
        otherInodes.forEach(inode -> volume.inodes.put(inode.number(), inode));
        return volume;
    }

    public Profile profile() {
        return profile;
    }

    public void setProfile(Profile newProfile) {
        profile = newProfile;
    }

    public Inode root() {
        return inode(ROOT);
    }

    public @Nullable Inode find(Name name) {
        Long number = names.visible().get(name);
        return number == null ? null : inode(number);
    }

    public List<String> list(Inode directory) {
        return Namespace.entriesOf(directory.number(), names.visible()).keySet().stream()
                .map(Name::text)
                .toList();
    }

    public Inode create(Operation operation, Name name, boolean directory, FileTime now) {
        Inode inode = new Inode(++lastInodeNumber, directory, pathOf(name), new Inode.Times(now, now, now));
        inodes.put(inode.number(), inode);
        move(operation, inode, null, name, now);
        return inode;
    }

    /** A file with no name, as {@code O_TMPFILE} makes. It lasts only while it is open, or once it is linked. */
    public Inode createUnnamed(FileTime now) {
        Inode inode = new Inode(++lastInodeNumber, false, "", new Inode.Times(now, now, now));
        inode.linked = false;
        inodes.put(inode.number(), inode);
        return inode;
    }

    /** Gives a file one more name. */
    public void link(Operation operation, Inode file, Name name, FileTime now) {
        file.linked = true;
        move(operation, file, null, name, now);
    }

    public void remove(Operation operation, Inode inode, Name name, FileTime now) {
        inode.linked = false;
        move(operation, inode, name, null, now);
    }

    public void rename(Operation operation, Inode inode, Name from, Name to, FileTime now) {
        Inode replaced = find(to);
        if (replaced != null) {
            replaced.linked = false;
        }
        move(operation, inode, from, to, now);
        relabel(inode, to);
    }

    /** Makes durable what a sync of this file or directory covers, of the operations up to the horizon. */
    public void sync(Inode inode, boolean withMetadata, long horizon) {
        sync(inode, withMetadata, horizon, inode.state().sync(horizon));
    }

    /** The sync that ends a write to a file opened with {@code O_SYNC} or {@code O_DSYNC}. */
    public void syncLastWrite(Inode file, boolean withMetadata) {
        sync(file, withMetadata, Long.MAX_VALUE, file.state().syncLastWrite());
    }

    private void sync(Inode inode, boolean withMetadata, long horizon, FileState synced) {
        long namesHorizon = inode.isDirectory() ? horizon : Math.min(horizon, lastInJournal(inode, withMetadata));
        inode.setState(synced);
        if (namesHorizon > 0
                && names.sync(change -> change.operation().number() <= namesHorizon
                        && (profile != Profile.STRICT || change.isIn(inode.number())))) {
            forgetRemovedFiles();
        }
    }

    /** The operation up to which a file's sync must commit the journal, or 0. ext4 promises to go no further. */
    private long lastInJournal(Inode file, boolean withMetadata) {
        if (profile != Profile.EXT4) {
            return 0;
        }
        Stream<Operation> sizesAndExtents = file.state().pending().stream()
                .filter(FileChange::touchesMetadata)
                .map(FileChange::operation);
        Stream<Operation> ownNames = names.pending().stream()
                .filter(change -> withMetadata && change.inode() == file.number())
                .map(NameChange::operation);
        return Stream.concat(sizesAndExtents, ownNames)
                .mapToLong(Operation::number)
                .max()
                .orElse(0);
    }

    /** No later sync carries out what was done in this directory up to the horizon. */
    public void forsakeNames(Inode directory, long horizon) {
        names.forsake(change -> change.operation().number() <= horizon && change.isIn(directory.number()));
    }

    public void syncEverything() {
        syncEverything(Long.MAX_VALUE);
    }

    public void syncEverything(long horizon) {
        inodes.values().forEach(inode -> inode.setState(inode.state().sync(horizon)));
        names.sync(change -> change.operation().number() <= horizon);
        forgetRemovedFiles();
    }

    /** A removed file gives its space back when the last handle closes. Names and directories take none. */
    public long usedBytes() {
        long used = 0;
        for (Inode inode : inodes.values()) {
            if (inode.linked || inode.openHandles > 0) {
                used += inode.content().allocated();
                used += profile == Profile.COW ? inode.state().replacedBytes() : 0;
            }
        }
        return used;
    }

    public long spaceToWrite(Inode file, long position, long length) {
        Content old = file.content().slice(position, length);
        return length - old.allocated() + (profile == Profile.COW ? old.written() : 0);
    }

    Namespace names() {
        return names;
    }

    Collection<Inode> inodes() {
        return inodes.values();
    }

    public Inode inode(long number) {
        return Objects.requireNonNull(inodes.get(number));
    }

    private void move(Operation operation, Inode inode, @Nullable Name from, @Nullable Name to, FileTime now) {
        names.change(new NameChange(operation, inode.number(), inode.isDirectory(), from, to));
        if (from != null) {
            inode(from.directory()).touch(now);
        }
        if (to != null) {
            inode(to.directory()).touch(now);
        }
    }

    private void relabel(Inode inode, Name name) {
        inode.path = pathOf(name);
        Namespace.entriesOf(inode.number(), names.visible()).forEach((child, number) -> relabel(inode(number), child));
    }

    private String pathOf(Name name) {
        return inode(name.directory()).pathOf(name.text());
    }

    private void forgetRemovedFiles() {
        Set<Long> inUse = names.inodesInUse();
        inodes.values().removeIf(inode -> !inode.linked && inode.openHandles == 0 && !inUse.contains(inode.number()));
    }
}
