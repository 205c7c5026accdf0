package dev.miniwal.engine;

import dev.miniwal.archive.spi.slot.Slot;
import dev.miniwal.archive.spi.slot.SlotTable;
import dev.miniwal.checkpointer.SlotException;
import dev.miniwal.engine.internal.machine.StateMachine;
import dev.miniwal.engine.state.Change;
import dev.miniwal.wal.EngineStoppedException;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.host.Scheduler;
import dev.miniwal.wal.spi.commit.TransactionIds;
import dev.miniwal.wal.spi.format.MessagePayload;
import dev.miniwal.wal.spi.format.RecordKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Follows a slot a transaction at a time, in commit order, and leaves out all that did not commit. It holds the changes
 * and messages of unfinished transactions in memory. For one thread. After a restart, all that was not {@linkplain
 * #confirm confirmed} comes again, whole.
 */
public final class CommitReader implements AutoCloseable {
    private record Unfinished(long firstLsn, List<Change> changes, List<Committed.Message> messages) {
        Unfinished(LogRecord first) {
            this(first.start().value(), new ArrayList<>(), new ArrayList<>());
        }
    }

    private final SlotReader records;
    private final Scheduler scheduler;
    private final SlotTable slots;
    private final Slot slot;
    private final Slot.Commits start;
    private final TransactionIds ids;

    /** Oldest first. */
    private final Map<Long, Unfinished> unfinished = new LinkedHashMap<>();

    private long firstId;
    private long readLsn;

    CommitReader(SlotReader records, Scheduler scheduler, SlotTable slots, Slot slot, TransactionIds ids) {
        this.records = records;
        this.scheduler = scheduler;
        this.slots = slots;
        this.slot = slot;
        this.start = slot.commits().orElseThrow();
        this.ids = ids;
        this.firstId = start.firstId();
        this.readLsn = slot.restartLsn();
    }

    /**
     * The next transaction that has a change or a message, or nothing if none is flushed within the timeout.
     *
     * @throws SlotException if the slot is lost
     * @throws EngineStoppedException if the engine stops
     */
    public Optional<Committed> poll(Duration timeout) {
        long startNanos = scheduler.nanoTime();
        while (true) {
            Optional<LogRecord> record = records.poll(timeout.minusNanos(scheduler.nanoTime() - startNanos));
            Optional<Committed> next =
                    record.flatMap(this::take).filter(whole -> whole.end().value() > start.confirmedLsn());
            if (record.isEmpty() || next.isPresent()) {
                return next;
            }
        }
    }

    private Optional<Committed> take(LogRecord record) {
        readLsn = record.end().value();
        long id = TransactionIds.widen(record.xid(), ids.next());
        if (id != 0 && id < firstId) {
            return Optional.empty();
        } else if (RecordKind.MESSAGE.matches(record)) {
            MessagePayload payload = MessagePayload.decode(record.data());
            Committed.Message message = new Committed.Message(payload.prefix(), payload.content());
            if (id == 0) {
                return Optional.of(new Committed(0, record.end(), List.of(), List.of(message)));
            }
            unfinished
                    .computeIfAbsent(id, absent -> new Unfinished(record))
                    .messages
                    .add(message);
        } else if (RecordKind.CHANGE.matches(record)) {
            unfinished
                    .computeIfAbsent(id, absent -> new Unfinished(record))
                    .changes
                    .add(StateMachine.changeIn(record));
        } else if (RecordKind.COMMIT.matches(record)) {
            return Optional.ofNullable(unfinished.remove(id))
                    .map(whole ->
                            new Committed(id, record.end(), List.copyOf(whole.changes), List.copyOf(whole.messages)));
        } else if (RecordKind.ABORT.matches(record)) {
            unfinished.remove(id);
        } else if (RecordKind.CHECKPOINT_SHUTDOWN.matches(record)) {
            // No transaction outlives a stop or a crash. Ids that were never flushed are then given out again.
            unfinished.clear();
            firstId = readLsn > start.confirmedLsn() ? 0 : firstId;
        }
        return Optional.empty();
    }

    /** Advances the slot, durably, past all that {@link #poll} has returned. It keeps the log of unfinished transactions. */
    public void confirm() {
        long restartLsn = unfinished.values().stream()
                .findFirst()
                .map(Unfinished::firstLsn)
                .orElse(readLsn);
        slots.confirm(slot.name(), restartLsn, new Slot.Commits(firstId, Math.max(readLsn, start.confirmedLsn())));
    }

    /** Frees the slot for another reader. It goes on keeping the log. */
    @Override
    public void close() {
        records.close();
    }
}
