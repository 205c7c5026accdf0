package dev.miniwal.storage.spi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.miniwal.storage.internal.transaction.Participant;
import dev.miniwal.storage.spi.lock.RowLock;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The table of tables, in the hands of one transaction. Its rows have versions like any others, which is all that makes
 * CREATE, TRUNCATE and DROP transactional. Each call is a statement of its own, and sees the latest commits.
 */
final class StoredCatalog {
    private final Relations relations;
    private final Participant me;
    final OpenTable rows;

    StoredCatalog(Relations relations, Participant me) {
        this.relations = relations;
        this.me = me;
        this.rows = new OpenTable(relations.catalog(), me);
    }

    @Nullable
    CatalogEntry entry(String name) {
        StoredRow row = row(name);
        return row == null ? null : CatalogEntry.decode(row.key(), row.value());
    }

    /** The caller holds the table's lock, or its file could be gone by now. */
    @Nullable
    OpenTable open(String name, CatalogCache cache) {
        StoredRow row = cache.get(name, this::row);
        if (row == null) {
            return null;
        }
        CatalogEntry entry = CatalogEntry.decode(row.key(), row.value());
        if (!entry.hasFile()) {
            return null;
        }
        Relation relation = relations.get(entry.file(), name);
        relation.tree().rename(name);
        if (entry.unlogged()) {
            relations.openUnlogged(relation);
        }
        Quarantine quarantine = entry.quarantined() ? relations.quarantine(relation, me) : null;
        return new OpenTable(relation, OpenTable.row(row).xmin(), me, quarantine);
    }

    /** In order of name. */
    List<CatalogEntry> entries() {
        List<CatalogEntry> entries = new ArrayList<>();
        try (Snapshot statement = new OpenTable.Statement(me.newCatalogReader())) {
            Scan scan = rows.scan(statement, new byte[0], null);
            for (StoredRow row = scan.next(); row != null; row = scan.next()) {
                entries.add(CatalogEntry.decode(row.key(), row.value()));
            }
        }
        return entries;
    }

    /** The caller holds the name's exclusive lock, so this never waits. */
    void put(CatalogEntry entry) {
        byte[] key = entry.key();
        byte[] value = entry.value();
        try (Snapshot statement = statement()) {
            if (!rows.insert(statement, key, value)) {
                rows.update(statement, lock(statement, key), key, value);
            }
        }
    }

    void delete(String name) {
        try (Snapshot statement = statement()) {
            rows.delete(statement, lock(statement, name.getBytes(UTF_8)));
        }
    }

    private StoredRow lock(Snapshot statement, byte[] key) {
        return requireNonNull(
                rows.lock(statement, requireNonNull(rows.get(statement, key)), RowLock.UPDATE, RowLock.Wait.BLOCK));
    }

    private @Nullable StoredRow row(String name) {
        try (Snapshot statement = new OpenTable.Statement(me.newCatalogReader())) {
            return rows.get(statement, name.getBytes(UTF_8));
        }
    }

    private Snapshot statement() {
        return new OpenTable.Statement(me.newCatalogView());
    }
}
