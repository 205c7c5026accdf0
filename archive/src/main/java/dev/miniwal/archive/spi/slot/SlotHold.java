package dev.miniwal.archive.spi.slot;

import dev.miniwal.checkpointer.SlotStatus;
import dev.miniwal.checkpointer.spi.LogHolder;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.spi.format.LogLayout;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** What the slots keep of the log, and the limit past which one is given up. */
public final class SlotHold implements LogHolder {
    /** {@code max_slot_wal_keep_size}, which is negative for no limit, {@code wal_keep_size} and {@code max_wal_size}. */
    public record Limits(long maxSlotKeepBytes, long keepBytes, long maxWalBytes) {}

    private final SlotTable slots;
    private final LogLayout layout;
    private final Supplier<Limits> limits;
    private final LongSupplier backupLsn;

    /** {@code backupLsn} is from where a running backup keeps the log. */
    public SlotHold(SlotTable slots, LogLayout layout, Supplier<Limits> limits, LongSupplier backupLsn) {
        this.slots = slots;
        this.layout = layout;
        this.limits = limits;
        this.backupLsn = backupLsn;
    }

    @Override
    public List<String> release(List<String> old, long keptLsn, long endLsn) {
        long limitBytes = limits.get().maxSlotKeepBytes();
        long withinLimit = limitBytes < 0 ? 0 : layout.segmentOf(endLsn) - layout.segmentOf(limitBytes);
        // A slot beyond its limit survives for as long as something else keeps its log.
        long safeLsn =
                Math.min(layout.segmentStart(Math.min(withinLimit, layout.segmentOf(backupLsn.getAsLong()))), keptLsn);
        // It is marked as lost, durably, before any of its log goes.
        long wanted = layout.segmentOf(slots.loseBelow(safeLsn, "it is more than max_slot_wal_keep_size behind"));
        return old.stream().filter(name -> layout.segmentOf(name) < wanted).toList();
    }

    @Override
    public List<String> reasonsToKeep(String fileName) {
        return slots.all().stream()
                .filter(slot -> slot.keepsLog() && layout.segmentOf(fileName) >= layout.segmentOf(slot.restartLsn()))
                .map(slot -> "slot " + slot.name())
                .toList();
    }

    /** Says of a slot how safe it is. Safe for any thread. */
    public SlotStatus explain(Slot slot, long endLsn) {
        boolean active = slots.isFollowed(slot.name());
        if (!slot.keepsLog()) {
            SlotStatus.State state = slot.lost() ? SlotStatus.State.LOST : SlotStatus.State.UNUSED;
            return new SlotStatus(slot.name(), active, Optional.empty(), state, OptionalLong.empty());
        }
        Limits current = limits.get();
        long segment = layout.segmentOf(slot.restartLsn());
        long allowedSegments = layout.segmentOf(Math.max(current.maxSlotKeepBytes(), current.keepBytes()));
        OptionalLong safeBytes = current.maxSlotKeepBytes() < 0
                ? OptionalLong.empty()
                : OptionalLong.of(layout.segmentStart(segment + allowedSegments + 1) - endLsn);
        boolean extended = layout.segmentOf(endLsn) - segment > layout.segmentOf(current.maxWalBytes()) + 1;
        SlotStatus.State kept = extended ? SlotStatus.State.EXTENDED : SlotStatus.State.RESERVED;
        return new SlotStatus(
                slot.name(),
                active,
                Optional.of(new Lsn(slot.restartLsn())),
                safeBytes.orElse(1) > 0 ? kept : SlotStatus.State.UNRESERVED,
                safeBytes);
    }
}
