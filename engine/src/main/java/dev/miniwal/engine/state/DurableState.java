package dev.miniwal.engine.state;

import dev.miniwal.checkpointer.Checkpoint;
import dev.miniwal.wal.LogRecord;

/**
 * State that keeps its own files and logs its own records, through a {@code Transaction}.
 *
 * <p>The thread that opens the engine calls {@link #open}; after an unclean stop, {@link #check} for each record and
 * then {@link #redo} or {@link #committed} for each; and then {@link #recovered}. Replay begins at the latest redo
 * point and may itself be cut short by a crash, so applying a record again must do no harm.
 *
 * <p>Recovery from an archive also calls {@link #save} between two records, for a restartpoint, when nothing may be
 * logged. On a standby, replay and {@link #recovered} go on in a background thread after the engine is open.
 */
public interface DurableState {
    /** Kept in the control file, so that after a crash no other state can open the directory and skip these records. */
    String name();

    /** Reads what was saved. It must not change the disk, since the log may yet be refused as damaged. */
    void open(StateContext context);

    /** Throws if a record cannot be replayed. Nothing on disk has been changed yet. */
    default void check(LogRecord record) {}

    /**
     * Repeats a change, whether or not its transaction goes on to commit. Only records with a custom resource manager
     * come here.
     *
     * @param transactionId the full id, or 0 for a record outside any transaction
     */
    void redo(LogRecord record, long transactionId);

    /**
     * Marks a transaction as committed: during replay, and from any number of committing threads once the COMMIT is as
     * durable as the settings ask. No checkpoint can pass between the COMMIT and this call. If it throws, the engine
     * stops.
     */
    void committed(long transactionId, long commitEndLsn);

    /** Replay is over, or none was needed. Every transaction that is not committed by now never will be. */
    default void recovered() {}

    /**
     * Whether a checkpoint must end, after a crash, before the first transaction begins. If not, it runs in the background,
     * and after another crash the same records come again, with the newer ones straight after them. So answer false only
     * if {@link #recovered} changes nothing that is not logged.
     */
    default boolean needsCheckpointAfter(long replayedBytes) {
        return true;
    }

    /** Makes every change from before the checkpoint's redo point durable, while other threads go on working. */
    void save(Checkpoint checkpoint);
}
