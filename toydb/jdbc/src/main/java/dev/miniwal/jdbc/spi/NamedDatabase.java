package dev.miniwal.jdbc.spi;

import static java.util.Objects.requireNonNull;

import dev.miniwal.database.Database;
import dev.miniwal.server.spi.MemoryServer;
import dev.miniwal.simdisk.SimDisk;
import java.io.File;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A database that a URL has opened. One in memory lives until it is dropped, as nothing else could bring it back. One in
 * a directory is closed with its last connection, so that another process may have it. Any thread may call this.
 */
public final class NamedDatabase {
    private static final Map<Object, NamedDatabase> IN_USE = new ConcurrentHashMap<>();

    private final Object key;
    private final Location location;
    private final Path directory;
    private final @Nullable SimDisk disk;
    private final MemoryServer server = new MemoryServer();
    private @Nullable Database database;
    private @Nullable Object companion;
    private int connections;
    private boolean ended;

    private NamedDatabase(Object key, Location location) {
        this.key = key;
        this.location = location;
        this.disk = location.inMemory() ? SimDisk.create(1) : null;
        this.directory = disk == null ? (Path) key : disk.root().resolve("miniwal");
    }

    /** Opens the database if it is not open. */
    public static Socket connect(Location location) throws IOException {
        Object key = location.inMemory()
                ? location.name()
                : new File(location.name()).getCanonicalFile().toPath();
        while (true) {
            NamedDatabase named = IN_USE.computeIfAbsent(key, none -> new NamedDatabase(key, location));
            synchronized (named) {
                if (!named.ended) {
                    return named.admit(location);
                }
            }
        }
    }

    public static Optional<NamedDatabase> inMemory(String name) {
        return Optional.ofNullable(IN_USE.get(name));
    }

    private synchronized Socket admit(Location asked) throws IOException {
        // A simulated machine stays down until its test recovers it. A real directory has nobody else to do so.
        if (database == null || (disk == null && !database.engine().isRunning())) {
            try {
                open();
            } catch (RuntimeException e) {
                end();
                throw e;
            }
        }
        asked.parameters().forEach((name, value) -> {
            if (!value.equals(location.parameters().get(name))) {
                throw new IllegalArgumentException("the database is open already, and not with " + name + "=" + value);
            }
        });
        Socket socket = server.connect(this::release);
        connections++;
        return socket;
    }

    private synchronized void release() {
        if (--connections == 0 && disk == null) {
            end();
        }
    }

    /** Opens or recovers it, and serves it to new connections. */
    public synchronized Database open() {
        if (database != null) {
            database.abandon();
        }
        Database.Builder builder = Database.builder(directory);
        if (disk != null) {
            builder.segmentMegabytes(1);
        }
        location.parameters().forEach(builder::set);
        Database opened = builder.open();
        database = opened;
        server.serve(opened);
        return opened;
    }

    public synchronized Database database() {
        return requireNonNull(database);
    }

    /** The disk of one in memory. */
    public SimDisk disk() {
        return requireNonNull(disk);
    }

    /** The one object that another module keeps with it, for as long as it lives. */
    public synchronized <T> T companion(Class<T> type, Supplier<T> first) {
        if (companion == null) {
            companion = first.get();
        }
        return type.cast(companion);
    }

    /** Breaks its connections, stops its threads, and frees its name. */
    public synchronized void end() {
        if (ended) {
            return;
        }
        ended = true;
        try {
            server.close();
            if (database != null && disk == null) {
                database.close();
            } else if (database != null) {
                database.abandon();
            }
        } finally {
            IN_USE.remove(key, this);
        }
    }
}
