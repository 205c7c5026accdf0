package dev.miniwal.simdisk.internal.nio;

import dev.miniwal.simdisk.internal.machine.Handle;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;

/** Valid until it is released, its channel is closed, or the disk crashes. */
final class SimFileLock extends FileLock {
    private final Handle handle;

    SimFileLock(FileChannel channel, Handle handle, long position, long size, boolean shared) {
        super(channel, position, extent(position, size), shared);
        this.handle = handle;
    }

    SimFileLock(AsynchronousFileChannel channel, Handle handle, long position, long size, boolean shared) {
        super(channel, position, extent(position, size), shared);
        this.handle = handle;
    }

    /** Since JDK 19, a size of 0 locks all that follows the position. */
    private static long extent(long position, long size) {
        return size == 0 && Runtime.version().feature() >= 19 ? Long.MAX_VALUE - Math.max(0, position) : size;
    }

    @Override
    public boolean isValid() {
        return handle.holds(this);
    }

    @Override
    public void release() throws IOException {
        handle.unlock(this);
    }
}
