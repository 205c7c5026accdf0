package dev.miniwal.spring.internal;

import dev.miniwal.database.Database;
import dev.miniwal.database.sql.PreparedStatement;
import dev.miniwal.server.Server;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.wal.WalListener;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A database that starts only if a statement comes, and knows whether it still holds what it started with. */
final class LazyDatabase implements WalListener {
    private static final Pattern PLAIN_COMMAND = Pattern.compile(
            "\\s*(select|insert|update|delete|with|begin|commit|rollback|savepoint|release)\\b",
            Pattern.CASE_INSENSITIVE);

    /** A second command, or the start of any function's name that may change a session or the engine. */
    private static final Pattern NOT_PLAIN =
            Pattern.compile(";\\s*\\S|\\b(pg_|injection_points_|set_config|setval)", Pattern.CASE_INSENSITIVE);

    private static final String POSITIONS =
            "select seqrelid::int8, last_value, is_called from pg_sequence, pg_get_sequence_data(seqrelid::regclass)";

    /** Where a sequence stands. */
    record Position(long oid, long value, boolean called) {}

    private final SimDisk disk;
    private @Nullable Database database;
    private @Nullable Server server;
    private @Nullable PreparedStatement positions;
    private @Nullable PreparedStatement rewind;
    private volatile boolean changed;

    LazyDatabase(SimDisk disk) {
        this.disk = disk;
    }

    synchronized int port() {
        if (server == null) {
            server = Server.start(database());
        }
        return server.port();
    }

    private Database database() {
        if (database == null) {
            database = Database.builder(disk.root().resolve("miniwal"))
                    .segmentMegabytes(1)
                    .listener(this)
                    .open();
        }
        return database;
    }

    synchronized boolean hasStarted() {
        return database != null;
    }

    /** Takes note of a statement. When in doubt, it counts as a change. */
    void saw(String sql) {
        if (!PLAIN_COMMAND.matcher(sql).lookingAt() || NOT_PLAIN.matcher(sql).find()) {
            markChanged();
        }
    }

    @Override
    public void committed(long endLsn, boolean synchronous) {
        markChanged();
    }

    void markChanged() {
        changed = true;
    }

    /** Whether nothing has happened that a rollback does not undo, other than to sequences. */
    synchronized boolean isReusable() {
        return !changed && (database == null || database.engine().isRunning());
    }

    synchronized Set<Position> sequences() {
        if (positions == null) {
            positions = database().connect().prepare(POSITIONS);
        }
        return positions.query().stream()
                .map(row -> new Position(row.getLong(0), row.getLong(1), row.getBoolean(2)))
                .collect(Collectors.toSet());
    }

    synchronized void rewind(Position position) {
        if (rewind == null) {
            rewind = database().connect().prepare("select setval($1::int8::regclass, $2::int8, $3::bool)");
        }
        rewind.query(position.oid, position.value, position.called);
    }

    /** Returns a disk whose forks have nothing to recover. */
    synchronized SimDisk stop() {
        end(Database::close);
        disk.syncEverything();
        return disk;
    }

    synchronized void discard() {
        end(Database::abandon);
    }

    private void end(Consumer<Database> ending) {
        if (server != null) {
            server.close();
        }
        if (database != null) {
            ending.accept(database);
        }
    }
}
