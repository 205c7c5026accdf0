package dev.miniwal.archive.spi.restore;

import dev.miniwal.archive.spi.timeline.TimelineHistory;
import dev.miniwal.host.spi.DiskFile;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.spi.format.LogIdentity;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.read.PageCursor;
import dev.miniwal.wal.spi.read.SegmentSource;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Shows a reader one log, pieced together from the files of every timeline in a history. */
final class RestoreSource implements SegmentSource {
    /** Told of each file before it is read. */
    @FunctionalInterface
    interface Keeper {
        /** Returns the path to read, which may be that of a copy. */
        Path keep(int timeline, long segment, Path file, boolean archived);
    }

    /** {@code endLsn} is where the file's timeline stops being ours. */
    private record Open(long segment, DiskFile file, long endLsn) {}

    /** An archive that cannot be listed is asked for so many segments past a missing one. */
    private static final int PROBED_SEGMENTS = 8;

    private final WalSearchPath searchPath;
    private final LogIdentity identity;
    private final LogLayout layout;
    private final TimelineHistory history;
    private final Keeper keeper;
    private final boolean archiveIsLive;

    /** Copies that the keeper made, which need no second fetch. */
    private final Map<String, Path> kept = new HashMap<>();

    private final Set<String> fromArchive = new HashSet<>();
    private @Nullable Open open;

    private long limitLsn = Long.MAX_VALUE;

    /** {@code archiveIsLive} says that a short file may just be in the middle of being copied. */
    RestoreSource(
            WalSearchPath searchPath,
            LogIdentity identity,
            TimelineHistory history,
            Keeper keeper,
            boolean archiveIsLive) {
        this.searchPath = searchPath;
        this.identity = identity;
        this.layout = identity.layout();
        this.history = history;
        this.keeper = keeper;
        this.archiveIsLive = archiveIsLive;
    }

    /** Hides the log from a position on, since a receiver has yet to sync it. */
    void limitTo(long lsn) {
        limitLsn = lsn;
    }

    /** The file that should hold a segment. */
    String nameOf(long segment) {
        return layout.fileName(history.timelinesIn(segment, layout).get(0), segment);
    }

    boolean cameFromArchive(long segment) {
        return fromArchive.contains(nameOf(segment));
    }

    boolean isInArchive(long segment) {
        return searchPath
                .archived(nameOf(segment))
                .filter(file -> isWhole(nameOf(segment), file))
                .isPresent();
    }

    /** A segment after this one that the archive has, if there is any. */
    Optional<String> archivedAfter(long segment) {
        close();
        return searchPath
                .archive()
                .flatMap(archive -> archive.list()
                        .map(names -> names.stream()
                                .filter(name -> LogLayout.isSegmentName(name) && layout.segmentOf(name) > segment)
                                .filter(name -> name.equals(nameOf(layout.segmentOf(name)))))
                        .orElseGet(() -> LongStream.rangeClosed(segment + 1, segment + PROBED_SEGMENTS)
                                .mapToObj(this::nameOf)
                                .filter(name -> archive.fetch(name).isPresent()))
                        .findFirst());
    }

    @Override
    public List<String> fileNames() {
        return searchPath.disk().list(searchPath.wal());
    }

    @Override
    public int read(String fileName, int offset, ByteBuffer target) {
        long segment = layout.segmentOf(fileName);
        long lsn = layout.segmentStart(segment) + offset;
        if (lsn >= limitLsn) {
            return MISSING;
        } else if (limitLsn - lsn < target.remaining()) {
            target.limit((int) (LogLayout.pageCeiling(limitLsn) - lsn));
        }
        if (open == null || open.segment() != segment) {
            close();
            open = locate(segment);
        }
        if (open == null) {
            return MISSING;
        }
        int length = open.file().read(target, offset);
        // A parent's file stands in for one that its child has not archived yet, but only up to the fork.
        long ours = Math.max(0, Math.min(open.endLsn(), limitLsn) - lsn);
        if (ours < length) {
            target.put((int) ours, new byte[length - (int) ours]);
        }
        return length;
    }

    private @Nullable Open locate(long segment) {
        for (int timeline : history.timelinesIn(segment, layout)) {
            String name = layout.fileName(timeline, segment);
            Optional<Path> archived = Optional.ofNullable(kept.get(name))
                    .or(() -> searchPath.archived(name).filter(file -> isWhole(name, file)));
            Optional<Path> found = archived.or(() -> searchPath.local(name));
            if (found.isPresent()) {
                requireOurs(name, found.get());
                Path path =
                        keeper.keep(timeline, segment, found.get(), archived.isPresent() && !kept.containsKey(name));
                if (archived.isPresent()) {
                    fromArchive.add(name);
                }
                if (!path.equals(found.get())) {
                    kept.put(name, path);
                }
                return new Open(
                        segment, searchPath.disk().open(path, StandardOpenOption.READ), history.endOf(timeline));
            }
        }
        return null;
    }

    private boolean isWhole(String name, Path file) {
        long size = searchPath.disk().size(file);
        if (size > layout.segmentSize() || (size < layout.segmentSize() && !archiveIsLive)) {
            throw new WalException(
                    "the archive's " + name + " has " + size + " bytes, where a segment has " + layout.segmentSize());
        }
        return size == layout.segmentSize();
    }

    private void requireOurs(String name, Path file) {
        if (PageCursor.identify(searchPath.disk(), file, name)
                .filter(found -> found.systemId() != identity.systemId())
                .isPresent()) {
            throw new WalException("the segment " + name + " belongs to another database: its system id is not "
                    + identity.systemId());
        }
    }

    /** The next read looks for its segment afresh. */
    @Override
    public void close() {
        if (open != null) {
            open.file().close();
            open = null;
        }
    }
}
