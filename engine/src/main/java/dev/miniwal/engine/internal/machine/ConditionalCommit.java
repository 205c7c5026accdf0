package dev.miniwal.engine.internal.machine;

import dev.miniwal.engine.state.Change;
import dev.miniwal.engine.state.Precondition;
import dev.miniwal.wal.spi.commit.CommitSteps;
import dev.miniwal.wal.spi.commit.TransactionWriter;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The steps of a commit that has a precondition. They log nothing unless it holds. */
public final class ConditionalCommit implements CommitSteps {
    private final StateMachine machine;
    private final Precondition precondition;
    private final List<Change> changes;

    private long latestPendingLsn;
    private @Nullable RuntimeException failure;

    ConditionalCommit(StateMachine machine, Precondition precondition, List<Change> changes) {
        this.machine = machine;
        this.precondition = precondition;
        this.changes = changes;
    }

    @Override
    public long log(TransactionWriter transaction) {
        return machine.logIf(this::holds, transaction, changes);
    }

    private boolean holds(List<Change> pending, long pendingLsn) {
        latestPendingLsn = pendingLsn;
        try {
            return precondition.holds(pending);
        } catch (RuntimeException e) {
            // Thrown from the middle of a commit, it would stop the engine.
            failure = e;
            return false;
        }
    }

    @Override
    public void mark(long transactionId, long commitEndLsn) {
        machine.applyUpTo(commitEndLsn);
    }

    /** A refusal must not rest on commits that a crash could still take back. */
    public void afterRefusal(LongConsumer flush) {
        if (failure != null) {
            throw failure;
        }
        flush.accept(latestPendingLsn);
        machine.applyUpTo(latestPendingLsn);
    }
}
