package dev.miniwal.engine.internal.machine;

import static java.util.Objects.requireNonNull;

import dev.miniwal.checkpointer.Checkpoint;
import dev.miniwal.engine.spi.directory.DataFiles;
import dev.miniwal.engine.state.Change;
import dev.miniwal.engine.state.Decoder;
import dev.miniwal.engine.state.DurableState;
import dev.miniwal.engine.state.Encoder;
import dev.miniwal.engine.state.Precondition;
import dev.miniwal.engine.state.RecordType;
import dev.miniwal.engine.state.StateContext;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.Fuse;
import dev.miniwal.host.spi.Mutex;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.RecordBuilder;
import dev.miniwal.wal.RecordTooLargeException;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.host.Scheduler;
import dev.miniwal.wal.spi.commit.CommitSteps;
import dev.miniwal.wal.spi.commit.TransactionWriter;
import dev.miniwal.wal.spi.format.ChangePayload;
import dev.miniwal.wal.spi.format.RecordKind;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * State in memory that changes only by the redo of committed records, in the order of their COMMITs. A commit and a
 * recovery therefore run the same code, and a transaction that does not commit needs no undo.
 */
public final class StateMachine implements DurableState {
    public static final String NAME = "record types";

    /** Room for a record's header, its list of parts and its type's name. */
    private static final long MAX_OVERHEAD_BYTES = 512;

    private record Registered(ByteBuffer head, RecordType type) {}

    private record Logged(long commitEndLsn, List<Change> changes) {}

    /** A precondition that is also told where the last of the pending changes was committed. */
    interface Test {
        boolean holds(List<Change> pending, long pendingLsn);
    }

    private final Disk disk;
    private final Fuse fuse;
    private final Map<String, Registered> types = new HashMap<>();
    private final Encoder saver;
    private final Decoder loader;
    private @Nullable StateContext context;

    /** During replay, the changes of transactions whose COMMIT is still to come. */
    private final Map<Long, List<Change>> unfinished = new ConcurrentHashMap<>();

    /** Held while a COMMIT is inserted and queued, so that the queue is in the order of the log. */
    private final Mutex orderLock;

    private final Queue<Logged> unapplied = new ConcurrentLinkedQueue<>();

    /** Held while the state is changed or saved. */
    private final Mutex stateLock;

    private long appliedLsn;

    public StateMachine(
            Disk disk,
            Scheduler scheduler,
            Fuse fuse,
            Map<String, RecordType> recordTypes,
            Encoder saver,
            Decoder loader) {
        this.disk = disk;
        this.fuse = fuse;
        recordTypes.forEach(
                (name, type) -> types.put(name, new Registered(ByteBuffer.wrap(ChangePayload.head(name)), type)));
        this.saver = saver;
        this.loader = loader;
        this.orderLock = new Mutex(scheduler);
        this.stateLock = new Mutex(scheduler);
    }

