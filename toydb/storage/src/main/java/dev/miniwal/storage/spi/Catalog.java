package dev.miniwal.storage.spi;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.miniwal.storage.internal.page.Page;
import dev.miniwal.storage.internal.transaction.Participant;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The table of tables, in the hands of one transaction. Its rows have versions like any others, which is all that makes
 * CREATE, TRUNCATE and DROP transactional. Each call is a statement of its own, and sees the latest commits.
 *
 * <pre>
 * key    the table's name in UTF-8
 * value  the file's number 4, the definition
 * </pre>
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
        byte[] definition = Arrays.copyOfRange(row.value(), Integer.BYTES, row.value().length);
        return new OpenTable(relations.get(fileOf(row), name), definition, me);
    }

    /** The names of the tables, in order, and the numbers of their files. */
    Map<String, Integer> files() {
        Map<String, Integer> files = new LinkedHashMap<>();
        try (Snapshot statement = statement()) {
            Scan scan = rows.scan(statement, new byte[0], null);
            for (StoredRow row = scan.next(); row != null; row = scan.next()) {
                files.put(new String(row.key(), UTF_8), fileOf(row));
            }
        }
        return files;
    }

    /** The caller holds the name's exclusive lock, so this never waits. */
    void put(OpenTable table) {
        byte[] key = table.name().getBytes(UTF_8);
        byte[] value = Page.buffer(Integer.BYTES + table.definition().length)
                .putInt(table.id())
                .put(table.definition())
                .array();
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

    private static int fileOf(StoredRow row) {
        return ByteBuffer.wrap(row.value()).order(LITTLE_ENDIAN).getInt();
    }
}
