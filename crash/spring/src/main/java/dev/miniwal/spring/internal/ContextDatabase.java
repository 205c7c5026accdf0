package dev.miniwal.spring.internal;

import dev.miniwal.database.Database;
import dev.miniwal.server.Server;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.testkit.spi.relay.Switchboard;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;

/**
 * What one context's pool is connected to. During a test that is the test's machine. At all other times it is a
 * database of this class, on which the context migrates, a class runs its {@code @BeforeAll}, and beans close.
 */
final class ContextDatabase {
    private final Switchboard board = new Switchboard();
    private final BlockSequences sequences = new BlockSequences(board.dataSource());
    private LazyDatabase idle = new LazyDatabase(SimDisk.create(1));
    private @Nullable SimDisk migrated;

    /** A database that starts only if a statement comes. */
    private static final class LazyDatabase {
        private final SimDisk disk;
        private @Nullable Database database;
        private @Nullable Server server;

        LazyDatabase(SimDisk disk) {
            this.disk = disk;
        }

        synchronized int port() {
            if (server == null) {
                database = Database.builder(disk.root().resolve("miniwal"))
                        .segmentMegabytes(1)
                        .open();
                server = Server.start(database);
            }
            return server.port();
        }

        /** Returns a disk whose forks have nothing to recover. */
        synchronized SimDisk stop() {
            if (server != null && database != null) {
                server.close();
                database.close();
            }
            disk.syncEverything();
            return disk;
        }
    }

    ContextDatabase() {
        // The application runs on when its test cuts the power, and its pool should not have to find that out.
        board.spareIdleClients();
        board.connect(idle::port);
    }

    Switchboard board() {
        return board;
    }

    /** Forgets what earlier classes did outside their tests. */
    synchronized void beginClass() {
        SimDisk start = migrated();
        stop();
        idleOn(start);
        sequences.restore();
    }

    /** Makes way for a test's machine, and returns the disk that it starts from. */
    synchronized SimDisk handOver() {
        migrated();
        return stop();
    }

    BlockSequences sequences() {
        return sequences;
    }

    synchronized void idleOn(SimDisk start) {
        idle = new LazyDatabase(start.fork());
        board.connect(idle::port);
    }

    synchronized void close() {
        stop();
        board.close();
    }

    private SimDisk migrated() {
        SimDisk disk = migrated;
        if (disk == null) {
            sequences.find();
            disk = stop();
            migrated = disk;
            idleOn(disk);
        }
        return disk;
    }

    private SimDisk stop() {
        board.disconnect();
        return idle.stop();
    }

    /** A {@code DataSource} of the application's own making may ignore the properties, and tests would then commit to it. */
    void requireUsedBy(ApplicationContext context) {
        List<String> urls = new ArrayList<>();
        for (DataSource source : context.getBeansOfType(DataSource.class).values()) {
            try (Connection connection = source.getConnection()) {
                urls.add(connection.getMetaData().getURL().replaceFirst("\\?.*", ""));
            } catch (SQLException e) {
                urls.add("nowhere (" + e.getMessage() + ")");
            }
            if (urls.contains(board.jdbcUrl())) {
                return;
            }
        }
        throw new IllegalStateException(
                "@AutoConfigureMiniwal sets spring.datasource.url, but no DataSource of the context is made from that"
                        + (urls.isEmpty() ? ": it has none" : ": they lead to " + String.join(", ", urls)));
    }
}
