package dev.miniwal.engine;

import dev.miniwal.engine.internal.run.Committer;
import dev.miniwal.engine.internal.run.RunningEngine;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.engine.state.DurableState;
import dev.miniwal.wal.EngineStoppedException;
import dev.miniwal.wal.OutcomeUnknownException;
import dev.miniwal.wal.RecordBuilder;
import dev.miniwal.wal.spi.commit.CommitSteps;
import dev.miniwal.wal.spi.commit.TransactionWriter;
import dev.miniwal.wal.spi.format.MessagePayload;
import dev.miniwal.wal.spi.format.RecordHeader;
import dev.miniwal.wal.spi.format.RecordKind;
import dev.miniwal.wal.spi.format.ResourceManagers;
import java.nio.ByteBuffer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One thread's way to log records. A transaction begins with its first record and ends with {@link #commit} or
 * {@link #abort}; the same object then serves the next. Keep it, and nothing here allocates, which is also why
 * positions are bare numbers: {@code new Lsn(n)} prints one.
 */
public final class Transaction implements AutoCloseable {
    private final RunningEngine engine;
    private final Supplier<Settings> settings;
    private final CommitSteps steps;
    private final boolean takesOwnRecords;

    /** Made on first need, since a handle may be older than a promotion. */
    private @Nullable Committer committer;

    // The start of the latest message, kept because most callers use one prefix.
    private String prefix = "";
    private ByteBuffer messageHead = MessagePayload.head(prefix);

    Transaction(RunningEngine engine) {
        this.engine = engine;
        this.settings = engine.directory().settings();
        this.steps = engine.state().state()::committed;
        this.takesOwnRecords = engine.state().logsOwnRecords();
    }

    /** The transaction's id, which is given out on first need. Ids ascend, and none that reached the log is reused. */
    public long id() {
        return writer().id();
    }

    /** Whether the transaction has an id, and so has something to commit. */
    public boolean hasId() {
        return committer != null && committer.writer().hasId();
    }

    /**
     * Logs a message, as {@code pg_logical_emit_message} does. Recovery passes over messages; they are for readers.
     *
     * @param transactional whether it is part of this transaction, and so is flushed by its commit
     * @return the record's end LSN
     */
    public long emitMessage(boolean transactional, String messagePrefix, byte[] content) {
        if (!messagePrefix.equals(prefix)) {
            messageHead = MessagePayload.head(messagePrefix);
            prefix = messagePrefix;
        }
        MessagePayload.complete(messageHead, transactional, content.length);
        return writer().records()
                .begin(RecordKind.MESSAGE, transactional ? id() : 0)
                .data(messageHead)
                .data(content)
                .insert();
    }

    /**
     * Begins a record of this transaction, for the engine's {@link DurableState} to redo.
     *
     * @param resourceManager from 129 to 255
     * @param type a multiple of 0x10, up to 0xF0
     */
    public RecordBuilder record(int resourceManager, int type) {
        requireOwn(resourceManager, type);
        return writer().records().begin(resourceManager, type, id());
    }

    /** Like {@link #record}, for a change that stands whatever becomes of the transaction, such as a page split. */
    public RecordBuilder recordOutside(int resourceManager, int type) {
        requireOwn(resourceManager, type);
        return writer().records().begin(resourceManager, type, 0);
    }

    private void requireOwn(int resourceManager, int type) {
        if (!takesOwnRecords) {
            throw new IllegalStateException("the engine was opened without a DurableState to redo such records");
        }
        if (resourceManager <= ResourceManagers.NAMED || resourceManager > ResourceManagers.LAST_CUSTOM) {
            throw new IllegalArgumentException(
                    "a resource manager's id must be from 129 to 255, not " + resourceManager);
        }
        if ((type & ~RecordHeader.TYPE_MASK) != 0) {
            throw new IllegalArgumentException("a record's type must be a multiple of 0x10 up to 0xF0, not " + type);
        }
    }

    /** Commits under the engine's settings. See {@link #commit(Settings)}. */
    public long commit() {
        return commit(settings.get());
    }

    /**
     * Logs COMMIT, flushes it unless {@code synchronous_commit} is off, and tells the {@link DurableState}.
     *
     * @param session the source of {@code synchronous_commit}, {@code commit_delay} and {@code commit_siblings}
     * @return the end of the COMMIT record, or 0 if there was nothing to commit
     * @throws OutcomeUnknownException if the engine stops on the way
     * @throws EngineStoppedException if it had stopped before, so that the transaction is not committed
     */
    public long commit(Settings session) {
        return hasId() ? committer().commit(session, steps) : 0;
    }

    /** Ends the transaction without committing it. It never fails. */
    public void abort() {
        if (committer != null) {
            committer.writer().abort();
        }
    }

    /** Aborts whatever is not committed. */
    @Override
    public void close() {
        abort();
    }

    private TransactionWriter writer() {
        return committer().writer();
    }

    private Committer committer() {
        if (committer == null) {
            committer = engine.primary().newCommitter();
        }
        return committer;
    }
}
