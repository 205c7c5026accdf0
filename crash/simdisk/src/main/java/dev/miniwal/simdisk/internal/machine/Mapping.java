package dev.miniwal.simdisk.internal.machine;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.miniwal.simdisk.internal.store.Inode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.List;

/**
 * A read-only memory map. Only the JDK can make one that libraries are able to unmap, so it maps a copy of the range in
 * a real file with no name. Later writes to the simulated file are repeated there, through a second map.
 */
public final class Mapping {
    private final long inode;
    private final long start;
    private final ByteBuffer copy;

    /** Makes the program's own map of the whole of a real file. */
    public interface Mapper<T> {
        T map(FileChannel real) throws IOException;
    }

    private Mapping(long inode, long start, ByteBuffer copy) {
        this.inode = inode;
        this.start = start;
        this.copy = copy;
    }

    static <T> T of(Inode file, long start, int size, List<Mapping> mappings, Mapper<T> mapper) throws IOException {
        try (FileChannel real =
                FileChannel.open(Files.createTempFile("simdisk", ".map"), READ, WRITE, DELETE_ON_CLOSE)) {
            Mapping mapping = new Mapping(file.number(), start, real.map(FileChannel.MapMode.READ_WRITE, 0, size));
            mapping.refresh(file, start, size);
            mappings.add(mapping);
            return mapper.map(real);
        }
    }

    /** Follows a change to a range of some file. */
    void refresh(Inode file, long position, long length) {
        long from = Math.max(start, position);
        long to = Math.min(start + copy.capacity(), position + length);
        if (file.number() == inode && from < to) {
            file.content().slice(from, to - from).copyTo(copy.position((int) (from - start)));
        }
    }
}
