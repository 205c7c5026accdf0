package dev.miniwal.host.spi;

import dev.miniwal.wal.DiskException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/** An open file, under the rules of its {@link Disk}. Many threads may use it at once. */
public final class DiskFile implements AutoCloseable {
    private static final EventLog LOG = EventLog.of(DiskFile.class);

    private final Disk disk;
    private final Path path;
    private final AsynchronousFileChannel channel;

    DiskFile(Disk disk, Path path, AsynchronousFileChannel channel) {
        this.disk = disk;
        this.path = path;
        this.channel = channel;
    }

    /** The name under which the file was opened. */
    public Path path() {
        return path;
    }

    public long size() {
        return disk.perform("get the size of", path, channel::size);
    }

    /** Reads until the buffer is full or the file ends, and returns the number of bytes read. */
    public int read(ByteBuffer target, long position) {
        return disk.perform("read", path, () -> {
            int total = 0;
            for (int read = 0; read >= 0 && target.hasRemaining(); total += Math.max(read, 0)) {
                read = result(channel.read(target, position + total));
            }
            return total;
        });
    }

    /** Writes all of the buffer. If it fails, any part may have been written. */
    public void write(ByteBuffer source, long position) {
        disk.begin();
        try {
            for (long at = position; source.hasRemaining(); ) {
                at += result(channel.write(source, at));
            }
        } catch (IOException e) {
            throw new DiskException("write to", path, e);
        } finally {
            disk.end();
        }
    }

    public void truncate(long size) {
        disk.perform("truncate", path, () -> channel.truncate(size));
    }

    /** {@code fsync}: makes the content and all metadata durable, but not the name. */
    public void sync() {
        disk.sync(path, channel, true);
    }

    /** {@code fdatasync}: makes the content and the size durable. */
    public void syncData() {
        disk.sync(path, channel, false);
    }

    /** Closes without syncing. It never fails, since only a sync promises anything. */
    @Override
    public void close() {
        disk.forget(this);
        try {
            channel.close();
        } catch (IOException e) {
            LOG.debug("could not close \"{}\"", path, e);
        }
    }

    private static int result(Future<Integer> finished) throws IOException {
        try {
            return finished.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
        } catch (InterruptedException e) {
            // Only a file system that ignores the same-thread executor can make get() wait.
            try {
                return result(finished);
            } finally {
                Thread.currentThread().interrupt();
            }
        }
    }
}
