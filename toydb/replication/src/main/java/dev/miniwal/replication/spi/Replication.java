package dev.miniwal.replication.spi;

import static java.util.Objects.requireNonNull;

import dev.miniwal.archive.spi.restore.IncomingLog;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.engine.settings.SynchronousCommit;
import dev.miniwal.engine.spi.directory.DataFiles;
import dev.miniwal.engine.spi.standby.ReplayControl;
import dev.miniwal.engine.spi.standby.Replicator;
import dev.miniwal.engine.spi.standby.ShippedLog;
import dev.miniwal.host.spi.Host;
import dev.miniwal.replication.internal.Threads;
import dev.miniwal.replication.internal.receive.WalReceiver;
import dev.miniwal.replication.internal.send.Senders;
import dev.miniwal.replication.internal.send.WalSender;
import dev.miniwal.replication.spi.backup.BackupCopier;
import dev.miniwal.replication.spi.backup.DirectorySink;
import dev.miniwal.replication.spi.link.Dialer;
import dev.miniwal.replication.spi.link.Link;
import dev.miniwal.replication.spi.status.ReceiverStatus;
import dev.miniwal.replication.spi.status.ReplicationSettings;
import dev.miniwal.replication.spi.status.SenderStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Both ends of one engine's replication. Give it to the engine's builder; it can be used once that has opened. */
public final class Replication implements Replicator {
    private record Attached(WalSender.Ground sending, WalReceiver.Ground receiving) {}

    private final Dialer dialer;
    private @Nullable Attached attached;
    private volatile @Nullable WalReceiver receiver;

    public Replication(Dialer dialer) {
        this.dialer = dialer;
    }

    @Override
    public void attach(Host host, ShippedLog log) {
        Threads threads = new Threads(host.scheduler());
        attached = new Attached(
                new WalSender.Ground(
                        log,
                        new Senders(log, host.newWaitQueue()),
                        threads,
                        host.disk(),
                        host.scheduler(),
                        host.clock(),
                        host.instruments()),
                new WalReceiver.Ground(
                        log, dialer, threads, host.scheduler(), host.clock(), host.fuse(), new AtomicReference<>("")));
    }

    private WalSender.Ground ground() {
        return requireNonNull(attached).sending;
    }

    /** Speaks the replication protocol on a link that has logged in, until it ends. It closes the link. */
    public void serve(Link link, String applicationName) {
        ground().threads().opened(link);
        try {
            WalSender.serve(ground(), link, applicationName);
        } finally {
            ground().threads().close(link);
        }
    }

    /** The same on a thread of its own, which runs {@code first} before anything else. */
    public void serveInBackground(Link link, String applicationName, Runnable first) {
        ground().threads().opened(link);
        ground().threads().start("miniwal standby " + applicationName, () -> {
            first.run();
            serve(link, applicationName);
        });
    }

    /** Makes a directory that starts as a standby, as {@code pg_basebackup -R} would, but for {@code primary_conninfo}. */
    public void makeStandby(Path directory) throws IOException {
        new BackupCopier(ground().disk(), ground().log(), new DirectorySink(directory))
                .copy("standby", Optional.of("base_backup"));
        Files.createFile(new DataFiles(directory).forRestores().standbySignal());
    }

    /** Waits for the synchronous standbys, as far as the level asks. Returns false if it is cancelled first. */
    public boolean awaitStandbys(long commitEndLsn, SynchronousCommit level, BooleanSupplier cancelled) {
        return ground().senders().await(commitEndLsn, level, cancelled);
    }

    /** Makes the commits that wait check whether they are cancelled. */
    public void wake() {
        ground().senders().update();
    }

    public List<SenderStatus> senders() {
        return ground().senders().list();
    }

    public Optional<ReceiverStatus> receiver() {
        return Optional.ofNullable(receiver).flatMap(WalReceiver::status);
    }

    /** Empty unless the engine opened in recovery. */
    public Optional<ReplayControl> replay() {
        return ground().log().replay();
    }

    @Override
    public String primary() {
        Settings settings = ground().log().settings();
        return settings.get(ReplicationSettings.PRIMARY_CONNINFO)
                .map(primary -> primary.text() + " " + settings.get(ReplicationSettings.PRIMARY_SLOT_NAME))
                .orElse("");
    }

    @Override
    public Optional<Receiver> receive(IncomingLog incoming, Runnable ended) {
        Settings settings = ground().log().settings();
        return settings.get(ReplicationSettings.PRIMARY_CONNINFO).map(primary -> {
            WalReceiver started = new WalReceiver(
                    requireNonNull(attached).receiving,
                    primary,
                    settings.get(ReplicationSettings.PRIMARY_SLOT_NAME),
                    incoming);
            started.start(ended);
            receiver = started;
            return started;
        });
    }

    @Override
    public void reloaded() {
        wake();
    }

    @Override
    public void drain(long endLsn) {
        ground().senders().drain(endLsn);
    }

    @Override
    public void stop() {
        ground().threads().stop();
    }
}
