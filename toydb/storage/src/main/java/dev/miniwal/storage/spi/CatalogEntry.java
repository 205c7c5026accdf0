package dev.miniwal.storage.spi;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.storage.internal.page.Page;
import dev.miniwal.storage.internal.row.Leftovers;
import dev.miniwal.storage.internal.transaction.MvccSnapshot;
import dev.miniwal.storage.internal.tree.Tree;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * A row of the catalog.
 *
 * <pre>
 * key    the table's name in UTF-8
 * value  the file's number 4, plus 2^30 if the table is unlogged, and negated if it is quarantined; the definition
 * </pre>
 *
 * @param quarantined whether a salvage left the file ahead of the log, so that rows may be missing from it
 */
record CatalogEntry(String name, int file, boolean quarantined, boolean unlogged, ByteBuffer definition) {
    /** No file's number is this large. */
    private static final int UNLOGGED = 1 << 30;

    CatalogEntry(String name, int file, boolean quarantined, ByteBuffer definition) {
        this(name, file, quarantined, false, definition);
    }

    CatalogEntry withDefinition(String newName, ByteBuffer newDefinition) {
        return new CatalogEntry(newName, file, quarantined, unlogged, newDefinition);
    }

    static CatalogEntry decode(byte[] key, byte[] value) {
        ByteBuffer fields = ByteBuffer.wrap(value).order(LITTLE_ENDIAN);
        int file = fields.getInt();
        return new CatalogEntry(
                new String(key, UTF_8),
                Math.abs(file) & ~UNLOGGED,
                file < 0,
                (Math.abs(file) & UNLOGGED) != 0,
                fields.slice());
    }

    /** A schema, a view or a type has none. */
    boolean hasFile() {
        return file != 0;
    }

    byte[] key() {
        return name.getBytes(UTF_8);
    }

    byte[] value() {
        return Page.buffer(Integer.BYTES + definition.remaining())
                .putInt((quarantined ? -1 : 1) * (file | (unlogged ? UNLOGGED : 0)))
                .put(definition.duplicate())
                .array();
    }

    byte[] definitionBytes() {
        byte[] bytes = new byte[definition.remaining()];
        definition.get(0, bytes);
        return bytes;
    }

    CatalogEntry inQuarantine() {
        return new CatalogEntry(name, file, hasFile(), unlogged, definition);
    }

    /**
     * The entries that are left after a salvage. If the catalog is itself ahead of the log, a lost transaction may have
     * replaced a table and had the older entry pruned. Then the newer one stands in for it.
     */
    static List<CatalogEntry> leftIn(Tree catalog, MvccSnapshot now, boolean isAhead) {
        Map<String, CatalogEntry> entries = new TreeMap<>();
        Leftovers.committed(catalog, now)
                .rows(new byte[0], null)
                .map(row -> decode(row.key(), row.value()))
                .forEach(entry -> entries.put(entry.name, entry));
        if (isAhead) {
            // A lost rename would give a file two names, and dropping one would empty the other.
            Set<Integer> named =
                    entries.values().stream().map(CatalogEntry::file).collect(Collectors.toSet());
            Leftovers.withLostForerunner(catalog, now)
                    .rows(new byte[0], null)
                    .map(row -> decode(row.key(), row.value()).inQuarantine())
                    .filter(entry -> !entry.hasFile() || !named.contains(entry.file))
                    .forEach(entry -> entries.putIfAbsent(entry.name, entry));
        }
        return List.copyOf(entries.values());
    }
}
