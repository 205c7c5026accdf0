package dev.miniwal.simdisk.internal.nio;

import static dev.miniwal.simdisk.internal.machine.Handle.CURRENT_POSITION;

import dev.miniwal.simdisk.internal.machine.Handle;
import dev.miniwal.simdisk.internal.machine.Mapping;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.FileLockInterruptionException;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** A channel that, like the JDK's, is closed for everyone when an interrupted thread uses it. */
class SimFileChannel extends FileChannel {
    private static final int TRANSFER_SIZE = 64 * 1024;

    /** Before JDK 21, a transfer to a position past the end did nothing. */
    private static final boolean TRANSFERS_PAST_THE_END = Runtime.version().feature() >= 21;

    private final Handle handle;

    /** The channels behind the JDK's streams and {@code Files.readAllBytes} ignore interrupts. */
    private final boolean interruptible;

    SimFileChannel(Handle handle, boolean interruptible) {
        this.handle = handle;
        this.interruptible = interruptible;
    }

    static long requireNonNegative(long value, String what) {
        if (value < 0) {
            throw new IllegalArgumentException("Negative " + what + ": " + value);
        }
        return value;
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        return (int) handle().read(List.of(target), CURRENT_POSITION);
    }

    @Override
    public long read(ByteBuffer[] targets, int offset, int length) throws IOException {
        List<ByteBuffer> chosen = range(targets, offset, length);
        return handle().read(chosen, CURRENT_POSITION);
    }

    @Override
    public int read(ByteBuffer target, long position) throws IOException {
        requireNonNegative(position, "position");
        return (int) handle().read(List.of(target), position);
    }

    @Override
    public int write(ByteBuffer source) throws IOException {
        return (int) handle().write(List.of(source), CURRENT_POSITION);
    }

    @Override
    public long write(ByteBuffer[] sources, int offset, int length) throws IOException {
        List<ByteBuffer> chosen = range(sources, offset, length);
        return handle().write(chosen, CURRENT_POSITION);
    }

    @Override
    public int write(ByteBuffer source, long position) throws IOException {
        requireNonNegative(position, "position");
        return (int) handle().write(List.of(source), position);
    }

    @Override
    public long position() throws IOException {
        return handle().position();
    }

    @Override
    public FileChannel position(long position) throws IOException {
        handle().seek(requireNonNegative(position, "position"));
        return this;
    }

    @Override
    public long size() throws IOException {
        return handle().size();
    }

    @Override
    public FileChannel truncate(long size) throws IOException {
        handle().truncate(size);
        return this;
    }

    @Override
    public void force(boolean withMetadata) throws IOException {
        handle().force(withMetadata);
    }

    @Override
    public long transferTo(long position, long count, WritableByteChannel target) throws IOException {
        requireOpen(target.isOpen());
        handle().requireReadable();
        if (target instanceof SimFileChannel file) {
            file.handle.requireWritable();
        }
        requireNonNegative(position, "position");
        ByteBuffer buffer = transferBuffer(count);
        long done = 0;
        while (done < count && read(limited(buffer, count - done), position + done) > 0) {
            done += target.write(buffer.flip());
            if (buffer.hasRemaining()) {
                break;
            }
        }
        return done;
    }

    @Override
    public long transferFrom(ReadableByteChannel source, long position, long count) throws IOException {
        requireOpen(source.isOpen());
        handle().requireWritable();
        ByteBuffer buffer = transferBuffer(count);
        if (requireNonNegative(position, "position") > size() && !TRANSFERS_PAST_THE_END) {
            return 0;
        }
        long done = 0;
        while (done < count && source.read(limited(buffer, count - done)) > 0) {
            buffer.flip();
            while (buffer.hasRemaining()) {
                done += write(buffer, position + done);
            }
        }
        return done;
    }

    @Override
    public MappedByteBuffer map(MapMode mode, long position, long size) throws IOException {
        return mapReadOnly(mode, position, size, real -> real.map(mode, 0, size));
    }

    /** See {@link SegmentMaps}. */
    final Object mapSegment(MapMode mode, long position, long size, Object arena) throws IOException {
        return mapReadOnly(mode, position, size, real -> SegmentMaps.map(real, size, arena));
    }

    private <T> T mapReadOnly(MapMode mode, long position, long size, Mapping.Mapper<T> mapper) throws IOException {
        if (!mode.equals(MapMode.READ_ONLY)) {
            throw new UnsupportedOperationException(
                    "simdisk maps a file only as READ_ONLY, as it would not see the stores: use write");
        } else if (requireNonNegative(size, "size") > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("Size exceeds Integer.MAX_VALUE");
        }
        return handle().map(requireNonNegative(position, "position"), (int) size, mapper);
    }

    @Override
    public FileLock lock(long position, long size, boolean shared) throws IOException {
        try {
            handle();
        } catch (ClosedByInterruptException interrupted) {
            throw new FileLockInterruptionException();
        }
        return tryLock(position, size, shared);
    }

    @Override
    public FileLock tryLock(long position, long size, boolean shared) throws IOException {
        // It never waits, so it takes no notice of an interrupt.
        handle.checkOpen();
        return handle.lock(shared, () -> new SimFileLock(this, handle, position, size, shared));
    }

    @Override
    protected void implCloseChannel() {
        handle.close();
    }

    private Handle handle() throws IOException {
        handle.checkOpen();
        if (interruptible && Thread.currentThread().isInterrupted()) {
            close();
            throw new ClosedByInterruptException();
        }
        return handle;
    }

    private static void requireOpen(boolean isOpen) throws ClosedChannelException {
        if (!isOpen) {
            throw new ClosedChannelException();
        }
    }

    private static ByteBuffer transferBuffer(long count) {
        return ByteBuffer.allocate((int) Math.min(requireNonNegative(count, "count"), TRANSFER_SIZE));
    }

    private static ByteBuffer limited(ByteBuffer buffer, long bytes) {
        return buffer.clear().limit((int) Math.min(bytes, buffer.capacity()));
    }

    private static List<ByteBuffer> range(ByteBuffer[] buffers, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, buffers.length);
        return Arrays.asList(buffers).subList(offset, offset + length);
    }
}
