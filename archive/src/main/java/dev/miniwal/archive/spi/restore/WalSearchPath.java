package dev.miniwal.archive.spi.restore;

import dev.miniwal.archive.spi.ship.ArchiveSource;
import dev.miniwal.archive.spi.timeline.TimelineHistory;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.wal.spi.format.LogLayout;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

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
        int newest = archive().flatMap(ArchiveSource::list).stream()
                .flatMap(List::stream)
                .filter(name -> TimelineHistory.isFileName(name) || LogLayout.isSegmentName(name))
                .mapToInt(LogLayout::timelineOf)
                .reduce(known, Math::max);
        while (history(newest + 1).isPresent()) {
            newest++;
        }
        return newest;
    }
}
