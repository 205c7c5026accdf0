package dev.miniwal.wal.spi.segment;

import dev.miniwal.wal.SegmentStatus.Origin;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;

/**
 * Which segments exist, and which of their names a power cut could still undo.
 *
 * <p>A file's name is stored in its directory, and syncing the file does not sync that. So after a rename there is a
 * window in which the new name is visible and not durable. The <b>rename frontier</b> is the last segment such that
 * it, and all from the writer's up to it, have durable names. Up to there the writer may go without a thought.
 *
 * <p>One high-water mark, moved by whoever synced last, would be wrong. If a checkpoint has renamed a file to 7 and is
 * yet to sync, an installer that put 8 in place and synced <i>before</i> that rename must not vouch for 7. So every
 * change to the directory takes a number once it is made, and a sync vouches for the numbers that were given out when
 * it began. The frontier is derived from those, and stops at the first name that is missing or not vouched for.
 *
 * <p>PostgreSQL 18 needs no such thing, since {@code durable_rename} syncs each name before anyone may use it.
 */
final class SegmentCatalog {
    private record Entry(Origin origin, long change) {}

    private final NavigableMap<Long, Entry> segments = new TreeMap<>();
    private long latestChange;
    private long durableChange;

    /** The segment that the writer is in, or will start in. Those above it are unused. */
    private long current;

    /** All from {@code current} up to here exist. Without it, each of a batch would count through those before it. */
    private long unbrokenUpTo;

    SegmentCatalog(long current) {
        this.current = current;
        this.unbrokenUpTo = current;
    }

    synchronized void add(long segment, Origin origin) {
        segments.put(segment, new Entry(origin, ++latestChange));
    }

    synchronized void remove(long segment) {
        segments.remove(segment);
        if (segment >= current) {
            unbrokenUpTo = Math.min(unbrokenUpTo, segment);
        }
    }

    /** Notes that a file was deleted, which is a change for the next sync to cover. */
    synchronized void countDeletion() {
        latestChange++;
    }

    /** The number for a sync that begins now to pass to {@link #markDurable}, if there is anything to sync. */
    synchronized OptionalLong unsyncedChange() {
        return latestChange > durableChange ? OptionalLong.of(latestChange) : OptionalLong.empty();
    }

    synchronized void markDurable(long change) {
        durableChange = Math.max(durableChange, change);
    }

    synchronized boolean isDurable(long segment) {
        Entry entry = segments.get(segment);
        return entry != null && entry.change() <= durableChange;
    }

    synchronized long frontier() {
        long segment = current;
        while (isDurable(segment)) {
            segment++;
        }
        return segment - 1;
    }

    synchronized long firstMissing() {
        while (segments.containsKey(unbrokenUpTo)) {
            unbrokenUpTo++;
        }
        return unbrokenUpTo;
    }

    synchronized long countMissingUpTo(long last) {
        return last < current
                ? 0
                : last
                        - current
                        + 1
                        - segments.subMap(current, true, last, true).size();
    }

    synchronized Optional<Origin> origin(long segment) {
        return Optional.ofNullable(segments.get(segment)).map(Entry::origin);
    }

    synchronized List<Long> segments() {
        return List.copyOf(segments.keySet());
    }

    synchronized long current() {
        return current;
    }

    synchronized void enter(long segment) {
        current = segment;
        unbrokenUpTo = segment;
    }
}
