package dev.miniwal.cli.internal.experiment.rig;

import dev.miniwal.cli.internal.Refusal;
import dev.miniwal.engine.Engine;
import dev.miniwal.engine.EngineBuilder;
import dev.miniwal.host.spi.Host;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.host.Environment;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.agrona.IoUtil;
import org.jspecify.annotations.Nullable;

/** A new folder on the user's disk. It is removed at the end, also when the JVM is told to stop. */
public final class RealDisk implements Testbed {
    private static final long SPARE_BYTES = 16 << 20;

    private final Path parent;
    private final FileStore store;
    private final Path folder;

    private final CompletableFuture<Boolean> cleanedUp = new CompletableFuture<>();

    // Guarded by this.
    private @Nullable Engine current;
    private boolean interrupted;

    public RealDisk(Path parent) throws IOException {
        if (!Files.isDirectory(parent)) {
            throw new Refusal("cannot work in \"" + parent + "\": it must be a directory that exists");
        }
        this.parent = parent.toRealPath();
        this.store = Files.getFileStore(parent);
        this.folder = Files.createTempDirectory(this.parent, "miniwal-experiment-");
        Runtime.getRuntime().addShutdownHook(new Thread(this::interrupt, "clean-up"));
    }

    @Override
    public String description() {
        return store.type() + " on " + store.name() + ", in " + parent;
    }

    @Override
    public boolean isModelled() {
        return false;
    }

    @Override
    public boolean copiesOnWrite() {
        return Set.of("btrfs", "zfs", "bcachefs", "apfs").contains(store.type());
    }

    @Override
    public void requireSpace(long bytes) {
        long needed = bytes + SPARE_BYTES;
        long free = folder.toFile().getUsableSpace();
        if (free < needed) {
            throw new Refusal("this needs " + (needed >> 20) + " MB, and \"" + parent + "\" has " + (free >> 20)
                    + " MB free; choose another -D, or a smaller --wal-segsize");
        }
    }

    @Override
    public <T> T run(UnaryOperator<EngineBuilder> setup, Function<Engine, T> trial) {
        Path data = folder.resolve("data");
        try {
            return trial.apply(open(setup.apply(Engine.builder(data))));
        } catch (WalException e) {
            refuseIfInterrupted();
            throw e;
        } finally {
            abandon();
            IoUtil.delete(data.toFile(), true);
            settle();
        }
    }

    private synchronized Engine open(EngineBuilder builder) {
        refuseIfInterrupted();
        current = builder.open();
        return current;
    }

    private synchronized void refuseIfInterrupted() {
        if (interrupted) {
            throw new Refusal("interrupted");
        }
    }

    private synchronized void abandon() {
        if (current != null) {
            current.abandon();
            current = null;
        }
    }

    /** Otherwise the next trial's first sync would pay for this one's deletions. */
    private void settle() {
        new Host(Environment.system()).disk().syncDirectory(folder);
    }

    /** Makes the trial fail, and keeps the JVM alive until the thread that ran it has cleaned up. */
    private void interrupt() {
        synchronized (this) {
            interrupted = true;
            abandon();
        }
        cleanedUp.join();
    }

    @Override
    public void close() {
        IoUtil.delete(folder.toFile(), true);
        cleanedUp.complete(true);
    }
}
