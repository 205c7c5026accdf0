package dev.miniwal.simdisk.internal.machine;

import dev.miniwal.simdisk.internal.store.Inode;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;

/**
 * A file's attributes at one moment.
 *
 * @param path its real path
 * @param allocated the space that it takes, written or reserved
 */
public record Stat(
        Object fileKey,
        String path,
        boolean isDirectory,
        long size,
        long allocated,
        FileTime creationTime,
        FileTime lastModifiedTime,
        FileTime lastAccessTime)
        implements BasicFileAttributes {

    /** A fork has the same inode numbers, but its files are other files. */
    private record Key(Machine device, long inode) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Key that && device.equals(that.device) && inode == that.inode;
        }

        /** Leaves out the device's identity, which would change the order of a hash table from run to run. */
        @Override
        public int hashCode() {
            return Long.hashCode(inode);
        }

        @Override
        public String toString() {
            return "(ino=" + inode + ")";
        }
    }

    static Stat of(Machine machine, Inode inode) {
        return new Stat(
                new Key(machine, inode.number()),
                inode.path(),
                inode.isDirectory(),
                inode.content().size(),
                inode.content().allocated(),
                inode.times().created(),
                inode.times().modified(),
                inode.times().accessed());
    }

    @Override
    public boolean isRegularFile() {
        return !isDirectory;
    }

    @Override
    public boolean isSymbolicLink() {
        return false;
    }

    @Override
    public boolean isOther() {
        return false;
    }
}
