package dev.miniwal.testkit.junit;

import dev.miniwal.database.Database;
import dev.miniwal.database.spi.StatementListener;
import dev.miniwal.jdbc.spi.NamedDatabase;
import dev.miniwal.replication.spi.link.Dialer;
import dev.miniwal.replication.spi.link.TcpDialer;
import dev.miniwal.server.Server;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Fault;
import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.simdisk.model.When;
import dev.miniwal.testkit.spi.explain.Cut;
import dev.miniwal.testkit.spi.relay.Switchboard;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * One test's simulated computer: a disk, and a database and its server that start when first asked for.
 *
 * <p>Any thread may call it. A crash shuts every earlier thread out of the disk, and so out of the embedded database,
 * except for the one that calls {@link #recover()}. JDBC clients on any thread need only connect again.
 */
public final class Machine {
    private static final Set<Operation.Kind> SYNCS = Set.of(Operation.Kind.SYNC, Operation.Kind.DATASYNC);

    /** Opens a machine's database. */
    interface Opener {
        Database open(Path directory, StatementListener listener, Dialer dialer);
    }

    private final Opener opener;
    private final Optional<Switchboard> board;
    private volatile StatementListener statements = sql -> {};
    private volatile @Nullable RuntimeException failureToStart;
    private volatile SimDisk disk;
    private volatile @Nullable Database database;
    private @Nullable Standby standby;
    private boolean isNamed;
    private Dialer dialer = new TcpDialer();
    private volatile @Nullable Server server;

    /** With a switchboard, JDBC clients come by way of that. */
    Machine(SimDisk disk, Opener opener, Optional<Switchboard> board) {
        this.disk = disk;
        this.opener = opener;
        this.board = board;
        disk.startTrace();
        Cut.recordCallers(disk);
        board.ifPresent(front -> front.connect(this::port));
    }

    /**
     * The machine under {@code jdbc:miniwal:mem:NAME}, which the test or its application has connected to.
     *
     * @throws IllegalArgumentException if that name is not in use
     */
    public static Machine named(String name) {
        NamedDatabase named = NamedDatabase.inMemory(name)
                .orElseThrow(() -> new IllegalArgumentException("nothing has connected to jdbc:miniwal:mem:" + name));
        return named.companion(Machine.class, () -> {
            Machine machine =
                    new Machine(named.disk(), (directory, listener, dialer) -> named.open(), Optional.empty());
            machine.database = named.database();
            machine.isNamed = true;
            return machine;
        });
    }

    /** The disk, for its trace and for faults more exact than those here. */
    public SimDisk disk() {
        return disk;
    }

    /**
     * The database in the disk's directory {@code /miniwal}. Each recovery makes a new one.
     *
     * @throws IllegalStateException if the machine is down
     */
    public synchronized Database database() {
        if (disk.isDown()) {
            throw new IllegalStateException("the machine is down: call recover() first");
        }
        if (database == null) {
            database = open();
        }
        return database;
    }

    /** The database's URL for PostgreSQL's driver, on a loopback port. It stays the same through crashes. */
    public String jdbcUrl() {
        String direct = server().jdbcUrl();
        return board.map(Switchboard::jdbcUrl).orElse(direct);
    }

    /** Unpooled connections to {@link #jdbcUrl()}. */
    public DataSource dataSource() {
        DataSource direct = server().dataSource();
        return board.map(Switchboard::dataSource).orElse(direct);
    }

    /** Ends the program, as SIGKILL does. What it had not synced stays visible, and a later power cut can take it. */
    public synchronized void kill() {
        disk.halt();
        if (database != null) {
            database.abandon();
        }
    }

    /** Ends the program, and leaves one of the states that the disk's profile allows, picked by seed. */
    public void cutPower() {
        cutPower(Survival.SEEDED);
    }

    /** As {@link #cutPower()}, with a say in how much of what was unsynced survives. */
    public synchronized void cutPower(Survival survival) {
        kill();
        disk.cutPower(survival);
        disk.halt();
    }

    /** Makes the next sync of any file or directory fail. If none comes, the test fails. */
    public void failNextSync() {
        disk.inject(When.matching("the next sync", operation -> SYNCS.contains(operation.kind())), Fault.ioError());
    }

    /**
     * Leaves no free space. Overwriting needs none, except under the {@code COW} profile, so a database goes on
     * committing until its log needs a new segment.
     */
    public void fillDisk() {
        disk.setCapacity(0);
    }

    /** Kills the program if it still runs, frees the disk's space, and recovers the database if there was one. */
    public synchronized void recover() {
        kill();
        disk.setCapacity(Long.MAX_VALUE);
        disk.restart();
        if (database != null) {
            Database recovered = open();
            database = recovered;
            if (server != null) {
                server.serve(recovered);
            }
        }
    }

    /** A second machine that streams this one's log and answers queries. The first call makes it, from a backup. */
    public synchronized Standby standby() {
        if (isNamed) {
            throw new IllegalStateException("a standby needs a machine from @Simulated, and not one from a URL");
        } else if (standby == null) {
            Machine other = new Machine(SimDisk.create(1), opener, Optional.empty());
            standby = new Standby(this, other);
        }
        return standby;
    }

    /**
     * Loses this machine and its disk for good, and promotes the standby, which goes on under this one's URL and {@link #dataSource()}. What had
     * not reached the standby is gone.
     *
     * @throws IllegalStateException if there is no standby
     */
    public synchronized void failOver() {
        if (standby == null) {
            throw new IllegalStateException(
                    "there is no standby: call standby() before the work that it should receive");
        }
        kill();
        Machine successor = standby.promote();
        standby = null;
        disk = successor.disk;
        database = successor.database();
        successor.closeServer();
        if (server != null) {
            server.serve(database());
        }
    }

    Path directory() {
        return disk.root().resolve("miniwal");
    }

    synchronized void dialWith(Dialer own) {
        dialer = own;
    }

    /** The database, unless it is down or has not started. It takes no lock. */
    Optional<Database> running() {
        return Optional.ofNullable(database).filter(open -> open.engine().isRunning());
    }

    void onStatement(StatementListener listener) {
        statements = listener;
    }

    /** The server's own port. */
    int port() {
        try {
            return server().port();
        } catch (RuntimeException e) {
            failureToStart = e;
            throw e;
        }
    }

    Optional<Throwable> failureToStart() {
        return Optional.ofNullable(failureToStart);
    }

    /** Stops cleanly, so that forks of the disk have nothing to recover. */
    synchronized void shutDown() {
        if (database != null) {
            database.close();
        }
    }

    /** Frees the threads and the port, whatever state the test has left them in. */
    void discard() {
        board.ifPresent(Switchboard::disconnect);
        kill();
        closeServer();
        if (standby != null) {
            standby.discard();
        }
    }

    private void closeServer() {
        Server started = server;
        if (started != null) {
            started.close();
        }
    }

    private Database open() {
        return opener.open(directory(), sql -> statements.starting(sql), dialer);
    }

    /** It takes no lock once the server runs, since a crash test's body may be held with it. */
    private Server server() {
        Server started = server;
        return started != null ? started : startServer();
    }

    private synchronized Server startServer() {
        if (server == null) {
            server = Server.start(database());
        }
        return server;
    }
}
