package dev.miniwal.checkpointer.internal;

import dev.miniwal.checkpointer.SlotStatus;
import dev.miniwal.checkpointer.internal.archive.ArchiveQueue;
import dev.miniwal.checkpointer.internal.archive.Archiver;
import dev.miniwal.checkpointer.internal.slot.Slot;
import dev.miniwal.checkpointer.internal.slot.SlotTable;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.SegmentStatus;
import dev.miniwal.wal.SegmentStatus.Origin;
import dev.miniwal.wal.SegmentStatus.State;
import dev.miniwal.wal.internal.format.LogLayout;
import dev.miniwal.wal.internal.segment.SegmentDirectory;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;

/**
 * What keeps a finished segment: the latest checkpoint, {@code wal_keep_size}, a running backup, a slot, or an archive
 * that does not have it yet.
 */
public final class Keepers {
    private static final long NO_BACKUP = Long.MAX_VALUE;

    private final LogLayout layout;
    private final SlotTable slots;
    private final ArchiveQueue archiveQueue;
    private final Archiver archiver;
    private final Supplier<CheckpointOptions> options;
    private final Retention retention;
    private volatile long backupLsn = NO_BACKUP;

    public Keepers(
            LogLayout layout,
            SlotTable slots,
            ArchiveQueue archiveQueue,
            Archiver archiver,
            Supplier<CheckpointOptions> options) {
        this.layout = layout;
        this.slots = slots;
        this.archiveQueue = archiveQueue;
        this.archiver = archiver;
        this.options = options;
        this.retention = new Retention(layout);
    }

    Retention retention() {
        return retention;
    }

    public void keepForBackup(long fromLsn) {
        backupLsn = fromLsn;
    }

    public void releaseBackup() {
        backupLsn = NO_BACKUP;
    }

    public boolean keepsForBackup() {
        return backupLsn != NO_BACKUP;
    }

    /** The files that nothing keeps, oldest first. Slots too far behind are lost, and the archiver gets what it lacks. */
    List<String> release(SegmentDirectory directory, long redoLsn, long endLsn) {
        // A slot is marked as lost, durably, before any of its log goes.
        long slotsLsn = slots.loseBelow(
                layout.segmentStart(firstSafeForSlots(redoLsn, endLsn)),
                "it is more than max_slot_wal_keep_size behind");
        long firstKept = Math.min(firstKeptApartFromSlots(redoLsn, endLsn), layout.segmentOf(slotsLsn));

        directory.rescan();
        List<String> old = new ArrayList<>();
        for (String name : directory.fileNames()) {
            if (layout.segmentOf(name) >= firstKept) {
                break;
            } else if (archiveQueue.holdsBack(name)) {
                archiver.submit(name);
            } else {
                old.add(name);
            }
        }
        return old;
    }

    private long firstKeptApartFromSlots(long redoLsn, long endLsn) {
        return Math.min(retention.firstKept(redoLsn, endLsn, options.get()), layout.segmentOf(backupLsn));
    }

    /** A slot beyond its limit survives for as long as something else keeps its log. */
    private long firstSafeForSlots(long redoLsn, long endLsn) {
        return Math.min(retention.firstKeptForSlots(endLsn, options.get()), firstKeptApartFromSlots(redoLsn, endLsn));
    }

    /** Says of every file where it is in its life, and what keeps it. Safe for any thread. */
    public List<SegmentStatus> explain(SegmentDirectory directory, long endLsn, long redoLsn) {
        return directory.fileNames().stream()
                .map(name -> explain(directory, name, endLsn, redoLsn))
                .toList();
    }

    private SegmentStatus explain(SegmentDirectory directory, String name, long endLsn, long redoLsn) {
        long segment = layout.segmentOf(name);
        boolean ofThisTimeline = name.equals(directory.log().fileName(segment));
        Origin origin =
                directory.origin(segment).filter(known -> ofThisTimeline).orElse(Origin.FOUND);
        if (ofThisTimeline && segment >= layout.segmentOf(endLsn)) {
            boolean current = segment == layout.segmentOf(endLsn);
            State durable = current ? State.CURRENT : State.READY;
            return new SegmentStatus(
                    name,
                    directory.isDurable(segment) ? durable : State.AWAITING_SYNC,
                    origin,
                    current ? "writer" : "future use");
        }
        List<String> keepers = keepersOf(name, endLsn, redoLsn);
        State unneeded = keepers.isEmpty() ? State.OLD : State.KEPT;
        return new SegmentStatus(
                name,
                segment >= layout.segmentOf(redoLsn) ? State.NEEDED : unneeded,
                origin,
                String.join("; ", keepers));
    }

    private List<String> keepersOf(String name, long endLsn, long redoLsn) {
        long segment = layout.segmentOf(name);
        List<String> keepers = new ArrayList<>();
        if (segment >= layout.segmentOf(redoLsn)) {
            keepers.add("checkpoint with redo point " + Lsn.format(redoLsn));
        } else if (segment >= retention.firstKept(redoLsn, endLsn, options.get())) {
            keepers.add("wal_keep_size");
        }
        if (segment >= layout.segmentOf(backupLsn)) {
            keepers.add("backup in progress");
        }
        slots.all().stream()
                .filter(slot -> slot.keepsLog() && segment >= layout.segmentOf(slot.restartLsn()))
                .forEach(slot -> keepers.add("slot " + slot.name()));
        if (archiveQueue.holdsBack(name)) {
            keepers.add(archiver.status()
                    .failure()
                    .map(why -> "archive, which is failing: " + why)
                    .orElse("archive, which does not have it yet"));
        }
        return keepers;
    }

    /** Says of a slot how safe it is. Safe for any thread. */
    public SlotStatus explain(Slot slot, long endLsn) {
        boolean active = slots.isFollowed(slot.name());
        if (!slot.keepsLog()) {
            return new SlotStatus(
                    slot.name(),
                    active,
                    Optional.empty(),
                    slot.lost() ? SlotStatus.State.LOST : SlotStatus.State.UNUSED,
                    OptionalLong.empty());
        }
        CheckpointOptions current = options.get();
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
