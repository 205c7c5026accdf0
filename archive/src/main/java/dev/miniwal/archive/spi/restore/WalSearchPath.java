package dev.miniwal.archive.spi.restore;

import dev.miniwal.archive.spi.ship.ArchiveSource;
import dev.miniwal.archive.spi.timeline.TimelineHistory;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.wal.spi.format.LogIdentity;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.read.DirectorySource;
import dev.miniwal.wal.spi.read.PageCursor;
import dev.miniwal.wal.spi.read.SegmentSource;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The two places where recovery looks for a file: first the archive, whose files are complete, then {@code pg_wal}. */
record WalSearchPath(Disk disk, Path wal, Supplier<Optional<ArchiveSource>> source) {
    Optional<ArchiveSource> archive() {
        return source.get();
    }

    Optional<Path> archived(String name) {
        return archive().flatMap(archive -> archive.fetch(name));
    }

    Optional<Path> local(String name) {
        return Optional.of(wal.resolve(name)).filter(disk::exists);
    }

    Optional<TimelineHistory> history(int timeline) {
        String name = TimelineHistory.fileName(timeline);
        return timeline == 1
                ? Optional.of(new TimelineHistory(1, List.of()))
                : archived(name).or(() -> local(name)).map(file -> TimelineHistory.parse(timeline, disk.read(file)));
    }

    /** The highest timeline of which there is any sign, counting up from a known one. */
    int newestTimeline(int known) {
        int newest = Stream.concat(
                        archive().flatMap(ArchiveSource::list).stream().flatMap(List::stream),
                        disk.list(wal).stream().filter(TimelineHistory::isFileName))
                .filter(name -> TimelineHistory.isFileName(name) || LogLayout.isSegmentName(name))
                .mapToInt(LogLayout::timelineOf)
                .reduce(known, Math::max);
        while (history(newest + 1).isPresent()) {
            newest++;
        }
        return newest;
    }

    /** The last file of {@code pg_wal} that begins with a page of this log, and not with one of its earlier life. */
    Optional<String> lastBegun(LogIdentity identity) {
        LogLayout layout = identity.layout();
        try (SegmentSource local = new DirectorySource(disk, wal)) {
            return disk.list(wal).stream()
                    .filter(LogLayout::isSegmentName)
                    .sorted(Comparator.reverseOrder())
                    .filter(name -> new PageCursor(local, identity.onTimeline(LogLayout.timelineOf(name)), true)
                            .tryMoveTo(layout.segmentStart(layout.segmentOf(name))))
                    .findFirst();
        }
    }

    /** The same without the archive. */
    WalSearchPath localOnly() {
        return new WalSearchPath(disk, wal, Optional::empty);
    }
}
