package dev.miniwal.host.spi;

import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Makes an {@link AsynchronousFileChannel} do its work on the caller's thread. That gives a blocking channel which,
 * unlike a {@link FileChannel}, is not closed for everyone when one of its users is interrupted.
 */
final class SameThreadExecutor extends AbstractExecutorService {
    static final ExecutorService INSTANCE = new SameThreadExecutor();

    private SameThreadExecutor() {}

    @Override
    public void execute(Runnable task) {
        task.run();
    }

    @Override
    public void shutdown() {}

    @Override
    public List<Runnable> shutdownNow() {
        return List.of();
    }

    @Override
    public boolean isShutdown() {
        return false;
    }

    @Override
    public boolean isTerminated() {
        return false;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) {
        return false;
    }
}
