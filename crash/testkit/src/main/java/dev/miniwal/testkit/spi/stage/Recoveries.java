package dev.miniwal.testkit.spi.stage;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.WalListener;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Where each recovery began and ended, and the checkpoints behind that, for explaining what replay left out. */
public final class Recoveries implements WalListener {
    private final SimDisk disk;
    private final List<Start> starts = new ArrayList<>();
    private final List<Checkpoint> checkpoints = new ArrayList<>();
    private long flushedLsn;

    /**
     * One start of a database.
     *
     * @param operation the number of the last disk operation before it
     * @param directory the data directory as it was then, on a fork of the disk
     * @param flushedLsn how far any log had been flushed or replayed by then
     * @param from where replay began, or 0 if there was none
     * @param to where it ended
     */
    public record Start(long operation, Path directory, long flushedLsn, long from, long to) {}

    /** {@code caller} is the line where it came to count. */
    public record Checkpoint(long redoLsn, long operation, StackTraceElement caller) {}

    Recoveries(SimDisk disk) {
        this.disk = disk;
    }

    public List<Start> starts() {
        return starts;
    }

    public List<Checkpoint> checkpoints() {
        return checkpoints;
    }

    void starting(Path directory) {
        starts.add(
                new Start(disk.operationCount(), disk.fork().root().resolve(directory.toString()), flushedLsn, 0, 0));
    }

    @Override
    public void flushed(long lsn) {
        flushedLsn = Math.max(flushedLsn, lsn);
    }

    @Override
    public void redone(LogRecord record) {
        Start start = starts.get(starts.size() - 1);
        long from = start.from == 0 ? record.start().value() : start.from;
        starts.set(
                starts.size() - 1,
                new Start(
                        start.operation,
                        start.directory,
                        start.flushedLsn,
                        from,
                        record.end().value()));
        flushed(record.end().value());
    }

    @Override
    public void checkpointed(Lsn redo) {
        Stream.of(new Throwable().getStackTrace())
                .filter(frame -> frame.getClassName().startsWith("dev.miniwal.checkpointer."))
                .findFirst()
                .ifPresent(caller -> checkpoints.add(new Checkpoint(redo.value(), disk.operationCount(), caller)));
    }
}
