package dev.miniwal.testkit.junit;

import dev.miniwal.database.Database;
import dev.miniwal.engine.Engine;
import dev.miniwal.replication.spi.link.MemoryLink;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.host.Scheduler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;

/** A {@link Machine}'s standby, on a simulated disk of its own. Commits do not wait for it until it is made synchronous. */
public final class Standby {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Machine primary;
    private final Machine own;
    private final MemoryLink.Cable cable = new MemoryLink.Cable(Scheduler.system());

    Standby(Machine primary, Machine own) {
        this.primary = primary;
        this.own = own;
        primary.database().engine().slots().create("standby", true);
        try {
            primary.database().replication().makeStandby(own.directory());
            Files.writeString(
                    own.directory().resolve("postgresql.auto.conf"),
                    "primary_conninfo = 'host=primary application_name=standby'\nprimary_slot_name = standby\nwal_retrieve_retry_interval = 20ms\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        own.dialWith((address, opened) -> {
            Database running = primary.running().orElseThrow(() -> new IOException("the primary is down"));
            opened.accept(cable.connect(far -> running.replication()
                    .serveInBackground(far, address.applicationName(), primary.disk()::admitCurrentThread)));
        });
        own.database();
    }

    /** Connections that can only read. They end with a failover. */
    public DataSource dataSource() {
        return own.dataSource();
    }

    /** From now on a commit on the primary waits for this standby, as far as its {@code synchronous_commit} asks. */
    public void makeSynchronous() {
        primary.database().engine().alterSystem("synchronous_standby_names", "standby");
        primary.database().engine().reloadSettings();
    }

    /** Lets it have all that is committed so far, and then nothing more until {@link #catchUp}. */
    public void lag() {
        catchUp();
        cable.set(true, Duration.ZERO);
    }

    /**
     * Ends any lag, and waits until its queries see all that is committed so far.
     *
     * @throws IllegalStateException if that takes a minute
     */
    public void catchUp() {
        cable.set(false, Duration.ZERO);
        Engine source = primary.database().engine();
        source.flush(source.insertLsn());
        Lsn goal = source.flushLsn();
        long start = System.nanoTime();
        while (own.database().engine().replayLsn().orElseThrow().compareTo(goal) < 0) {
            own.database().engine().requireRunning();
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new IllegalStateException(
                        "the standby has not caught up with " + goal + " in " + PATIENCE.toSeconds() + " s");
            }
            Scheduler.system().park(TimeUnit.MILLISECONDS.toNanos(1));
        }
    }

    Machine promote() {
        if (!own.database().engine().promote(PATIENCE)) {
            throw new IllegalStateException("the standby was not promoted in " + PATIENCE.toSeconds() + " s");
        }
        return own;
    }

    void discard() {
        own.discard();
    }
}
