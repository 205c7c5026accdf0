package dev.miniwal.storage.spi;

import dev.miniwal.engine.Engine;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.Loggers;
import dev.miniwal.storage.internal.transaction.Participant;
import dev.miniwal.storage.internal.tree.Tree;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;

/**
 * Makes the tables sound after a salvage, before any session has them. It works through the log like any transaction,
 * and if a crash cuts it short, the next start does it again.
 */
final class SalvageRepair {
    private static final Logger LOG = Loggers.of(SalvageRepair.class);

    /** A file's number is used up with a record of at least 64 bytes, and a sequence's value with 2. */
    private static final int BYTES_PER_FILE_OVER_BYTES_PER_VALUE = 32;

    private final Engine engine;
    private final Relations relations;
    private final Participant me;
    private final StoredCatalog catalog;
    private final Disk disk;
    private final Path directory;

    SalvageRepair(Engine engine, Relations relations, Participant me, Path directory) {
        this.engine = engine;
        this.relations = relations;
        this.me = me;
        this.catalog = new StoredCatalog(relations, me);
        this.disk = relations.store().host().disk();
        this.directory = directory;
    }

    void run(SalvageNote note) {
        Tree tree = relations.catalog().tree();
        boolean rebuilding = note.ahead().contains(Relations.CATALOG);
        List<CatalogEntry> entries = note.entries()
                .orElseGet(
                        () -> judge(CatalogEntry.leftIn(tree, me.transactions().now(), rebuilding), note.ahead()));
        // What follows covers up how things were found, and a catalog that is being rebuilt has its only copy here.
        note.withEntries(entries).write(disk, directory);

        skip(relations.catalog(), note.lostBytes(), BYTES_PER_FILE_OVER_BYTES_PER_VALUE);
        if (rebuilding) {
            tree.latch().run(() -> tree.clear(me.xact()));
        }
        for (CatalogEntry entry : entries) {
            if (entry.hasFile()) {
                skip(relations.get(entry.file(), entry.name()), note.lostBytes(), 1);
            }
            if (rebuilding || entry.quarantined()) {
                catalog.put(entry);
            }
        }
        setAside(entries.stream().map(CatalogEntry::file).collect(Collectors.toSet()));
        me.commit(engine.settings());
        // Without this, a crash could take the repair and leave no note to do it again from.
        engine.flush(engine.insertLsn());
        SalvageNote.delete(disk, directory);
    }

    private List<CatalogEntry> judge(List<CatalogEntry> entries, Set<Integer> ahead) {
        List<CatalogEntry> judged = entries.stream()
                .map(entry -> relations.isWhole(entry, ahead) ? entry : entry.inQuarantine())
                .toList();
        judged.stream()
                .filter(CatalogEntry::quarantined)
                .forEach(entry -> LOG.warn(
                        "{}; it cannot be used until it is dropped or truncated", Quarantine.describe(entry.name())));
        return judged;
    }

    /** Moves a file's sequences past all that the lost log can have given out. */
    private void skip(Relation relation, long lostBytes, int divisor) {
        Tree tree = relation.tree();
        // If the meta page is gone, they may have stood anywhere that the whole log can have brought them to.
        long unknownBytes = tree.hasMeta() ? lostBytes : engine.insertLsn().value();
        if (!tree.hasMeta()) {
            tree.latch().run(() -> tree.replaceMeta(me.xact()));
        }
        relation.sequences().skip(unknownBytes / divisor, me.xact());
    }

    /** A file that the catalog does not name may be from a lost CREATE, or may have lost its entry. It is not deleted. */
    private void setAside(Set<Integer> named) {
        Path place = directory.resolveSibling("salvaged");
        for (int file : relations.store().relations()) {
            if (file >= Relations.FIRST_TABLE && !named.contains(file)) {
                Path copy = place.resolve(Integer.toString(file));
                LOG.warn("no table has the file {} after the salvage; it is moved to \"{}\"", file, copy);
                disk.createDirectories(place);
                disk.copy(relations.store().file(file).path(), copy);
                relations.store().remove(me.xact(), file, "a table that a salvage gave up");
            }
        }
    }
}
