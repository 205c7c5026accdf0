package dev.miniwal.database.internal.write;

import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.catalog.ForeignKey;
import dev.miniwal.database.internal.catalog.StoredSql;
import dev.miniwal.database.internal.catalog.Table;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Cast;
import dev.miniwal.database.internal.expression.Scalar.Constant;
import dev.miniwal.database.internal.table.Tables;
import dev.miniwal.database.internal.table.TypedTable;
import dev.miniwal.database.internal.type.Footprint;
import dev.miniwal.storage.spi.Scan;
import dev.miniwal.storage.spi.Snapshot;
import dev.miniwal.storage.spi.StorageSession;
import dev.miniwal.storage.spi.StoredRow;
import dev.miniwal.storage.spi.lock.LockMode;
import dev.miniwal.storage.spi.lock.RowLock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Upholds the foreign keys for one statement, which tells it of each row that it writes.
 *
 * <p>A new child locks its parent {@code FOR KEY SHARE}. A parent that goes, or changes its key, is locked {@code FOR
 * UPDATE}. So one of the two waits for the other, and then looks at the latest commits. What is not settled at once waits
 * for the end of the statement, which may yet mend it.
 */
public final class ForeignKeys {
    /**
     * A key that lost its parent, or with no rule one that has not found any. The replacement is the parent's new key, or null
     * if it was deleted.
     */
    static final class Event {
        private final ForeignKey key;
        private final ForeignKey.@Nullable Rule rule;
        private final Object[] values;
        private final Object @Nullable [] replacement;

        Event(ForeignKey key, ForeignKey.@Nullable Rule rule, Object[] values, Object @Nullable [] replacement) {
            this.key = key;
            this.rule = rule;
            this.values = values;
            this.replacement = replacement;
        }

        ForeignKey key() {
            return key;
        }

        long bytes() {
            return 3 * Footprint.ofRow(values);
        }

        boolean isCheck() {
            return rule == null || rule == ForeignKey.Rule.NO_ACTION;
        }
    }

    private final Tables tables;
    private final DeferredChecks deferred;
    private final Execution run;
    private final StorageSession storage;

    private final Map<Integer, Optional<Relationship>> parents = new HashMap<>();
    private List<Event> events = new ArrayList<>();

    public ForeignKeys(Tables tables, DeferredChecks deferred, Execution run) {
        this.tables = tables;
        this.deferred = deferred;
        this.run = run;
        this.storage = run.context().storage();
    }

    /** An insert has no old row, and a delete no new one. */
    void changed(TypedTable table, Object @Nullable [] old, Object @Nullable [] row) {
        for (ForeignKey key : table.references()) {
            if (old != null && (row == null || TableWriter.differ(key.parentColumns(), old, row, table))) {
                Object[] values =
                        key.parentColumns().stream().map(column -> old[column]).toArray();
                if (!Arrays.asList(values).contains(null)) {
                    add(new Event(
                            key,
                            row == null ? key.onDelete() : key.onUpdate(),
                            values,
                            row == null
                                    ? null
                                    : key.parentColumns().stream()
                                            .map(column -> row[column])
                                            .toArray()));
                }
            }
        }
        for (ForeignKey key : table.foreignKeys()) {
            if (row != null && (old == null || TableWriter.differ(key.columns(), old, row, table))) {
                parents.computeIfAbsent(
                                key.title().oid(),
                                oid -> Optional.ofNullable(Relationship.open(key, tables, LockMode.ROW_SHARE)))
                        .ifPresent(relationship -> adopt(relationship, row));
            }
        }
    }

    private void adopt(Relationship relationship, Object[] child) {
        Object[] values = relationship.keyOfChild(child, run);
        if (!relationship.isExempt(values) && !lockParent(relationship, values)) {
            add(new Event(relationship.key(), null, values, null));
        }
    }

    private boolean lockParent(Relationship relationship, Object[] values) {
        try (Snapshot now = storage.snapshot()) {
            TypedTable parent = relationship.parent();
            StoredRow seen = relationship.findParent(values, now, run);
            StoredRow locked =
                    seen == null ? null : parent.stored().lock(now, seen, RowLock.KEY_SHARE, RowLock.Wait.BLOCK);
            return seen != null
                    && locked != null
                    && (locked.equals(seen)
                            || !TableWriter.differ(
                                    relationship.key().parentColumns(),
                                    parent.decode(seen),
                                    parent.decode(locked),
                                    parent));
        }
    }

    private void add(Event event) {
        if (event.isCheck() && deferred.isDeferred(event.key)) {
            deferred.add(event);
        } else {
            run.share().hold(event.bytes(), "a foreign key");
            events.add(event);
        }
    }

