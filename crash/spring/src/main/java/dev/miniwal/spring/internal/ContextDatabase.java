package dev.miniwal.spring.internal;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.testkit.spi.relay.Switchboard;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;

/**
 * What one context's pool is connected to. During a test that needs a machine, it is that machine. At all other times it
 * is a database of this class, on which the context migrates, a class runs its {@code @BeforeAll}, and beans close.
 *
 * <p>The other tests run there too. Most of them roll back, and then the next can go on without a start.
 */
final class ContextDatabase {
    private final Switchboard board = new Switchboard();
    private final BlockSequences sequences = new BlockSequences(board.dataSource());
    private LazyDatabase current = new LazyDatabase(SimDisk.create(1));
    private @Nullable StartingPoint migrated;

    /** What the current database was forked from, once a test has run on it. */
    private @Nullable StartingPoint testedFrom;

    ContextDatabase() {
        // The application runs on when its test cuts the power, and its pool should not have to find that out.
        board.spareIdleClients();
        board.connect(current::port);
    }

    Switchboard board() {
        return board;
    }

    /** Forgets what earlier classes did outside their tests. */
    synchronized void beginClass() {
        replace(saveMigrationsOnce());
        sequences.restore();
    }

    /** Keeps all that has been written so far. */
    synchronized StartingPoint save() {
        saveMigrationsOnce();
        return stopAndFork();
    }

    /** For a test that needs no machine. */
    synchronized void beginTest(StartingPoint start) {
        saveMigrationsOnce();
        if (!start.equals(testedFrom) || !current.isReusable()) {
            replace(start);
            sequences.restore();
            testedFrom = start;
        }
        board.onStatement(current::saw);
    }

    synchronized void endTest(StartingPoint start) {
        LazyDatabase used = current;
        if (!used.isReusable() || !board.isAtRest()) {
            replace(start);
            return;
        }
        // Any statement between two tests counts as a change, since nothing would rewind the sequences after it.
        board.onStatement(sql -> used.markChanged());
        if (used.hasStarted()) {
            rewindSequences(start);
        }
    }

    private void rewindSequences(StartingPoint start) {
        Set<LazyDatabase.Position> found = current.sequences();
        found.stream()
                .filter(LazyDatabase.Position::called)
                .forEach(position -> sequences.remember(position.oid(), position.value()));
        start.sequences().stream()
                .filter(position -> !found.contains(position) && !sequences.carries(position.oid()))
                .forEach(current::rewind);
        board.tellSessions("discard sequences");
    }

    /** Makes way for a test's machine, which {@code start} must connect to the board. */
    synchronized void handOver(Runnable start) {
        saveMigrationsOnce();
        discard();
        start.run();
        sequences.restore();
    }

    synchronized void takeBack(Runnable end, StartingPoint start) {
        sequences.remember();
        end.run();
        connect(start);
    }

    synchronized void close() {
        board.disconnect();
        current.discard();
        board.close();
    }

    private StartingPoint saveMigrationsOnce() {
        if (migrated == null) {
            sequences.find();
            migrated = stopAndFork();
        }
        return migrated;
    }

    private StartingPoint stopAndFork() {
        disconnect();
        StartingPoint saved = new StartingPoint(current.stop());
        connect(saved);
        return saved;
    }

    private void replace(StartingPoint start) {
        discard();
        connect(start);
    }

    private void discard() {
        disconnect();
        current.discard();
    }

    private void disconnect() {
        if (current.hasStarted()) {
            sequences.remember();
        }
        board.disconnect();
        testedFrom = null;
    }

    private void connect(StartingPoint start) {
        current = start.fork();
        board.connect(current::port);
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
