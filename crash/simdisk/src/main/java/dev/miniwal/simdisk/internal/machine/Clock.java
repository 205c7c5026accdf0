package dev.miniwal.simdisk.internal.machine;

import dev.miniwal.simdisk.internal.store.FileState;
import dev.miniwal.simdisk.model.CostModel;
import dev.miniwal.simdisk.model.Profile;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.function.LongConsumer;

/** Virtual time, which only the cost of operations moves. The device does one thing at a time, so costs add up. */
public final class Clock {
    private static final Instant START = LocalDateTime.of(2000, 1, 1, 0, 0).toInstant(ZoneOffset.UTC);

    // These two are read before the machine's monitor is taken.
    private volatile CostModel costs = CostModel.FREE;
    private volatile LongConsumer waiter = nanos -> {};

    private long elapsedNanos;

    Clock fork() {
        Clock fork = new Clock();
        fork.costs = costs;
        fork.elapsedNanos = elapsedNanos;
        return fork;
    }

    public void setCosts(CostModel costs) {
        this.costs = costs;
    }

    public void setWaiter(LongConsumer waiter) {
        this.waiter = waiter;
    }

    public Duration elapsed() {
        return Duration.ofNanos(elapsedNanos);
    }

    FileTime now() {
        return FileTime.from(START.plusNanos(elapsedNanos));
    }

    void await(long nanos) {
        waiter.accept(nanos);
    }

    void advance(long nanos) {
        elapsedNanos += nanos;
    }

    long metadataNanos() {
        return costs.metadataCost().toNanos();
    }

    /** On copy-on-write every write goes to new blocks, which the sync must record. */
    long syncNanos(FileState file, Profile profile) {
        CostModel model = costs;
        long transfer = Math.round(file.dirtyBytes() * 1e9 / model.bytesPerSecond());
        boolean hasMetadata = file.hasPendingMetadata() || (profile == Profile.COW && file.dirtyBytes() > 0);
        return model.syncLatency().toNanos() + transfer + (hasMetadata ? metadataNanos() : 0);
    }
}
