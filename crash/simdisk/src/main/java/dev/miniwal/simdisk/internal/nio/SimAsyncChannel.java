package dev.miniwal.simdisk.internal.nio;

import static dev.miniwal.simdisk.internal.nio.SimFileChannel.requireNonNegative;

import dev.miniwal.simdisk.internal.machine.Handle;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.CompletionHandler;
import java.nio.channels.FileLock;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Asynchronous in name only: all work is done, and every handler called, on the calling thread before it returns. */
final class SimAsyncChannel extends AsynchronousFileChannel {
    private final Handle handle;

    private interface Call<V> {
        V run() throws IOException;
    }

    SimAsyncChannel(Handle handle) {
        this.handle = handle;
    }

    @Override
    public CompletableFuture<Integer> read(ByteBuffer target, long position) {
        return complete(() -> (int) handle.read(List.of(target), requireNonNegative(position, "position")));
    }

    @Override
    public <A> void read(
            ByteBuffer target, long position, A attachment, CompletionHandler<Integer, ? super A> handler) {
        report(() -> read(target, position), attachment, handler);
    }

    @Override
    public CompletableFuture<Integer> write(ByteBuffer source, long position) {
        return complete(() -> (int) handle.write(List.of(source), requireNonNegative(position, "position")));
    }

    @Override
    public <A> void write(
            ByteBuffer source, long position, A attachment, CompletionHandler<Integer, ? super A> handler) {
        report(() -> write(source, position), attachment, handler);
    }

    @Override
    public CompletableFuture<FileLock> lock(long position, long size, boolean shared) {
        return complete(() -> tryLock(position, size, shared));
    }

    @Override
    public <A> void lock(
            long position, long size, boolean shared, A attachment, CompletionHandler<FileLock, ? super A> handler) {
        report(() -> lock(position, size, shared), attachment, handler);
    }

    @Override
    public FileLock tryLock(long position, long size, boolean shared) throws IOException {
        return handle.lock(shared, () -> new SimFileLock(this, handle, position, size, shared));
    }

    @Override
    public long size() throws IOException {
        return handle.size();
    }

    @Override
    public AsynchronousFileChannel truncate(long size) throws IOException {
        handle.truncate(size);
        return this;
    }

    @Override
    public void force(boolean withMetadata) throws IOException {
        handle.force(withMetadata);
    }

    @Override
    public boolean isOpen() {
        return handle.isOpen();
    }

    @Override
    public void close() {
        handle.close();
    }

    /** An I/O error goes into the future, but a wrong argument is thrown at once. */
    private static <V> CompletableFuture<V> complete(Call<V> call) {
        try {
            return CompletableFuture.completedFuture(call.run());
        } catch (IOException failure) {
            return CompletableFuture.failedFuture(failure);
        }
    }

    private static <V, A> void report(
            Supplier<CompletableFuture<V>> call, A attachment, CompletionHandler<V, ? super A> handler) {
        Objects.requireNonNull(handler, "handler");
        CompletableFuture<V> done = call.get();
        Throwable failure = done.handle((value, thrown) -> thrown).join();
        if (failure == null) {
            handler.completed(done.join(), attachment);
        } else {
            handler.failed(failure, attachment);
        }
    }
}
