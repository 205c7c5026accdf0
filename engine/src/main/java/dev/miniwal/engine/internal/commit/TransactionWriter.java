package dev.miniwal.engine.internal.commit;

import dev.miniwal.engine.settings.EngineSettings;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.host.spi.Host;
import dev.miniwal.wal.EngineStoppedException;
import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.OutcomeUnknownException;
import dev.miniwal.wal.internal.format.CommitPayload;
import dev.miniwal.wal.internal.format.RecordKind;
import dev.miniwal.wal.internal.format.Timestamps;
import dev.miniwal.wal.internal.write.RecordAssembler;
import java.nio.ByteBuffer;

/** Logs one thread's transactions, one after another, without allocating. */
public final class TransactionWriter {
    private final CommitPath path;
    private final Host host;
    private final RecordAssembler records;
    private final ByteBuffer outcome = CommitPayload.allocate();

    /** 0 until the transaction logs something, since one that logs nothing needs no COMMIT. */
    private long id;

    public TransactionWriter(CommitPath path) {
        this.path = path;
        this.host = path.host();
        this.records = path.log().newAssembler();
    }

    public RecordAssembler records() {
        return records;
    }

    public boolean hasId() {
        return id != 0;
    }

    public long id() {
        if (id == 0) {
            id = path.ids().begin();
        }
        return id;
    }

    /**
     * Log, flush, mark, in that order: nobody may see a commit that a crash could still take back.
     *
     * @return the end of the COMMIT record, or 0 if the steps called it off
     */
    public long commit(Settings settings, CommitSteps steps) {
        int entered = path.interlock().enter();
        try {
            host.fuse().check();
            return logFlushAndMark(settings, steps);
        } finally {
            path.interlock().leave(entered);
            finish();
        }
    }

    private long logFlushAndMark(Settings settings, CommitSteps steps) {
        try {
            long commitEndLsn = steps.log(this);
            if (commitEndLsn == 0) {
                return 0;
            }
            host.injectionPoints().reach(InjectionPoint.COMMIT_BEFORE_FLUSH);
            boolean synchronous =
                    settings.get(EngineSettings.SYNCHRONOUS_COMMIT).waitsForFlush();
            if (synchronous) {
                path.log().flush(commitEndLsn, commitDelayNanos(settings));
            } else {
                path.walWriter().flushSoon(commitEndLsn);
            }
            host.injectionPoints().reach(InjectionPoint.COMMIT_BEFORE_MARK);
            steps.mark(id, commitEndLsn);
            host.listener().committed(commitEndLsn, synchronous);
            return commitEndLsn;
        } catch (EngineStoppedException e) {
            throw new OutcomeUnknownException(e);
        } catch (RuntimeException | Error e) {
            // The COMMIT cannot be taken out of the log, and the state lacks it. Only recovery can mend that.
            // The panic comes first: with a full heap, "new" fails before its argument is evaluated.
            EngineStoppedException stopped = host.fuse().panic(e);
            throw new OutcomeUnknownException(stopped);
        }
    }

    public long insertCommit() {
        ByteBuffer payload = CommitPayload.commit(
                outcome, Timestamps.now(host.clock()), path.log().witnessLsn());
        return records.begin(RecordKind.COMMIT, id()).data(payload).insert();
    }

    /** Waiting for others to join a flush pays only if there are others, and a sync to save. */
    private long commitDelayNanos(Settings settings) {
        boolean worthIt = path.ids().active() - 1 >= settings.get(EngineSettings.COMMIT_SIBLINGS)
                && settings.get(EngineSettings.FSYNC);
        return worthIt ? settings.get(EngineSettings.COMMIT_DELAY).toNanos() : 0;
    }

    /** ABORT is never flushed, and may be lost: a transaction without a COMMIT is aborted all the same. */
    public void abort() {
        try {
            if (hasId()) {
                ByteBuffer payload = CommitPayload.abort(outcome, Timestamps.now(host.clock()));
                records.begin(RecordKind.ABORT, id).data(payload).insert();
            }
        } catch (EngineStoppedException stopped) {
            // The next start will find no COMMIT.
        } finally {
            finish();
        }
    }

    private void finish() {
        if (hasId()) {
            path.ids().end();
            id = 0;
        }
    }
}
