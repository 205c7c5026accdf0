package dev.miniwal.lab.internal.view;

import dev.miniwal.wal.EngineStoppedException;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.WalListener;
import dev.miniwal.wal.host.Scheduler;
import dev.miniwal.wal.spi.format.RecordKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Listens to one run of a database, from its start to its end. The scheduler runs one thread at a time. */
final class History implements WalListener {
    private final Scheduler clock;
    private final Tail tail;
    private final List<Commit> commits;
    private final Map<Long, Commit> waiting = new HashMap<>();
    private final List<Frame.Latency> latencies = new ArrayList<>();
    private final List<LogRecord> redone = new ArrayList<>();
    private boolean writing;
    private @Nullable String panic;

    History(Scheduler clock, Tail tail, List<Commit> commits) {
        this.clock = clock;
        this.tail = tail;
        this.commits = commits;
    }

    @Override
    public void inserted(long startLsn, long endLsn, int resourceManager, int type) {
        if (!writing) {
            writing = true;
            tail.cutAt(startLsn);
        }
        tail.add(startLsn, endLsn, resourceManager, type, owner());
        if (resourceManager == RecordKind.COMMIT.resourceManager() && type == RecordKind.COMMIT.type()) {
            Commit commit = new Commit(owner(), startLsn, endLsn, clock.nanoTime());
            commits.add(commit);
            waiting.put(endLsn, commit);
        }
    }

    /** A connection's thread has its name. The stage's own threads have none that a reader would know. */
    private static String owner() {
        String thread = Thread.currentThread().getName();
        return switch (thread) {
            case "the step itself" -> "ledger";
            case "start", "stop" -> "engine";
            default -> thread.replace("miniwal ", "");
        };
    }

    @Override
    public void committed(long endLsn, boolean synchronous) {
        Commit commit = waiting.remove(endLsn);
        if (commit != null) {
            commit.told = synchronous ? Fates.Told.ACKNOWLEDGED : Fates.Told.RETURNED_EARLY;
            long nanos = clock.nanoTime() - commit.insertedNanos;
            latencies.add(new Frame.Latency(commit.owner, nanos, synchronous, synchronous && commit.stalled));
        }
    }

    @Override
    public void created(String segment) {
        if (waiting.values().stream().anyMatch(commit -> commit.owner.equals(owner()))) {
            waiting.values().forEach(commit -> commit.stalled = true);
        }
    }

    @Override
    public void redone(LogRecord record) {
        redone.add(record);
        tail.add(record.start().value(), record.end().value(), record.resourceManager(), record.type(), "replayed");
    }

    @Override
    public void panicked(EngineStoppedException reason) {
        panic = reason.getMessage();
    }

    Optional<String> panic() {
        return Optional.ofNullable(panic);
    }

    List<Frame.Latency> takeLatencies() {
        return take(latencies);
    }

    List<LogRecord> takeRedone() {
        return take(redone);
    }

    private static <T> List<T> take(List<T> news) {
        List<T> taken = List.copyOf(news);
        news.clear();
        return taken;
    }
}
