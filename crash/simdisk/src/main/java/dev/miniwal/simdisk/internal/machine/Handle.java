package dev.miniwal.simdisk.internal.machine;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.DSYNC;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.miniwal.simdisk.internal.store.Content;
import dev.miniwal.simdisk.internal.store.Inode;
import dev.miniwal.simdisk.model.Fault;
import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.simdisk.model.Operation.Kind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileLock;
import java.nio.channels.NonReadableChannelException;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.OverlappingFileLockException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An open file or directory, and the system calls on it. A crash ends it for good. Any thread may use it. */
public final class Handle {
    /** In place of a position: use the handle's own, and move it. */
    public static final long CURRENT_POSITION = -1;

    static final long MAX_FILE_SIZE = 1L << 44;
    static final String NO_SPACE = "No space left on device";

    private final Machine machine;
    private final Inode inode;
    private final OpenMode mode;
    private final int life;
    private volatile boolean open = true;
    private long cursor;

    Handle(Machine machine, Inode inode, OpenMode mode) {
        this.machine = machine;
        this.inode = inode;
        this.mode = mode;
        this.life = machine.fence().life();
        inode.opened();
    }

    /** Fills the buffers in turn. Gives the count of bytes, or -1 at the end of the file. */
    public long read(List<ByteBuffer> targets, long position) throws IOException {
        requireReadable();
        long room = 0;
        for (ByteBuffer target : targets) {
            if (target.isReadOnly()) {
                throw new IllegalArgumentException("Read-only buffer");
            }
            room += target.remaining();
        }
        long wanted = room;
        Machine.Plan plan = () -> {
            long start = position == CURRENT_POSITION ? cursor : position;
            return request(
                    Kind.READ, start, inode.content().slice(start, wanted).size());
        };
        return machine.perform(0, plan, (read, fault) -> {
            if (inode.isDirectory() && wanted > 0) {
                throw new IOException("Is a directory");
            }
            Content bytes = damage(inode.content().slice(read.offset(), read.length()), read, fault);
            for (ByteBuffer target : targets) {
                int part = target.remaining();
                bytes.slice(0, part).copyTo(target);
                bytes = bytes.slice(part, bytes.size());
            }
            cursor += position == CURRENT_POSITION ? read.length() : 0;
            return read.length() == 0 && wanted > 0 ? -1 : read.length();
        });
    }

    /** Gives the count of bytes written, which a fault or a full disk can make short. */
    public long write(List<ByteBuffer> sources, long position) throws IOException {
        requireWritable();
        Content bytes = sources.stream().map(Content::of).reduce(Content.EMPTY, Content::append);
        Machine.Plan plan = () -> {
            // Linux appends even when it is given a position.
            long start = position == CURRENT_POSITION ? cursor : position;
            return request(Kind.WRITE, mode.has(APPEND) ? inode.content().size() : start, bytes.size());
        };
        long written = machine.perform(0, plan, (write, fault) -> {
            long length = store(write, damage(bytes, write, fault), fault);
            cursor = position == CURRENT_POSITION ? write.offset() + length : cursor;
            return length;
        });
        if (written > 0 && (mode.has(SYNC) || mode.has(DSYNC))) {
            force(mode.has(SYNC));
        }
        long left = written;
        for (ByteBuffer source : sources) {
            int part = (int) Math.min(left, source.remaining());
            source.position(source.position() + part);
            left -= part;
        }
        return written;
    }

    private long store(Operation write, Content bytes, @Nullable Fault fault) throws IOException {
        if (bytes.size() == 0) {
            return 0;
        } else if (write.offset() > MAX_FILE_SIZE - bytes.size()) {
            throw new IOException("File too large");
        }
        long length =
                lengthThatFits(write.offset(), fault instanceof Fault.ShortWrite cap ? cap.bytes() : bytes.size());
        if (length == 0) {
            throw new IOException(NO_SPACE);
        }
        Operation done = length < bytes.size() ? machine.tracer().shortened(write, length) : write;
        inode.setState(inode.state().write(done, bytes.slice(0, length)));
        machine.mappings().forEach(mapping -> mapping.refresh(inode, write.offset(), length));
        inode.touch(machine.clock().now());
        return length;
    }

    /** As on Linux, the write that fills the disk is short, and only the next one fails. */
    private long lengthThatFits(long position, long length) {
        long free = machine.spaceLimit();
        long fits = Math.min(length, free);
        long tooLong = length + 1;
        while (tooLong - fits > 1) {
            long middle = (fits + tooLong) / 2;
            if (machine.volume().spaceToWrite(inode, position, middle) <= free) {
                fits = middle;
            } else {
                tooLong = middle;
            }
        }
        return fits;
    }

