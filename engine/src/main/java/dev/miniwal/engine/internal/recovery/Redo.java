package dev.miniwal.engine.internal.recovery;

import dev.miniwal.checkpointer.internal.ControlData;
import dev.miniwal.engine.spi.directory.DataFiles;
import dev.miniwal.engine.state.DurableState;
import dev.miniwal.host.spi.Host;
import dev.miniwal.host.spi.Loggers;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.internal.format.RecordKind;
import dev.miniwal.wal.internal.format.ResourceManagers;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;

/** Hands records to the state, for either kind of recovery. */
public final class Redo {
    private static final Logger LOG = Loggers.of(Redo.class);
    private static final long PROGRESS_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final Host host;
    private final DurableState state;
    private long reportedNanos;

    public Redo(Host host, DurableState state) {
        this.host = host;
        this.state = state;
        this.reportedNanos = host.scheduler().nanoTime();
    }

    public void requireRightState(DataFiles files, ControlData control) {
        if (!control.shutDown()
                && !control.owner().name().isEmpty()
                && !control.owner().name().equals(state.name())) {
            throw new WalException("\"" + files.root() + "\" was not shut down, and its log belongs to the state \""
                    + control.owner().name()
                    + "\"; open it once with the program that wrote it, which alone can replay it");
        }
    }

    /** Throws if the state could not apply the record. */
    public void check(LogRecord record) {
        if (isCustom(record)) {
            state.check(record);
        }
    }

    public void apply(LogRecord record, long transactionId) {
        try {
            if (isCustom(record)) {
                state.redo(record, transactionId);
            } else if (RecordKind.COMMIT.matches(record)) {
                state.committed(transactionId, record.end().value());
            }
        } catch (WalException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new WalException("could not redo " + record + ": " + e, e);
        }
        host.listener().redone(record);
        if (host.scheduler().nanoTime() - reportedNanos >= PROGRESS_NANOS) {
            reportedNanos = host.scheduler().nanoTime();
            LOG.info("redo in progress, at {}", record.end());
        }
    }

    private static boolean isCustom(LogRecord record) {
        return record.resourceManager() >= ResourceManagers.NAMED;
    }
}
