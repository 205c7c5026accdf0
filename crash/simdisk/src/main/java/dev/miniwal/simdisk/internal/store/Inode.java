package dev.miniwal.simdisk.internal.store;

import java.nio.file.attribute.FileTime;

/** A file or directory, apart from its name. The machine's monitor guards it. */
public final class Inode {
    /** These are not subject to power cuts: a file that survives keeps its latest times. */
    public record Times(FileTime created, FileTime modified, FileTime accessed) {}

    private final long number;
    private final boolean directory;
    private FileState state = FileState.EMPTY;
    private Times times;

    /** The latest name, kept after a removal for the trace's sake. */
    String path;

    boolean linked = true;
    int openHandles;

    Inode(long number, boolean directory, String path, Times times) {
        this.number = number;
        this.directory = directory;
        this.path = path;
        this.times = times;
    }

    /** The same file on another volume, where nobody has it open. */
    Inode copy() {
        Inode copy = new Inode(number, directory, path, times);
        copy.state = state;
        copy.linked = linked;
        return copy;
    }

    public long number() {
        return number;
    }

    public boolean isDirectory() {
        return directory;
    }

    public String path() {
        return path;
    }

    public Content content() {
        return state.visible();
    }

    public FileState state() {
        return state;
    }

    public void setState(FileState state) {
        this.state = state;
    }

    public Times times() {
        return times;
    }

    public void setTimes(Times times) {
        this.times = times;
    }

    public void touch(FileTime now) {
        times = new Times(times.created(), now, times.accessed());
    }

    public void opened() {
        openHandles++;
    }

    public void closed() {
        openHandles--;
    }

    String pathOf(String child) {
        return path.equals("/") ? "/" + child : path + "/" + child;
    }
}
