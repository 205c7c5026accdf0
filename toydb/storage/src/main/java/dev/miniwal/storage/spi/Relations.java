package dev.miniwal.storage.spi;

import dev.miniwal.engine.Transaction;
import dev.miniwal.storage.internal.page.PageStore;
import dev.miniwal.storage.internal.transaction.Participant;
import dev.miniwal.storage.internal.tree.StoredSequences;
import dev.miniwal.storage.internal.tree.Tree;
import dev.miniwal.wal.EngineStoppedException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The relations that are in use, so that each has one latch. For any thread. */
final class Relations {
    // The numbers are PostgreSQL's for pg_class and for the first object of a user.
    static final int CATALOG = 1259;
    static final int FIRST_TABLE = 16384;

    private final PageStore store;
    private final Supplier<SalvagedRows> salvagedRows;
    private final Map<Integer, Relation> open = new ConcurrentSkipListMap<>();
    private final Relation catalog;
    private volatile boolean closed;
    private volatile boolean frozen;
    private volatile boolean hasUnlogged;
    private volatile Runnable beforeUnloggedUse = () -> {};

    Relations(PageStore store, Supplier<SalvagedRows> salvagedRows) {
        this.salvagedRows = salvagedRows;
        this.store = store;
        this.catalog = get(CATALOG, "the catalog");
    }

    PageStore store() {
        return store;
    }

    /** The guard throws if unlogged tables cannot be used yet. */
    void guardUnlogged(Runnable guard) {
        beforeUnloggedUse = guard;
    }

    void openUnlogged(Relation relation) {
        beforeUnloggedUse.run();
        stopLogging(relation);
    }

    void stopLogging(Relation relation) {
        hasUnlogged = true;
        relation.tree().file().stopLogging();
    }

    /** Whether there are unlogged tables, and none of their pages can change any more. */
    boolean hasFrozenUnloggedTables() {
        return hasUnlogged && frozen;
    }

    Relation catalog() {
        return catalog;
    }

    Relation get(int id, String name) {
        Relation relation = open.computeIfAbsent(id, absent -> {
            Tree tree = new Tree(store, id, name);
            return new Relation(tree, new StoredSequences(tree));
        });
        if (closed) {
            // It may have been added after close() went by, and then its latch is open.
            throw new EngineStoppedException("the database is closed", null);
        }
        return relation;
    }

    /** Whether a table has come through a salvage that left these files ahead of the log. */
    boolean isWhole(CatalogEntry entry, Set<Integer> ahead) {
        return !entry.hasFile()
                || (!entry.quarantined()
                        && !ahead.contains(entry.file())
                        && get(entry.file(), entry.name()).tree().hasMeta());
    }

    Quarantine quarantine(Relation relation, Participant reader) {
        return new Quarantine(relation.tree(), reader.transactions().now(), salvagedRows.get());
    }

    /** A number that was never used before, so redo cannot take an older file's records for its own. */
    int newId(Transaction xact) {
        return Math.toIntExact(FIRST_TABLE - 1 + catalog.sequences().next(0, xact));
    }

    Relation create(String name, int id, @Nullable StoredSequences continued, Transaction xact) {
        // The catalog's latch is the first to close, so this is either refused or finished before the shutdown.
        return catalog.tree().latch().write(() -> {
            Tree tree = new Tree(store, id, name);
            tree.creation().log(xact);
            Relation relation = new Relation(
                    tree, continued == null ? new StoredSequences(tree) : continued.continueIn(tree, xact));
            open.put(id, relation);
            return relation;
        });
    }

    void forget(int id) {
        open.remove(id);
    }

    void remove(Relation relation, Transaction xact) {
        open.remove(relation.id());
        // Someone may still be sweeping it, after a transaction of their own.
        relation.tree()
                .latch()
                .close(() -> store.remove(xact, relation.id(), relation.tree().name()));
    }

    /** Ends all changes, so that none is caught halfway by the shutdown checkpoint. */
    void close(Transaction xact) {
        closed = true;
        catalog.tree().latch().close(() -> catalog.sequences().settle(xact));
        open.remove(CATALOG);
        for (Relation relation : open.values()) {
            relation.tree().latch().close(() -> relation.sequences().settle(xact));
        }
        frozen = true;
    }
}
