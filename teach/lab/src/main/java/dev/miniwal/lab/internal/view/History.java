package dev.miniwal.lab.internal.view;

import dev.miniwal.lab.internal.fate.Commit;
import dev.miniwal.lab.internal.fate.Promises;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.wal.EngineStoppedException;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.WalListener;
import dev.miniwal.wal.spi.format.RecordKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Listens to one run of a database, from its start to its end. The scheduler runs one thread at a time. */
final class History implements WalListener {
    /** A commit that has yet to return, with the disk's clock when its record was inserted. */
    private record Waiting(Commit commit, Duration since) {}

    private final SimDisk disk;
    private final Tail tail;
    private final List<Commit> commits = new ArrayList<>();
    private final Map<Long, Waiting> waiting = new HashMap<>();
    private final Set<Long> stalled = new HashSet<>();
    private final List<Frame.Latency> latencies = new ArrayList<>();
    private final List<LogRecord> redone = new ArrayList<>();
    private boolean writing;
    private @Nullable Long firstLsn;
    private @Nullable String panic;

    History(SimDisk disk, Tail tail) {
        this.disk = disk;
        this.tail = tail;
    }

    @Override
    public void inserted(long startLsn, long endLsn, int resourceManager, int type) {
        if (!writing) {
            writing = true;
            firstLsn = startLsn;
            tail.cutAt(startLsn);
        }
        tail.add(startLsn, endLsn, resourceManager, type, owner());
        if (resourceManager == RecordKind.COMMIT.resourceManager() && type == RecordKind.COMMIT.type()) {
            Commit commit = new Commit(owner(), startLsn, endLsn);
            commits.add(commit);
            waiting.put(endLsn, new Waiting(commit, disk.modelledTime()));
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
        Waiting done = waiting.remove(endLsn);
        if (done != null) {
            done.commit.tell(synchronous ? Commit.Told.ACKNOWLEDGED : Commit.Told.RETURNED_EARLY);
            long nanos = disk.modelledTime().minus(done.since).toNanos();
            latencies.add(
                    new Frame.Latency(done.commit.owner(), nanos, synchronous, stalled.remove(endLsn) && synchronous));
        }
    }

    @Override
    public void created(String segment) {
        if (waiting.values().stream().anyMatch(each -> each.commit.owner().equals(owner()))) {
            stalled.addAll(waiting.keySet());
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

    /** Passes on what has been logged since the last call. */
    void handOver(Promises promises) {
        if (firstLsn != null) {
            promises.overwriteFrom(firstLsn);
            firstLsn = null;
        }
        take(commits).forEach(promises::add);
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