    /** Checks the names, before any directory is touched. */
    public static Map<String, RecordType> byName(List<RecordType> recordTypes) {
        Map<String, RecordType> named = new HashMap<>();
        for (RecordType type : recordTypes) {
            ChangePayload.head(type.name());
            if (named.put(type.name(), type) != null) {
                throw new IllegalArgumentException("two record types are named \"" + type.name() + "\"");
            }
        }
        return named;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public void open(StateContext opened) {
        context = opened;
        if (opened.wasSaved() || disk.exists(snapshotPath())) {
            SnapshotFile snapshot = SnapshotFile.require(disk, snapshotPath());
            decode(loader, ByteBuffer.wrap(snapshot.content()), snapshotPath().toString());
            appliedLsn = snapshot.lsn();
        }
    }

    @Override
    public void check(LogRecord record) {
        String name = RecordKind.CHANGE.matches(record)
                ? ChangePayload.decode(record.data()).typeName()
                : record.resourceManagerName();
        if (!types.containsKey(name)) {
            throw new WalException(
                    "the record at " + record.start() + " has the type \"" + name + "\", which is not registered");
        }
    }

    @Override
    public void redo(LogRecord record, long transactionId) {
        unfinished.computeIfAbsent(transactionId, id -> new ArrayList<>()).add(changeIn(record));
    }

    @Override
    public void committed(long transactionId, long commitEndLsn) {
        List<Change> changes = unfinished.remove(transactionId);
        if (changes != null && commitEndLsn > appliedLsn) {
            apply(new Logged(commitEndLsn, changes));
        }
    }

    @Override
    public void recovered() {
        unfinished.clear();
    }

    /** The change that a record holds. */
    public static Change changeIn(LogRecord record) {
        ChangePayload payload = ChangePayload.decode(record.data());
        ByteBuffer content = payload.content();
        return new RecordType(payload.typeName(), in -> {})
                .change(out -> out.write(content.array(), content.arrayOffset(), content.remaining()));
    }

    /** Checks a transaction's changes, and returns the steps that commit them. */
    public CommitSteps stepsFor(List<Change> changes) {
        changes.forEach(this::requireLoggable);
        return new CommitSteps() {
            /** All the records go in here, inside the interlock, so that a checkpoint never parts them from their COMMIT. */
            @Override
            public long log(TransactionWriter transaction) {
                insert(transaction, changes);
                orderLock.lock();
                try {
                    return commitAndQueue(transaction, changes);
                } finally {
                    orderLock.unlock();
                }
            }

            @Override
            public void mark(long transactionId, long commitEndLsn) {
                applyUpTo(commitEndLsn);
            }
        };
    }

    public ConditionalCommit stepsFor(Precondition precondition, List<Change> changes) {
        changes.forEach(this::requireLoggable);
        return new ConditionalCommit(this, precondition, changes);
    }

    /** No COMMIT comes between the test and this one. The lock is free again before the flush. */
    long logIf(Test test, TransactionWriter transaction, List<Change> changes) {
        orderLock.lock();
        try {
            if (!passes(test)) {
                return 0;
            }
            insert(transaction, changes);
            return commitAndQueue(transaction, changes);
        } finally {
            orderLock.unlock();
        }
    }

    private boolean passes(Test test) {
        stateLock.lock();
        try {
            List<Change> pending = unapplied.stream()
                    .flatMap(logged -> logged.changes().stream())
                    .toList();
            return test.holds(
                    pending,
                    unapplied.stream().mapToLong(Logged::commitEndLsn).max().orElse(0));
        } finally {
            stateLock.unlock();
        }
    }

    private void insert(TransactionWriter transaction, List<Change> changes) {
        for (Change change : changes) {
            transaction
                    .records()
                    .begin(RecordKind.CHANGE, transaction.id())
                    .data(typeOf(change).head())
                    .data(change.content())
                    .insert();
        }
    }

    private void requireLoggable(Change change) {
        if (!types.containsKey(change.typeName())) {
            throw new IllegalArgumentException("the record type \"" + change.typeName() + "\" is not registered");
        }
        long recordBytes = change.content().remaining() + MAX_OVERHEAD_BYTES;
        if (recordBytes > RecordBuilder.MAX_RECORD_BYTES) {
            throw new RecordTooLargeException(recordBytes);
        }
    }

    private long commitAndQueue(TransactionWriter transaction, List<Change> changes) {
        long commitEndLsn = transaction.insertCommit();
        unapplied.add(new Logged(commitEndLsn, changes));
        return commitEndLsn;
    }

    /** A flush covers every earlier commit too, so whoever wakes first applies those, and nobody waits for a turn. */
    void applyUpTo(long lsn) {
        stateLock.lock();
        try {
            while (appliedLsn < lsn) {
                fuse.check();
                apply(unapplied.remove());
            }
        } catch (RuntimeException | Error e) {
            // Stop before the lock is free, or a checkpoint could save a transaction that is half applied.
            throw fuse.panic(e);
        } finally {
            stateLock.unlock();
        }
    }

    private void apply(Logged transaction) {
        for (Change change : transaction.changes()) {
            decode(typeOf(change).type().redo(), change.content(), change.typeName());
        }
        appliedLsn = transaction.commitEndLsn();
    }

    private static void decode(Decoder decoder, ByteBuffer content, String what) {
        int length = content.remaining();
        try {
            decoder.decode(new DataInputStream(
                    new ByteArrayInputStream(content.array(), content.arrayOffset() + content.position(), length)));
        } catch (IOException e) {
            throw new WalException("could not decode the " + length + " bytes of \"" + what + "\": " + e, e);
        }
    }

    @Override
    public void save(Checkpoint checkpoint) {
        SnapshotFile snapshot = takeSnapshot();
        // An asynchronous commit is applied before it is flushed.
        context().flushLogBeforeWriting(snapshot.lsn());
        snapshot.write(disk, snapshotPath(), checkpoint);
    }

    private SnapshotFile takeSnapshot() {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        stateLock.lock();
        try {
            saver.encode(new DataOutputStream(content));
            return new SnapshotFile(appliedLsn, content.toByteArray());
        } catch (IOException e) {
            throw new UncheckedIOException("could not encode the state", e);
        } finally {
            stateLock.unlock();
        }
    }

    private Registered typeOf(Change change) {
        return requireNonNull(types.get(change.typeName()));
    }

    private Path snapshotPath() {
        return new DataFiles(context().directory()).snapshot();
    }

    private StateContext context() {
        return requireNonNull(context);
    }
}
