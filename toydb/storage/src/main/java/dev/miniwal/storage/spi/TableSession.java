package dev.miniwal.storage.spi;

import dev.miniwal.engine.settings.Settings;
import dev.miniwal.host.spi.Loggers;
import dev.miniwal.storage.internal.row.Leftovers;
import dev.miniwal.storage.internal.transaction.Participant;
import dev.miniwal.storage.internal.transaction.Visibility;
import dev.miniwal.storage.internal.tree.Sequences;
import dev.miniwal.storage.internal.tree.Tree;
import dev.miniwal.wal.DiskException;
import dev.miniwal.wal.EngineStoppedException;
import dev.miniwal.wal.WalException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * A session's tables. No file is ever emptied in place: TRUNCATE makes a new one, and the end of the transaction decides
 * which of the two is removed. If a crash comes first, the next start removes the one that is left over.
 */
final class TableSession implements StorageSession {
    private static final Logger LOG = Loggers.of(TableSession.class);

    private final Relations relations;
    private final Participant me;

    // Of the current transaction.
    private Catalog catalog;
    private final Map<String, OpenTable> open = new LinkedHashMap<>();
    private final List<Relation> created = new ArrayList<>();
    private final List<Relation> retired = new ArrayList<>();

    TableSession(Relations relations, Participant me) {
        this.relations = relations;
        this.me = me;
        this.catalog = new Catalog(relations, me);
    }

    @Override
    public @Nullable StoredTable open(String name, Access access) {
        OpenTable table = open.get(name);
        if (table != null && access == Access.SHARED) {
            return table;
        } else if (table == null && !catalog.has(name)) {
            // Asked before the lock, so as not to wait for a table that is only being created.
            return null;
        }
        me.lockTable(name, access == Access.EXCLUSIVE);
        return open.computeIfAbsent(name, catalog::open);
    }

    @Override
    public @Nullable StoredTable create(String name, byte[] definition) {
        if (catalog.has(name)) {
            return null;
        }
        me.lockTable(name, true);
        return catalog.has(name) ? null : install(name, definition, null);
    }

    @Override
    public StoredTable replace(StoredTable table, byte[] definition, boolean restartSequences) {
        Sequences sequences = retire(table).sequences();
        return install(table.name(), definition, restartSequences ? null : sequences);
    }

    @Override
    public void drop(StoredTable table) {
        retire(table);
        catalog.delete(table.name());
    }

    private OpenTable install(String name, byte[] definition, @Nullable Sequences continued) {
        OpenTable table = new OpenTable(relations.create(name, continued, me.log()), definition, me);
        created.add(table.relation);
        catalog.put(table);
        open.put(name, table);
        return table;
    }

    private Relation retire(StoredTable table) {
        OpenTable current = open.remove(table.name());
        if (current == null || current.id() != table.id()) {
            throw new IllegalStateException("table " + table.name() + " is not open in this transaction");
        }
        me.lockTable(table.name(), true);
        retired.add(current.relation);
        return current.relation;
    }

    @Override
    public List<String> tableNames() {
        return catalog.entries().stream().map(CatalogEntry::name).toList();
    }

    /**
     * For the start, when no transaction runs. That no entry names a file could also mean that the catalog has lost one.
     * So a file is removed only if a dead entry names it, which proves that its table was dropped or never committed,
     * or if it holds no row.
     */
    void removeOrphans() {
        List<Integer> orphans = new ArrayList<>(relations.store().relations());
        Set<Integer> named = catalog.entries().stream().map(CatalogEntry::file).collect(Collectors.toSet());
        orphans.removeIf(file -> file < Relations.FIRST_TABLE || named.contains(file));
        Set<Integer> dead = orphans.isEmpty()
                ? Set.of()
                : Leftovers.allValues(relations.catalog().tree()).stream()
                        .map(value -> CatalogEntry.decode(new byte[0], value).file())
                        .collect(Collectors.toSet());
        for (int file : orphans) {
            if (dead.contains(file) || new Tree(relations.store(), file, "").isBlank()) {
                relations.store().remove(me.log(), file, "a table that is gone");
            } else {
                LOG.warn(
                        "no table has the file \"{}\", and nothing says why; it is left alone",
                        relations.store().file(file).path());
            }
        }
    }

    @Override
    public Snapshot snapshot() {
        return new OpenTable.Statement(me.newView());
    }

    @Override
    public long id() {
        return me.id();
    }

    @Override
    public boolean hasId() {
        return me.hasId();
    }

    @Override
    public long emitMessage(boolean transactional, String prefix, byte[] content) {
        if (transactional) {
            me.id();
        }
        return me.log().emitMessage(transactional, prefix, content);
    }

    @Override
    public long commit(Settings settings) {
        long id = me.hasId() ? me.id() : 0;
        try {
            long commitEndLsn;
            // The entry of a file that is not yet removed must not be pruned: after a crash, it is the proof.
            Optional<Visibility> hold = retired.isEmpty() ? Optional.empty() : Optional.of(me.holdBackPruning());
            try {
                commitEndLsn = me.commit(settings);
                tidyUp(() -> retired.forEach(this::remove));
            } finally {
                hold.ifPresent(Visibility::close);
            }
            tidyUp(() -> sweep(id, true));
            return commitEndLsn;
        } finally {
            forget();
        }
    }

    @Override
    public void abort() {
        long id = me.hasId() ? me.id() : 0;
        try {
            // For the same reason these go first: their entries can be pruned from the moment of the abort.
            tidyUp(() -> created.forEach(this::remove));
            me.abort();
            tidyUp(() -> sweep(id, false));
        } finally {
            forget();
        }
    }

    private void sweep(long id, boolean committed) {
        if (id != 0) {
            catalog.rows.sweepAfter(id, committed);
            open.values().forEach(table -> table.sweepAfter(id, committed));
        }
    }

    /** What fails here wastes space, and is no concern of the caller. */
    private static void tidyUp(Runnable work) {
        try {
            work.run();
        } catch (EngineStoppedException e) {
            LOG.debug("stopped freeing space, because the engine or the table is closed", e);
        } catch (WalException e) {
            LOG.warn("could not free unused space: {}", e.getMessage());
        }
    }

    private void remove(Relation unused) {
        open.values().removeIf(table -> table.id() == unused.id());
        try {
            relations.remove(unused, me.log());
        } catch (DiskException e) {
            LOG.warn("{}; the next checkpoint will try again", e.getMessage());
        }
    }

    private void forget() {
        catalog = new Catalog(relations, me);
        open.clear();
        created.clear();
        retired.clear();
    }

    @Override
    public void wake() {
        me.wake();
    }
}
