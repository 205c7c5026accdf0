package dev.miniwal.simdisk.internal.store;

/** A place in a directory, which is known by its inode number. Names sort by directory first. */
public record Name(long directory, String text) implements Comparable<Name> {
    @Override
    public int compareTo(Name other) {
        return directory == other.directory ? text.compareTo(other.text) : Long.compare(directory, other.directory);
    }
}
