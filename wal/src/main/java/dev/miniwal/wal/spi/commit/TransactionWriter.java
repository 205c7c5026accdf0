package dev.miniwal.wal.spi.commit;

import dev.miniwal.host.spi.Fuse;
import dev.miniwal.host.spi.Instruments;
import dev.miniwal.wal.EngineStoppedException;
import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.OutcomeUnknownException;
import dev.miniwal.wal.spi.format.CommitPayload;
import dev.miniwal.wal.spi.format.RecordKind;
import dev.miniwal.wal.spi.format.RecordTime;
import dev.miniwal.wal.spi.write.Log;
import dev.miniwal.wal.spi.write.RecordAssembler;
import java.nio.ByteBuffer;
import java.time.InstantSource;

/**
 * Logs one thread's transactions, one after another, without allocating. A transaction is committed at the moment when
 * its COMMIT record is durable. The state can be rebuilt from the log, so nothing else has to reach the disk for that.
 *
 * <p>In PostgreSQL: {@code RecordTransactionCommit} and {@code RecordTransactionAbort}, less subtransactions and
 * two-phase commit.
 */
public final class TransactionWriter {
    private final InstantSource clock;
    private final Fuse fuse;
    private final Instruments instruments;
    private final Log log;
    private final TransactionIds ids;
    private final CommitInterlock interlock;
    private final RecordAssembler records;
    private final ByteBuffer outcome = CommitPayload.allocate();

    /** 0 until the transaction logs something, since one that logs nothing needs no COMMIT. */
    private long id;

    public TransactionWriter(
            InstantSource clock,
            Fuse fuse,
            Instruments instruments,
            Log log,
            TransactionIds ids,
            CommitInterlock interlock) {
        this.clock = clock;
        this.fuse = fuse;
        this.instruments = instruments;
        this.log = log;
        this.ids = ids;
        this.interlock = interlock;
        this.records = log.newAssembler();
    }

    public RecordAssembler records() {
        return records;
    }

    public boolean hasId() {
        return id != 0;
    }

    public long id() {
        if (id == 0) {
            id = ids.begin();
        }
        return id;
    }

    /**
     * Log, flush, mark, in that order: nobody may see a commit that a crash could still take back.
     *
     * @return the end of the COMMIT record, or 0 if the steps called it off
     */
    public long commit(CommitWait wait, CommitSteps steps) {
        int entered = interlock.enter();
        try {
            fuse.check();
            return logFlushAndMark(wait, steps);
        } finally {
            interlock.leave(entered);
            finish();
        }
    }

    private long logFlushAndMark(CommitWait wait, CommitSteps steps) {
        try {
            long commitEndLsn = steps.log(this);
            if (commitEndLsn == 0) {
                return 0;
            }
            instruments.reach(InjectionPoint.COMMIT_BEFORE_FLUSH);
            boolean synchronous = wait.await(commitEndLsn);
            instruments.reach(InjectionPoint.COMMIT_BEFORE_MARK);
            steps.mark(id, commitEndLsn);
            instruments.listener().committed(commitEndLsn, synchronous);
            return commitEndLsn;
        } catch (EngineStoppedException e) {
            throw new OutcomeUnknownException(e);
        } catch (RuntimeException | Error e) {
            // The COMMIT cannot be taken out of the log, and the state lacks it. Only recovery can mend that.
            // The panic comes first: with a full heap, "new" fails before its argument is evaluated.
            EngineStoppedException stopped = fuse.panic(e);
            throw new OutcomeUnknownException(stopped);
        }
    }

    public long insertCommit() {
        ByteBuffer payload = CommitPayload.commit(outcome, RecordTime.now(clock), log.witnessLsn());
        return records.begin(RecordKind.COMMIT, id()).data(payload).insert();
    }

    /** ABORT is never flushed, and may be lost: a transaction without a COMMIT is aborted all the same. */
    public void abort() {
        try {
            if (hasId()) {
                ByteBuffer payload = CommitPayload.abort(outcome, RecordTime.now(clock));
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
            ids.end();
            id = 0;
        }
    }
}