    void checkNow(List<Event> checks) {
        events.addAll(checks);
        finish();
    }

    /** Works in rounds, since an action makes events of its own. Within a round, all of one kind share a search. */
    void finish() {
        while (!events.isEmpty()) {
            Map<List<Object>, List<Event>> round = events.stream()
                    .collect(Collectors.groupingBy(
                            event -> Arrays.asList(event.key.title().oid(), event.rule),
                            LinkedHashMap::new,
                            Collectors.toList()));
            events = new ArrayList<>();
            for (List<Event> alike : round.values()) {
                Event first = alike.get(0);
                Relationship relationship = Relationship.open(
                        first.key,
                        tables,
                        first.isCheck() || first.rule == ForeignKey.Rule.RESTRICT
                                ? LockMode.ROW_SHARE
                                : LockMode.ROW_EXCLUSIVE);
                if (relationship != null) {
                    settle(relationship, alike);
                }
            }
        }
    }

    private void settle(Relationship relationship, List<Event> alike) {
        Map<Object, Event> orphaned = new HashMap<>();
        for (Event event : alike) {
            run.context().checkCancelled();
            if (!event.isCheck() || !lockParent(relationship, event.values)) {
                orphaned.put(relationship.hashable(event.values), event);
            }
        }
        if (orphaned.isEmpty()) {
            return;
        }
        // Even in repeatable read: a child that the transaction cannot see is still a child.
        try (Snapshot latest = storage.latestSnapshot()) {
            TypedTable child = relationship.child();
            TableWriter writer = new TableWriter(child, latest, run);
            boolean searchable = orphaned.values().stream()
                    .noneMatch(event -> Arrays.asList(event.values).contains(null));
            Scan rows = searchable
                    ? relationship.candidates(
                            orphaned.values().stream()
                                    .map(event -> event.values)
                                    .toList(),
                            latest,
                            run)
                    : child.scan(latest);
            for (StoredRow seen = rows.next(); seen != null; seen = rows.next()) {
                for (StoredRow version = seen; version != null; ) {
                    Object[] row = child.decode(version);
                    Event event = orphaned.get(relationship.hashable(relationship.keyOfChild(row, run)));
                    version = event == null ? null : apply(event, relationship, writer, version, row);
                }
            }
        }
    }

    /** Returns the child's newer version, if it turns out to have one that must be looked at instead. */
    private @Nullable StoredRow apply(
            Event event, Relationship relationship, TableWriter writer, StoredRow version, Object[] row) {
        boolean forbids = event.isCheck() || event.rule == ForeignKey.Rule.RESTRICT;
        Object[] changed = forbids || (event.rule == ForeignKey.Rule.CASCADE && event.replacement == null)
                ? null
                : changedChild(event, relationship, row);
        StoredRow locked = forbids && version.isNewerThanTransaction()
                ? version
                : writer.lock(
                        version,
                        forbids ? RowLock.KEY_SHARE : changed == null ? RowLock.UPDATE : writer.lockFor(row, changed));
        if (!version.equals(locked)) {
            return locked;
        } else if (forbids) {
            throw event.rule == null
                    ? Violations.noParent(relationship, event.values, run)
                    : Violations.stillReferenced(relationship, event.values, !event.isCheck(), run);
        } else if (changed == null) {
            writer.delete(version, row);
        } else {
            writer.update(version, row, changed);
        }
        changed(relationship.child(), row, changed);
        if (changed != null && event.rule == ForeignKey.Rule.SET_DEFAULT) {
            // The default may be the very key that has gone.
            events.add(new Event(event.key, ForeignKey.Rule.NO_ACTION, event.values, null));
        }
        return null;
    }

    private Object[] changedChild(Event event, Relationship relationship, Object[] row) {
        Object[] changed = row.clone();
        Table child = relationship.child().definition();
        for (int i = 0; i < event.values.length; i++) {
            int column = event.key.columns().get(i);
            StoredSql defaultValue = event.rule == ForeignKey.Rule.SET_DEFAULT
                    ? child.columns().get(column).defaultValue()
                    : null;
            Scalar value = defaultValue != null
                    ? tables.bind(child, defaultValue)
                    : new Constant(
                            relationship.typeOf(i),
                            event.rule == ForeignKey.Rule.CASCADE ? requireNonNull(event.replacement)[i] : null);
            changed[column] = new Cast(relationship.childTypeOf(i), value, false).evaluate(Scalar.NO_ROW, run);
        }
        return changed;
    }
}
