package dev.miniwal.storage.spi;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import dev.miniwal.engine.Transaction;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.DiskFile;
import dev.miniwal.storage.internal.page.Page;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;

/**
 * Decides at each start whether the files of unlogged tables can be trusted, and empties them if not. They can be only
 * if the latest checkpoint saved them after their last change. That checkpoint leaves its redo point in a marker file.
 *
 * <p>In PostgreSQL: {@code ResetUnloggedRelations}, which copies each table's init fork over it.
 */
final class UnloggedTables {
    static final String MARKER = "unlogged";

    private final Relations relations;
    private final Disk disk;
    private final Path marker;

    UnloggedTables(Relations relations, Path directory) {
        this.relations = relations;
        this.disk = relations.store().host().disk();
        this.marker = directory.resolve(MARKER);
    }

    /** For a checkpoint that has made every page and name durable, and after which no page can change. */
    void markWhole(long redoLsn) {
        try (DiskFile file = disk.open(marker, WRITE, CREATE)) {
            file.write(Page.buffer(Long.BYTES).putLong(0, redoLsn), 0);
            file.sync(); // Without these syncs, a power cut after a clean stop would empty the tables.
        }
        disk.syncDirectory(requireNonNull(marker.getParent()));
    }

    /** It runs before any transaction. If it is cut short, the next start does it again. */
    void atStart(List<CatalogEntry> entries, long redoLsn, boolean replayed, Transaction xact) {
        List<CatalogEntry> unlogged = entries.stream()
                .filter(entry -> entry.unlogged() && !entry.quarantined())
                .toList();
        if (unlogged.isEmpty()) {
            return;
        }
        boolean whole = takeMarker() == redoLsn && !replayed;
        for (CatalogEntry entry : unlogged) {
            Relation relation = relations.get(entry.file(), entry.name());
            if (!whole) {
                relations.store().erase(relation.tree().file());
                relation.tree().creation().log(xact);
            }
            relations.stopLogging(relation);
        }
    }

    private long takeMarker() {
        ByteBuffer bytes = Page.buffer(Long.BYTES);
        if (disk.exists(marker)) {
            try (DiskFile file = disk.open(marker, READ)) {
                file.read(bytes, 0);
            }
            disk.delete(marker);
        }
        // Without this, a power cut could bring the marker back, over files that have changed since.
        disk.syncDirectory(requireNonNull(marker.getParent()));
        return bytes.getLong(0);
    }
}
