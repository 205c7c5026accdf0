package dev.miniwal.storage.spi;

import dev.miniwal.engine.Engine;
import dev.miniwal.engine.EngineBuilder;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.host.Environment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/** A data directory on a simulated disk, in a seeded world that the calling thread is part of. */
final class Site implements AutoCloseable {
    static final int EFFORT = Integer.getInteger("miniwal.effort", 1);

    final SimDisk disk;
    final Path directory;
    Storage storage;

    private final Environment world;
    private final Map<String, String> settings = new LinkedHashMap<>();

    Site(long seed, String... assignments) {
        disk = SimDisk.create(seed);
        directory = disk.root().resolve("data");
        world = Environment.seeded(seed);
        set("shared_buffers=128kB", "wal_buffers=256kB", "min_wal_size=2MB", "wal_preallocate=off");
        set(assignments);
    }

    Site set(String... assignments) {
        for (String assignment : assignments) {
            settings.put(assignment.split("=")[0], assignment.split("=", -1)[1]);
        }
        return this;
    }

    Site open() {
        EngineBuilder builder = Engine.builder(directory).environment(world).segmentMegabytes(1);
        settings.forEach(builder::set);
        storage = Storage.open(builder);
        return this;
    }

    Engine engine() {
        return storage.engine();
    }

    Client connect() {
        return new Client(storage);
    }

    void kill() {
        if (storage != null) {
            engine().abandon();
        }
    }

    void cutPowerAndRecover(Survival survival) {
        kill();
        disk.cutPower(survival);
        open();
    }

    void restart() {
        close();
        open();
    }

    StorageCheck.Report check() {
        return StorageCheck.run(directory, record -> {});
    }

    Path file(int relation) {
        return directory.resolve("base/" + relation);
    }

    /** The records that some work logs. */
    List<LogRecord> logOf(Runnable work) {
        Lsn from = engine().insertLsn();
        work.run();
        Lsn to = new Lsn(connect().session.emitMessage(false, "end", new byte[0]));
        engine().flush(to);
        try (Stream<LogRecord> records = engine().read(from, to)) {
            List<LogRecord> all = records.toList();
            return all.subList(0, all.size() - 1);
        }
    }

    /** Lets the other threads run, in virtual time. */
    void pass(Duration time) {
        world.scheduler().sleep(time.toNanos());
    }

    /** Starts work on another thread, and lets it run until it ends or waits. */
    <T> Task<T> meanwhile(Callable<T> work) {
        Task<T> task = start(work);
        pass(Duration.ofSeconds(1));
        return task;
    }

    <T> Task<T> start(Callable<T> work) {
        return new Task<>(work);
    }

    final class Task<T> {
        private final FutureTask<T> future;
        private final Thread thread;

        private Task(Callable<T> work) {
            future = new FutureTask<>(work);
            thread = world.scheduler().start("client", future);
        }

        boolean isWaiting() {
            pass(Duration.ofSeconds(1));
            return !future.isDone();
        }

        void interrupt() {
            thread.interrupt();
        }

        T result() {
            world.scheduler().join(thread);
            try {
                return future.get();
            } catch (ExecutionException e) {
                if (e.getCause() instanceof RuntimeException thrown) {
                    throw thrown;
                }
                throw new AssertionError(e.getCause());
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }

    @Override
    public void close() {
        storage.close();
    }
}
