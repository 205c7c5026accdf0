package dev.miniwal.simdisk.internal.store;

import static dev.miniwal.simdisk.internal.store.FileChange.SECTOR_SIZE;

import dev.miniwal.simdisk.model.Operation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * A file as programs see it, the same file as last synced, and the changes that lead from one to the other. It is
 * immutable. A sync names a <i>horizon</i>, the last operation before it began, and covers nothing later.
 */
public final class FileState {
    public static final FileState EMPTY = synced(Content.EMPTY);

    private final Content visible;
    private final Content durable;
    private final Chain<FileChange> pending;

    /** Writes whose sync failed. They are visible, but no later sync will carry them out. */
    private final Chain<FileChange> forsaken;

    private FileState(Content visible, Content durable, Chain<FileChange> pending, Chain<FileChange> forsaken) {
        this.visible = visible;
        this.durable = durable;
        this.pending = pending;
        this.forsaken = forsaken;
    }

    public static FileState synced(Content content) {
        return new FileState(content, content, Chain.empty(), Chain.empty());
    }

    public Content visible() {
        return visible;
    }

    Content durable() {
        return durable;
    }

    List<FileChange> pending() {
        return pending.toList();
    }

    List<FileChange> forsaken() {
        return forsaken.toList();
    }

    public FileState write(Operation write, Content bytes) {
        long position = write.offset();
        Content after = visible.overwrite(position, bytes);
        long start = position - position % SECTOR_SIZE;
        long length = (position - start + bytes.size() + SECTOR_SIZE - 1) / SECTOR_SIZE * SECTOR_SIZE;
        Content sectors = after.slice(start, length).resize(length);
        long replaced = visible.slice(position, bytes.size()).written();
        return after(
                after, new FileChange(write, start, sectors, after.size(), after.size() > visible.size(), replaced));
    }

    /** Like {@code FileChannel.truncate}, this never grows the file. */
    public FileState truncate(Operation truncate) {
        long size = truncate.length();
        return size < visible.size() ? after(visible.resize(size), FileChange.ofSize(truncate, size)) : this;
    }

    public FileState reserve(Operation reserve) {
        Content after = visible.reserve(reserve.length());
        return after.allocated() > visible.allocated() ? after(after, FileChange.ofSize(reserve, after.size())) : this;
    }

    FileState sync(long horizon) {
        List<FileChange> changes = pending();
        int covered = (int) changes.stream()
                .filter(change -> change.operation().number() <= horizon)
                .count();
        if (covered == changes.size() && forsaken.isEmpty()) {
            return synced(visible);
        }
        Image image = Image.of(durable);
        for (FileChange change : changes.subList(0, covered)) {
            image = change.applyTo(image);
        }
        return new FileState(visible, image.content(), Chain.of(changes.subList(covered, changes.size())), forsaken);
    }

    /**
     * What {@code O_DSYNC} does for the latest write: its sectors and the size are durable. Earlier writes to other
     * sectors stay in doubt, unless a truncation came after them.
     */
    public FileState syncLastWrite() {
        List<FileChange> changes = pending();
        Collections.reverse(changes);
        List<FileChange> carried = new ArrayList<>();
        List<FileChange> left = new ArrayList<>();
        boolean truncated = false;
        for (FileChange change : changes) {
            truncated |= change.operation().kind() == Operation.Kind.TRUNCATE;
            if (truncated || carried.isEmpty() || carried.stream().anyMatch(change::overlaps)) {
                carried.add(change);
            } else if (change.sectors().size() > 0) {
                left.add(change.withoutSize());
            }
        }
        Collections.reverse(carried);
        Collections.reverse(left);
        Image image = Image.of(durable);
        for (FileChange change : carried) {
            image = change.applyTo(image);
        }
        return new FileState(visible, image.sectors().resize(visible.size()), Chain.of(left), forsaken);
    }

    /** As on Linux, the dirty sectors are marked clean though they never reached the device. Sizes stay pending. */
    public FileState failSync(long horizon) {
        List<FileChange> left = new ArrayList<>();
        Chain<FileChange> lost = forsaken;
        for (FileChange change : pending()) {
            boolean hit =
                    change.operation().number() <= horizon && change.sectors().size() > 0;
            left.add(hit ? change.withSectors(Content.EMPTY) : change);
            lost = hit ? lost.plus(change) : lost;
        }
        return new FileState(visible, durable, Chain.of(left), lost);
    }

    /** Damages every version alike, so that neither a sync nor a power cut heals it. */
    public FileState flip(long position, int bit) {
        List<FileChange> changes = pending().stream()
                .map(change -> change.withSectors(change.sectors().flip(position - change.start(), bit)))
                .toList();
        return new FileState(visible.flip(position, bit), durable.flip(position, bit), Chain.of(changes), forsaken);
    }

    public boolean hasPendingMetadata() {
        return pending().stream().anyMatch(FileChange::touchesMetadata);
    }

    /** What a sync would have to write: each dirty sector once. */
    public long dirtyBytes() {
        List<FileChange> changes = pending();
        changes.sort(Comparator.comparingLong(FileChange::start));
        long dirty = 0;
        long reached = 0;
        for (FileChange change : changes) {
            long end = Math.max(reached, change.start() + change.sectors().size());
            dirty += end - Math.max(reached, change.start());
            reached = end;
        }
        return dirty;
    }

    /** The old copies that a copy-on-write disk must keep until the next sync. */
    long replacedBytes() {
        return pending().stream().mapToLong(FileChange::replaced).sum();
    }

    private FileState after(Content content, FileChange change) {
        return new FileState(content, durable, pending.plus(change), forsaken);
    }
}
