package dev.miniwal.engine;

import dev.miniwal.engine.internal.machine.ConditionalCommit;
import dev.miniwal.engine.internal.machine.StateMachine;
import dev.miniwal.engine.internal.run.Committer;
import dev.miniwal.engine.internal.run.RunningEngine;
import dev.miniwal.engine.internal.settings.SettingsLoader;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.engine.state.Change;
import dev.miniwal.engine.state.Precondition;
import dev.miniwal.host.spi.Host;
import dev.miniwal.wal.Counter;
import dev.miniwal.wal.EngineStoppedException;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.OutcomeUnknownException;
import dev.miniwal.wal.RecoveryInProgressException;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.host.Environment;
import dev.miniwal.wal.host.InjectionPoints;
import dev.miniwal.wal.spi.commit.CommitSteps;
import dev.miniwal.wal.spi.write.Log;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A running write-ahead log, with its background agents. Safe for any thread, and an interrupt harms nobody.
 *
 * <p>A failed write or sync stops the engine. From then on, as after {@link #close()}, whatever needs the disk throws
 * {@link EngineStoppedException}; close it and open the directory again.
 *
 * <p>A standby, or a recovery that has paused at its target, is open but {@linkplain #isInRecovery() in recovery}.
 * Until it is promoted, whatever would write log or ask for its positions throws {@link RecoveryInProgressException}.
 */
public final class Engine implements AutoCloseable {
    private final RunningEngine running;
    private final Queue<Committer> spareCommitters = new ConcurrentLinkedQueue<>();

    Engine(RunningEngine running) {
        this.running = running;
    }

    /** Begins to describe an engine for a directory, which may be on any file system. */
    public static EngineBuilder builder(Path directory) {
        return new EngineBuilder(directory);
    }

    /**
     * Logs the changes as one transaction, waits until it is durable unless {@code synchronous_commit} is off, and
     * applies them.
     *
     * @return the end of the COMMIT record
     * @throws OutcomeUnknownException if the engine stops on the way; after any other exception nothing was logged
     */
    public Lsn commit(Change... changes) {
        return new Lsn(commit(machine().stepsFor(List.of(changes))));
    }

    /**
     * Commits as {@link #commit} does, if a condition holds at that place in the log. So of two threads that both want the
     * last item, one gets it. Conditional commits share a flush like any others.
     *
     * @return the end of the COMMIT record; or nothing, and then nothing was logged, and the state has caught up with all
     *     that the precondition was shown
     */
    public Optional<Lsn> commitIf(Precondition precondition, Change... changes) {
        ConditionalCommit steps = machine().stepsFor(precondition, List.of(changes));
        long endLsn = commit(steps);
        if (endLsn == 0) {
            steps.afterRefusal(running.primary().log()::flush);
            return Optional.empty();
        }
        return Optional.of(new Lsn(endLsn));
    }

    private StateMachine machine() {
        return running.state()
                .machine()
                .orElseThrow(() -> new IllegalStateException("the engine was opened without record types"));
    }

    private long commit(CommitSteps steps) {
        Committer committer = Objects.requireNonNullElseGet(
                spareCommitters.poll(), () -> running.primary().newCommitter());
        try {
            return committer.commit(settings(), steps);
        } finally {
            spareCommitters.add(committer);
        }
    }

    /** A handle through which one thread logs messages and records of its own, one transaction after another. */
    public Transaction newTransaction() {
        return new Transaction(running);
    }

    /**
     * Takes a checkpoint at full speed, and returns when it counts and old segments are cleared. In recovery it does
     * nothing, as every checkpoint that is replayed becomes a restartpoint at once.
     */
    public void checkpoint() {
        running.checkpoint();
    }

    /** Waits until the log is durable up to a position that has been inserted. */
    public void flush(Lsn lsn) {
        Log log = running.primary().log();
        // The insert position may lie past a page header that is yet to be written.
        log.flush(lsn.compareTo(insertLsn()) <= 0 ? Math.min(lsn.value(), log.reservedLsn()) : lsn.value());
    }

    /** Where the next record will start. */
    public Lsn insertLsn() {
        Log log = running.primary().log();
        return new Lsn(log.identity().layout().recordStart(log.reservedLsn()));
    }

    /** How far the log has been handed to the operating system. */
    public Lsn writeLsn() {
        return new Lsn(running.primary().log().writtenLsn());
    }

    /** How far the log is durable. */
    public Lsn flushLsn() {
        return new Lsn(running.primary().log().flushedLsn());
    }

    /**
     * The flushed records that start at or after {@code from} and end at or before {@code to}. Close the stream. It
     * throws {@link WalException} on reaching log that is gone or unreadable.
     */
    public Stream<LogRecord> read(Lsn from, Lsn to) {
        return RecordStream.of(
                running,
                from.value(),
                Collections.min(List.of(to, new Lsn(running.role().durableLsn())))
                        .value());
    }

    /** The files of {@code pg_wal}, and the calls that switch, preallocate and trim them. */
    public Segments segments() {
        return new Segments(running);
    }

    /** The replication slots, which keep log for readers. */
    public Slots slots() {
        return new Slots(running);
    }

    /** Backups, restore points and the state of archiving. */
    public Backups backups() {
        return new Backups(running);
    }

    /** Whether the engine is replaying an archive, and so writes no log. */
    public boolean isInRecovery() {
        return running.isInRecovery();
    }

    /** The end of the last record that was replayed from an archive since the engine opened. */
    public Optional<Lsn> replayLsn() {
        return running.replayLsn();
    }

    /**
     * Ends recovery: replays what the archive still has, up to any target, and goes on in a new timeline.
     *
     * @return whether that was done within the timeout; if not, it carries on in the background
     * @throws IllegalStateException if the engine is not in recovery
     */
    public boolean promote(Duration timeout) {
        return running.promote(timeout.toNanos());
    }

    /** What the control file says now. */
    public ControlInfo control() {
        return ControlInfo.of(running.directory().control().data());
    }

    /** Reads a counter. */
    public long count(Counter counter) {
        return host().instruments().total(counter);
    }

    /** For a test: the places at which it can hold the engine's threads, or make them fail. */
    public InjectionPoints injectionPoints() {
        return host().instruments().injectionPoints();
    }

    /** The threads, clock and randomness that the engine runs on. */
    public Environment environment() {
        return host().environment();
    }

    /** The settings in force. After a reload this returns another object. */
    public Settings settings() {
        return running.directory().settings().get();
    }

    /** Reads the settings files again. A mistake in them is logged, and changes nothing. */
    public void reloadSettings() {
        running.reloadSettings();
    }

    /** Sets a value in {@code miniwal.auto.conf}, or removes it if null. It takes effect at the next reload. */
    public void alterSystem(String name, @Nullable String value) {
        running.directory()
                .settings()
                .rewrite(
                        host().disk(),
                        running.directory().files().autoConf(),
                        loader -> loader.autoConfWith(name, value));
    }

    /** Empties {@code miniwal.auto.conf}. */
    public void resetSystem() {
        running.directory()
                .settings()
                .rewrite(host().disk(), running.directory().files().autoConf(), SettingsLoader::autoConfEmpty);
    }

    /** Whether the engine has been neither closed, abandoned nor stopped by a failure. */
    public boolean isRunning() {
        return !host().fuse().isBlown();
    }

    /** Throws an {@link EngineStoppedException} that says why, unless the engine {@linkplain #isRunning() runs}. */
    public void requireRunning() {
        host().fuse().check();
    }

    /**
     * Lets go as a killed process would: the engine's threads end and its lock is freed, and nothing more is written.
     * The directory can then be opened again, in this JVM too, and will be recovered.
     */
    public void abandon() {
        running.abandon();
    }

    /** Takes a shutdown checkpoint, ends the engine's threads and frees the directory. It may be called again. */
    @Override
    public void close() {
        running.close();
    }

    private Host host() {
        return running.host();
    }
}
