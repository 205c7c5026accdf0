package dev.miniwal.engine;

import dev.miniwal.archive.spi.slot.Slot;
import dev.miniwal.archive.spi.slot.SlotTable;
import dev.miniwal.checkpointer.SlotException;
import dev.miniwal.checkpointer.SlotStatus;
import dev.miniwal.engine.internal.run.RunningEngine;
import dev.miniwal.engine.settings.ArchiveSettings;
import dev.miniwal.wal.Lsn;
import java.util.Collections;
import java.util.List;

/**
 * The replication slots of a running {@link Engine}. A slot keeps the log from a position on, across restarts, until it
 * is advanced, dropped, or lost to {@code max_slot_wal_keep_size}. Every change is durable when its call returns, and a
 * refusal is a {@link SlotException}. Safe for any thread.
 */
public final class Slots {
    private final RunningEngine engine;
    private final SlotTable table;

    Slots(RunningEngine engine) {
        this.engine = engine;
        this.table = engine.shipping().slots();
    }

    /** In order of name. */
    public List<SlotStatus> list() {
        return table.all().stream().map(this::explain).toList();
    }

    /**
     * Creates a slot.
     *
     * @param name up to 63 lower-case letters, digits and underscores
     * @param reserve whether it keeps the log at once, from the latest redo point, and not only once it is followed
     */
    public SlotStatus create(String name, boolean reserve) {
        int limit = engine.directory().settings().get().get(ArchiveSettings.MAX_REPLICATION_SLOTS);
        return explain(
                table.create(name, limit, false, () -> reserve ? engine.reservedSlot(name) : new Slot(name, 0, false)));
    }

    /** Lets go of the log before a position, or before the flush position if that is lower, and returns which. */
    public Lsn advance(String name, Lsn upTo) {
        long flushedLsn = engine.role().durableLsn();
        return new Lsn(table.advance(
                        name,
                        Collections.min(List.of(upTo, new Lsn(flushedLsn))).value())
                .restartLsn());
    }

    public void drop(String name) {
        table.drop(name);
    }

    /** Starts to read from the slot's position. A slot has one reader at a time. */
    public SlotReader follow(String name) {
        engine.requirePrimary();
        return new SlotReader(engine, table.follow(name, () -> engine.reservedSlot(name)));
    }

    /**
     * Starts to read the slot's committed transactions: those that began after it first kept log, and are not confirmed.
     *
     * @throws SlotException if {@link #advance} or a {@link SlotReader} has moved the slot, since it may then stand in
     *     the middle of a transaction
     */
    public CommitReader followCommits(String name) {
        SlotReader records = follow(name);
        Slot slot = table.unlost(name);
        if (slot.commits().isEmpty()) {
            records.close();
            throw new SlotException(
                    SlotException.Reason.UNUSED,
                    name,
                    "cannot give whole transactions, as it was moved by position; make another");
        }
        return new CommitReader(records, engine.host().scheduler(), table, slot, engine.ids());
    }

    private SlotStatus explain(Slot slot) {
        return engine.shipping().slotHold().explain(slot, engine.role().writtenLsn());
    }
}
