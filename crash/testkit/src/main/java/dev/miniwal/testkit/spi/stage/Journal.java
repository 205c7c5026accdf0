package dev.miniwal.testkit.spi.stage;

import dev.miniwal.engine.Engine;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.testkit.internal.contract.Commit;
import dev.miniwal.testkit.spi.explain.Cut;
import dev.miniwal.wal.Counter;
import dev.miniwal.wal.EngineStoppedException;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.WalListener;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What has happened on a stage: for traces, for explanations, and for counting the rare paths that were reached. */
public final class Journal implements WalListener {
    public static final String POWER_CUTS = "power cut";

    // PostgreSQL's numbers, which the log's format fixes.
    private static final int XLOG = 0;
    private static final int OVERWRITE_CONTRECORD = 0xD0;

    /**
     * The moment that a commit returned.
     *
     * @param operation the number of the last disk operation before it
     * @param fromLsn where the log ended when its transaction began
     * @param record where its COMMIT record starts
     * @param logEndLsn where the log ended when it returned
     */
    public record Receipt(long operation, long fromLsn, Lsn record, String segment, long logEndLsn) {}

    private final SimDisk disk;
    private final boolean explaining;
    private final Recoveries recoveries;
    private final List<WalListener> listeners = new ArrayList<>();
    private final List<Cut> cuts = new ArrayList<>();
    private final Map<Integer, Receipt> receipts = new HashMap<>();
    private final Map<Thread, Long> lastInserted = new HashMap<>();
    private final Map<String, Long> tally = new TreeMap<>();
    private int traceShown;
    private long insertedLsn;
    private long replayed;
    private @Nullable Lsn replayedFrom;
    private @Nullable Lsn replayedTo;

    Journal(SimDisk disk, boolean explaining) {
        this.disk = disk;
        this.explaining = explaining;
        this.recoveries = new Recoveries(disk);
        if (explaining) {
            listeners.add(recoveries);
            disk.startTrace();
            Cut.recordCallers(disk);
        }
    }

    /** Those who hear every database that starts from now on. Add to it. */
    public List<WalListener> listeners() {
        return listeners;
    }

    /** The operations since the last call. */
    public List<Operation> takeTrace() {
        List<Operation> all = disk.trace();
        List<Operation> news = all.subList(traceShown, all.size());
        traceShown = all.size();
        return news;
    }

    /** The power cuts so far, if the stage is explaining. */
    public List<Cut> cuts() {
        return cuts;
    }

    /** It hears nothing unless the stage is explaining. */
    public Recoveries recoveries() {
        return recoveries;
    }

    /** By the numbers of their commits. */
    public SortedMap<Integer, Receipt> receipts() {
        return new TreeMap<>(receipts);
    }

    public Optional<Receipt> receiptOf(Commit commit) {
        return Optional.ofNullable(receipts.get(commit.number()));
    }

    /** Where the last recovery stopped reading, if it replayed anything. */
    public Optional<Lsn> replayedTo() {
        return Optional.ofNullable(replayedTo);
    }

    /** The end of the latest record that any database has inserted. */
    public long insertedLsn() {
        return insertedLsn;
    }

    /** How often each thing worth counting has happened. */
    public Map<String, Long> tally() {
        return tally;
    }

    public void count(String what, long times) {
        tally.merge(what, times, Long::sum);
    }

    /** Called by the thread whose commit has just returned. */
    public void committed(Commit commit, long fromLsn, Engine engine) {
        Lsn record = new Lsn(lastInserted.getOrDefault(Thread.currentThread(), 0L));
        receipts.put(
                commit.number(),
                new Receipt(
                        disk.operationCount(),
                        fromLsn,
                        record,
                        engine.segments().nameOf(record),
                        insertedLsn));
    }

    void powerWasCut() {
        count(POWER_CUTS, 1);
        if (explaining) {
            cuts.add(Cut.lastOf(disk));
        }
    }

    void starting(Path directory) {
        if (explaining) {
            recoveries.starting(directory);
        }
        replayed = 0;
        replayedFrom = null;
        replayedTo = null;
    }

    String started() {
        return replayed == 0
                ? "nothing to replay"
                : "replayed " + replayed + (replayed == 1 ? " record" : " records") + " from " + replayedFrom + " to "
                        + replayedTo;
    }

    void ended(Engine engine) {
        count("frontier fallback", engine.count(Counter.FRONTIER_FALLBACKS));
        count("segment made inline", engine.count(Counter.SEGMENTS_CREATED_INLINE));
        count("segment made ahead", engine.count(Counter.SEGMENTS_CREATED_AHEAD));
        count("segment recycled", engine.count(Counter.SEGMENTS_RECYCLED));
        count("segment removed", engine.count(Counter.SEGMENTS_REMOVED));
        count("log buffers full", engine.count(Counter.BUFFERS_FULL));
        if (engine.isInRecovery()) {
            count("segment recycled by a restartpoint", engine.count(Counter.SEGMENTS_RECYCLED));
        }
        lastInserted.clear();
    }

    @Override
    public void inserted(long startLsn, long endLsn, int resourceManager, int type) {
        lastInserted.put(Thread.currentThread(), startLsn);
        insertedLsn = endLsn;
        if (resourceManager == XLOG && type == OVERWRITE_CONTRECORD) {
            count("torn long record given up", 1);
        }
    }

    @Override
    public void redone(LogRecord record) {
        replayed++;
        replayedFrom = Objects.requireNonNullElse(replayedFrom, record.start());
        replayedTo = record.end();
        count(
                "page image replayed",
                record.blocks().stream()
                        .filter(block -> block.imageLength() > 0)
                        .count());
    }

    @Override
    public void archived(String fileName) {
        count("file archived", 1);
    }

    @Override
    public void panicked(EngineStoppedException reason) {
        if (!disk.isDown()) {
            count("panic", 1);
        }
    }
}
