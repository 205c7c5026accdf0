package dev.miniwal.storage.spi;

import static java.util.Objects.requireNonNull;

import dev.miniwal.engine.settings.Settings;
import dev.miniwal.host.spi.Loggers;
import dev.miniwal.storage.internal.row.Leftovers;
import dev.miniwal.storage.internal.transaction.MvccSnapshot;
import dev.miniwal.storage.internal.transaction.Participant;
import dev.miniwal.storage.internal.transaction.UndoLog;
import dev.miniwal.storage.internal.transaction.Visibility;
import dev.miniwal.storage.internal.tree.StoredSequences;
import dev.miniwal.storage.internal.tree.Tree;
import dev.miniwal.storage.spi.lock.LockMode;
import dev.miniwal.wal.DiskException;
import dev.miniwal.wal.EngineStoppedException;
import dev.miniwal.wal.WalException;
import java.nio.ByteBuffer;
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
    private final CatalogChanges changes;
    private final CatalogCache cache;

    // Of the current transaction.
    private StoredCatalog catalog;
    private final Map<String, OpenTable> open = new LinkedHashMap<>();
    private final List<Relation> created = new ArrayList<>();
    private final List<Relation> retired = new ArrayList<>();

    TableSession(Relations relations, Participant me, @Nullable List<CatalogEntry> atStart) {
        this.relations = relations;
        this.me = me;
        this.changes = new CatalogChanges(me.transactions(), atStart);
        this.cache = new CatalogCache(me);
        this.catalog = new StoredCatalog(relations, me);
    }

    @Override
    public boolean lock(String name, LockMode mode, boolean waits) {
        return me.lock(name, mode, waits);
    }

    @Override
    public boolean lockForSession(String name, LockMode mode, boolean waits) {
        return me.lockForSession(name, mode, waits);
    }

    @Override
    public boolean unlockForSession(String name, LockMode mode) {
        return me.unlockForSession(name, mode);
    }

    @Override
    public void unlockAllForSession() {
        me.unlockAllForSession();
    }

    @Override
    public @Nullable OpenTable open(String name) {
        OpenTable table = open.get(name);
        if (table == null) {
            table = catalog.open(name, cache);
            setOpen(name, table);
        }
        return table;
    }

    /** A rollback to a savepoint gives up the locks since then, so it must forget what was opened under them. */
    private void setOpen(String name, @Nullable OpenTable table) {
        OpenTable before = open.get(name);
        open.compute(name, (key, old) -> table);
        me.onRollback(() -> open.compute(name, (key, old) -> before));
    }

    @Override
    public int newId() {
        return relations.newId(me.xact());
    }

    @Override
    public StoredTable create(String name, int id, byte[] definition) {
        return install(name, id, definition, null);
    }

    @Override
    public StoredTable replace(StoredTable table, byte[] definition, boolean restartSequences) {
        boolean unlogged = isUnlogged(table.name());
        StoredSequences sequences = retire(table.name()).sequences();
        StoredTable empty = install(table.name(), newId(), definition, restartSequences ? null : sequences);
        if (unlogged) {
            makeUnlogged(table.name());
        }
        return empty;
    }

    @Override
    public void makeUnlogged(String name) {
        CatalogEntry old = requireNonNull(catalog.entry(name));
        if (!old.unlogged()) {
            change(name, new CatalogEntry(name, old.file(), old.quarantined(), true, old.definition()));
            relations.stopLogging(requireNonNull(open(name)).relation);
        }
    }

    @Override
    public boolean isUnlogged(String name) {
        CatalogEntry entry = catalog.entry(name);
        return entry != null && entry.unlogged();
    }

    @Override
    public void define(String name, byte[] definition) {
        CatalogEntry old = catalog.entry(name);
        change(
                name,
                old == null
                        ? new CatalogEntry(name, 0, false, ByteBuffer.wrap(definition))
                        : old.withDefinition(name, ByteBuffer.wrap(definition)));
    }

    @Override
    public void rename(String name, String newName) {
        CatalogEntry old = requireNonNull(catalog.entry(name));
        setOpen(name, null);
        change(name, null);
        change(newName, old.withDefinition(newName, old.definition()));
    }

    @Override
    public void undefine(String name) {
        if (open(name) != null) {
            retire(name);
        }
        change(name, null);
    }

    /** With no entry it deletes. */
    private void change(String name, @Nullable CatalogEntry entry) {
        me.changedNames().add(name);
        me.onRollback(() -> changes.note(name));
        changes.note(name);
        if (entry == null) {
            catalog.delete(name);
        } else {
            catalog.put(entry);
        }
    }

    private OpenTable install(String name, int id, byte[] definition, @Nullable StoredSequences continued) {
        OpenTable table = new OpenTable(relations.create(name, id, continued, me.xact()), me);
        created.add(table.relation);
        change(name, new CatalogEntry(name, id, false, ByteBuffer.wrap(definition)));
        // Noted after the entry, so undone before it. See abort.
        me.onRollback(() -> {
            created.remove(table.relation);
            tidyUp(() -> remove(table.relation));
        });
        setOpen(name, table);
        return table;
    }

    private Relation retire(String name) {
        Relation relation = requireNonNull(open(name)).relation;
        me.noteWrite(relation.id());
        setOpen(name, null);
        retired.add(relation);
        me.onRollback(() -> retired.remove(relation));
        return relation;
    }

    @Override
    public List<StoredDefinition> catalogChanges() {
        return changes.take(catalog);
    }

    @Override
    public void pinSnapshot(boolean serializable) {
        me.pin(serializable);
    }

    @Override
    public Snapshot latestSnapshot() {
        return new OpenTable.Statement(me.newLatestView());
    }

    private record Marked(UndoLog.Mark mark) implements Savepoint {}

    @Override
    public Savepoint savepoint() {
        return new Marked(me.undoLog().mark());
    }

    @Override
    public void rollBackTo(Savepoint savepoint) {
        me.rollBackTo(((Marked) savepoint).mark);
    }

    @Override
    public void release(Savepoint savepoint) {
        me.undoLog().release(((Marked) savepoint).mark);
    }

    /**
     * For the start, when no transaction runs. That no entry names a file could also mean that the catalog has lost one.
     * So a file is removed only if a dead entry names it, which proves that its table was dropped or never committed,
     * or if it holds no row.
     */
    List<CatalogEntry> removeOrphans() {
        List<CatalogEntry> entries = catalog.entries();
        List<Integer> orphans = new ArrayList<>(relations.store().relationsWithUnwritten());
        Set<Integer> named = entries.stream().map(CatalogEntry::file).collect(Collectors.toSet());
        orphans.removeIf(file -> file < Relations.FIRST_TABLE || named.contains(file));
        Set<Integer> dead = orphans.isEmpty()
                ? Set.of()
                : Leftovers.allValues(relations.catalog().tree()).stream()
                        .map(value -> CatalogEntry.decode(new byte[0], value).file())
                        .collect(Collectors.toSet());
        for (int file : orphans) {
            if (dead.contains(file) || new Tree(relations.store(), file, "").isBlank()) {
                relations.store().remove(me.xact(), file, "a table that is gone");
            } else {
                LOG.warn(
                        "no table has the file \"{}\", and nothing says why; it is left alone",
                        relations.store().file(file).path());
            }
        }
        return entries;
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
        return me.xact().emitMessage(transactional, prefix, content);
    }

    @Override
    public long commit(Settings settings) {
        try {
            me.checkSerializable();
        } catch (RuntimeException e) {
            abort();
            throw e;
        }
        long id = me.hasId() ? me.id() : 0;
        try {
            long commitEndLsn;
            List<RuntimeException> unconfirmed = new ArrayList<>(0);
            // The entry of a file that is not yet removed must not be pruned: after a crash, it is the proof.
            Optional<Visibility> hold = retired.isEmpty() ? Optional.empty() : Optional.of(me.holdBackPruning());
            try {
                int changed = me.changedNames().size();
                commitEndLsn = me.commit(settings, unconfirmed::add);
                changes.committed(changed);
                tidyUp(() -> retired.forEach(this::remove));
            } finally {
                hold.ifPresent(Visibility::close);
            }
            tidyUp(() -> sweep(id, true));
            if (!unconfirmed.isEmpty()) {
                throw unconfirmed.get(0);
            }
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
            me.changedNames().forEach(changes::note);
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
            relations.remove(unused, me.xact());
        } catch (DiskException e) {
            LOG.warn("{}; the next checkpoint will try again", e.getMessage());
        }
    }

    private void forget() {
        catalog = new StoredCatalog(relations, me);
        open.clear();
        created.clear();
        retired.clear();
    }

    @Override
    public void wake() {
        me.wake();
    }

    @Override
    public Optional<Standing> standingOf(long transactionId) {
        MvccSnapshot now = me.transactions().now();
        Standing undecided = now.isRunning(transactionId) ? Standing.IN_PROGRESS : Standing.ABORTED;
        return Optional.of(now.hasCommitted(transactionId) ? Standing.COMMITTED : undecided)
                .filter(any -> now.hasBegun(transactionId));
    }

    @Override
    public void checkConflict() {
        me.checkConflict();
    }
}