    private Content damage(Content bytes, Operation operation, @Nullable Fault fault) {
        if (fault instanceof Fault.FlippedBit) {
            SplittableRandom random = machine.random(operation.number());
            return bytes.flip(random.nextLong(bytes.size()), random.nextInt(Byte.SIZE));
        }
        return bytes;
    }

    /** Covers what was done before the call, and not what other threads do while it waits for the device. */
    public void force(boolean withMetadata) throws IOException {
        long horizon;
        long cost;
        synchronized (machine) {
            horizon = machine.tracer().count();
            cost = machine.clock().syncNanos(inode.state(), machine.volume().profile());
        }
        machine.perform(
                cost,
                () -> request(withMetadata ? Kind.SYNC : Kind.DATASYNC, 0, 0),
                (sync, fault) -> {
                    if (machine.ignoresReadOnlySyncs() && !mode.has(WRITE) && !inode.isDirectory()) {
                        machine.tracer().failed(sync, new IOException("ignored, as its channel is read-only"));
                    } else {
                        machine.volume().sync(inode, withMetadata, horizon);
                    }
                    return sync;
                },
                fault -> {
                    inode.setState(inode.state().failSync(horizon));
                    if (fault instanceof Fault.LostNames) {
                        machine.volume().forsakeNames(inode, horizon);
                    }
                });
    }

    public void truncate(long size) throws IOException {
        if (size < 0) {
            throw new IllegalArgumentException("Negative size");
        }
        requireWritable();
        machine.perform(machine.clock().metadataNanos(), () -> request(Kind.TRUNCATE, 0, size), (truncate, fault) -> {
            inode.setState(inode.state().truncate(truncate));
            inode.touch(machine.clock().now());
            cursor = Math.min(cursor, size);
            return truncate;
        });
    }

    /** A read-only map, which counts as one read of its range. */
    public <T> T map(long position, int size, Mapping.Mapper<T> mapper) throws IOException {
        requireReadable();
        return machine.perform(0, () -> request(Kind.READ, position, size), (read, fault) -> {
            if (inode.isDirectory() || position > inode.content().size() - size) {
                throw new IOException("cannot map " + size + " bytes at " + position + " of " + inode.path()
                        + ", which has " + inode.content().size());
            }
            return Mapping.of(inode, position, size, machine.mappings(), mapper);
        });
    }

    public long size() throws IOException {
        return machine.perform(
                0,
                () -> request(Kind.STAT, 0, 0),
                (stat, fault) -> inode.content().size());
    }

    public long position() throws IOException {
        synchronized (machine) {
            checkUsable();
            return mode.has(APPEND) ? inode.content().size() : cursor;
        }
    }

    public void seek(long position) throws IOException {
        synchronized (machine) {
            checkUsable();
            cursor = position;
        }
    }

    /** All threads are one process, so a lock is never waited for: it is granted, or it overlaps and is refused. */
    public FileLock lock(boolean shared, Supplier<FileLock> range) throws IOException {
        if (shared) {
            requireReadable();
        } else {
            requireWritable();
        }
        FileLock lock = range.get(); // The JDK checks the channel's mode before the range.
        return machine.perform(0, () -> request(Kind.LOCK, 0, 0), (operation, fault) -> {
            for (RangeLock held : machine.locks()) {
                if (held.inode() == inode.number() && held.lock().overlaps(lock.position(), lock.size())) {
                    throw new OverlappingFileLockException();
                }
            }
            machine.locks().add(new RangeLock(this, inode.number(), lock));
            return lock;
        });
    }

    public boolean holds(FileLock lock) {
        synchronized (machine) {
            return machine.locks().stream().anyMatch(held -> held.lock().equals(lock));
        }
    }

    /** Like closing, this works after a crash, so that a dead program can clear up in peace. */
    public void unlock(FileLock lock) throws ClosedChannelException {
        synchronized (machine) {
            checkOpen();
            machine.locks().removeIf(held -> held.lock().equals(lock));
        }
    }

    public boolean isOpen() {
        return open;
    }

    public void close() {
        synchronized (machine) {
            if (open) {
                open = false;
                inode.closed();
                machine.locks().removeIf(held -> held.owner().equals(this));
            }
        }
    }

    public void checkOpen() throws ClosedChannelException {
        if (!open) {
            throw new ClosedChannelException();
        }
    }

    public void requireReadable() {
        if (!mode.has(READ)) {
            throw new NonReadableChannelException();
        }
    }

    public void requireWritable() {
        if (!mode.has(WRITE)) {
            throw new NonWritableChannelException();
        }
    }

    private void checkUsable() throws IOException {
        checkOpen();
        machine.fence().checkHandle(life, inode.path());
    }

    private Request request(Kind kind, long offset, long length) throws IOException {
        checkUsable();
        return new Request(kind, inode.path(), null, offset, length);
    }
}
