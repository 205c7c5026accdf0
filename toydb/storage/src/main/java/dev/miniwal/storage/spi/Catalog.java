package dev.miniwal.storage.spi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.miniwal.storage.internal.transaction.Participant;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The table of tables, in the hands of one transaction. Its rows have versions like any others, which is all that makes
 * CREATE, TRUNCATE and DROP transactional. Each call is a statement of its own, and sees the latest commits.
 *
 */
final class Catalog {
    private final Relations relations;
    private final Participant me;
    final OpenTable rows;

    Catalog(Relations relations, Participant me) {
        this.relations = relations;
        this.me = me;
        this.rows = new OpenTable(relations.catalog(), new byte[0], me);
    }

    boolean has(String name) {
        return row(name) != null;
    }

    /** The caller holds the table's lock, or its file could be gone by now. */
    @Nullable
    OpenTable open(String name) {
        StoredRow row = row(name);
        if (row == null) {
            return null;
        }
        CatalogEntry entry = CatalogEntry.decode(row.key(), row.value());
        Relation relation = relations.get(entry.file(), name);
        Quarantine quarantine = entry.quarantined() ? relations.quarantine(relation, me) : null;
        return new OpenTable(relation, entry.definitionBytes(), me, quarantine);
    }

    /** In order of name. */
    List<CatalogEntry> entries() {
        List<CatalogEntry> entries = new ArrayList<>();
        try (Snapshot statement = statement()) {
            Scan scan = rows.scan(statement, new byte[0], null);
            for (StoredRow row = scan.next(); row != null; row = scan.next()) {
                entries.add(CatalogEntry.decode(row.key(), row.value()));
            }
        }
        return entries;
    }

    /** The caller holds the name's exclusive lock, so this never waits. */
    void put(OpenTable table) {
        put(new CatalogEntry(table.name(), table.id(), table.isQuarantined(), ByteBuffer.wrap(table.definition())));
    }

    void put(CatalogEntry entry) {
        byte[] key = entry.key();
        byte[] value = entry.value();
        try (Snapshot statement = statement()) {
            StoredRow old = rows.insertOrLock(statement, key, value);
            if (old != null) {
                rows.update(statement, old, key, value);
            }
        }
    }

    void delete(String name) {
        try (Snapshot statement = statement()) {
            StoredRow row = requireNonNull(rows.get(statement, name.getBytes(UTF_8)));
            rows.delete(statement, requireNonNull(rows.lock(statement, row)));
        }
    }

    private @Nullable StoredRow row(String name) {
        try (Snapshot statement = statement()) {
            return rows.get(statement, name.getBytes(UTF_8));
        }
    }

    private Snapshot statement() {
        return new OpenTable.Statement(me.newView());
    }
}
