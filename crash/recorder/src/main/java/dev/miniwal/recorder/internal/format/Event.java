package dev.miniwal.recorder.internal.format;

import java.util.List;

/**
 * What one system call did to the directory or to the output, with descriptors and offsets already worked out. A path
 * begins at the recorded directory, which is {@code /}. Files are known by inode: the root is 1, and each {@link Create}
 * makes the next.
 */
public sealed interface Event {
    /** The file or directory that it concerns, or 0. */
    long inode();

    /** A line for a listing. */
    String describe();

    /** A place in a directory. */
    record Name(long directory, String path) {
        /** That of a file made by {@code O_TMPFILE}. */
        public static final Name NONE = new Name(0, "/(unnamed)");

        public String last() {
            return path.substring(path.lastIndexOf('/') + 1);
        }

        public String directoryPath() {
            return path.substring(0, Math.max(1, path.lastIndexOf('/')));
        }
    }

    /** A run of bytes: zeros, a part of the recording's own file, or a part of the inode {@code source} as it is then. */
    record Extent(long source, long position, long length) {
        public static final long ZEROS = -1;
        public static final long STORED = 0;

        public static long lengthOf(List<Extent> extents) {
            return extents.stream().mapToLong(Extent::length).sum();
        }
    }

    /** The order is stored. */
    enum Type {
        FILE,
        DIRECTORY,
        SYMLINK
    }

    /** Only a symbolic link has a target. */
    record Create(long inode, Name name, Type type, int mode, String target) implements Event {
        @Override
        public String describe() {
            return switch (type) {
                case FILE -> "create " + name.path();
                case DIRECTORY -> "mkdir " + name.path();
                case SYMLINK -> "symlink " + name.path() + " to " + target;
            };
        }
    }

    record Link(long inode, Name name, String original) implements Event {
        @Override
        public String describe() {
            return "link " + original + " as " + name.path();
        }
    }

    record Delete(long inode, Name name) implements Event {
        @Override
        public String describe() {
            return "delete " + name.path();
        }
    }

    record Rename(long inode, Name from, Name to) implements Event {
        @Override
        public String describe() {
            return "rename " + from.path() + " to " + to.path();
        }
    }

    record Write(long inode, String path, long offset, List<Extent> data) implements Event {
        @Override
        public String describe() {
            return "write " + path + " " + Extent.lengthOf(data) + " bytes at " + offset;
        }
    }

    record Resize(long inode, String path, long size, boolean grows) implements Event {
        @Override
        public String describe() {
            return (grows ? "extend " : "truncate ") + path + " to " + size + " bytes";
        }
    }

    record Chmod(long inode, String path, int mode) implements Event {
        @Override
        public String describe() {
            return "chmod " + path + " to " + Integer.toOctalString(mode);
        }
    }

    /** The ways to sync. The order is stored. */
    enum Method {
        FSYNC,
        FDATASYNC,
        O_SYNC,
        O_DSYNC,
        EVERYTHING,
        FAILED
    }

    /** The horizon is the number of the last event that had finished when the call began. */
    record Sync(long inode, String path, Method method, int horizon) implements Event {
        @Override
        public String describe() {
            return switch (method) {
                case FSYNC -> "sync " + path;
                case FDATASYNC -> "datasync " + path;
                case O_SYNC, O_DSYNC -> "sync " + path + " by " + method;
                case EVERYTHING -> "sync everything";
                case FAILED -> "sync " + path + " failed";
            };
        }
    }

    record Output(List<Extent> data) implements Event {
        @Override
        public long inode() {
            return 0;
        }

        @Override
        public String describe() {
            return "print " + Extent.lengthOf(data) + " bytes";
        }
    }
}
