package dev.miniwal.testkit.junit;

import dev.miniwal.database.Database;
import dev.miniwal.server.Server;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Fault;
import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.simdisk.model.When;
import dev.miniwal.testkit.spi.explain.Cut;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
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

    private final SimDisk disk;
    private final Function<Path, Database> opener;
    private BooleanSupplier beyondRecovery = () -> false;
    private @Nullable Database database;
    private @Nullable Server server;

    Machine(SimDisk disk, Function<Path, Database> opener) {
        this.disk = disk;
        this.opener = opener;
        disk.startTrace();
        Cut.recordCallers(disk);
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
        return server().jdbcUrl();
    }

    /** Unpooled connections to {@link #jdbcUrl()}. */
    public DataSource dataSource() {
        return server().dataSource();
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
        requireOwnCrash();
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
        requireOwnCrash();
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

    /** A crash test's body may crash and recover by itself, but must not undo the cut that is being tested. */
    synchronized void stayDownOnce(BooleanSupplier cut) {
        beyondRecovery = cut;
    }

    private void requireOwnCrash() {
        if (beyondRecovery.getAsBoolean()) {
            throw new IllegalStateException("the crash test has cut the power");
        }
    }

    /** Stops cleanly, so that forks of the disk have nothing to recover. */
    synchronized void shutDown() {
        if (database != null) {
            database.close();
        }
    }

    /** Frees the threads and the port, whatever state the test has left them in. */
    synchronized void discard() {
        kill();
        if (server != null) {
            server.close();
        }
    }

    private Database open() {
        return opener.apply(disk.root().resolve("miniwal"));
    }

    private synchronized Server server() {
        if (server == null) {
            server = Server.start(database());
        }
        return server;
    }
}
