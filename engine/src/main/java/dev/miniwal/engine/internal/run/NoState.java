package dev.miniwal.engine.internal.run;

import dev.miniwal.checkpointer.Checkpoint;
import dev.miniwal.engine.state.DurableState;
import dev.miniwal.engine.state.StateContext;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.WalException;

/** The state of an engine that logs only messages. */
final class NoState implements DurableState {
    @Override
    public String name() {
        return "";
    }

    @Override
    public void open(StateContext context) {}

    @Override
    public void check(LogRecord record) {
        throw new WalException("the log holds " + record + ", and the engine was given no state to replay it into");
    }

    @Override
    public void redo(LogRecord record, long transactionId) {
        check(record);
    }

    @Override
    public void committed(long transactionId, long commitEndLsn) {}

    @Override
    public void save(Checkpoint checkpoint) {}
}
