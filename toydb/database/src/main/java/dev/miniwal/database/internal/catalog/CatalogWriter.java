package dev.miniwal.database.internal.catalog;

import static dev.miniwal.database.internal.SqlState.INVALID_SCHEMA_NAME;
import static dev.miniwal.database.internal.SqlState.quote;
import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.syntax.ObjectKind;
import dev.miniwal.storage.spi.StorageSession;
import dev.miniwal.storage.spi.lock.LockMode;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Stores one session's changes to definitions. The caller has locked what it changes. */
public final class CatalogWriter {
    private final Catalog catalog;
    private final StorageSession storage;

    public CatalogWriter(Catalog catalog) {
        this.catalog = catalog;
        this.storage = catalog.storage();
    }

    public int newOid() {
        int oid = storage.newId();
        while (catalog.find(oid) != null) {
            oid = storage.newId();
        }
        return oid;
    }

    /** The oid of a key or a serial that is made with its table. If it can, it logs nothing: see {@link PlainTables}. */
    public int memberOid(int table, int member) {
        return PlainTables.canDerive(table, member) ? PlainTables.memberOid(table, member) : newOid();
    }

    /** Keeps other transactions from taking a name, and the schema from being dropped. Returns whether the name is free. */
    public boolean claim(int schema, String name, ObjectKind kind) {
        if (isTaken(schema, name, kind)) {
            return false;
        } else if (schema != 0 && catalog.lock(schema, LockMode.ACCESS_SHARE) == null) {
            throw INVALID_SCHEMA_NAME.error("the schema for " + quote(name) + " has been dropped");
        }
        storage.lock("\0name " + schema + " " + name, LockMode.ACCESS_EXCLUSIVE, true);
        return !isTaken(schema, name, kind);
    }

    /** A table or a view takes the name of a type too. */
    private boolean isTaken(int schema, String name, ObjectKind kind) {
        Definition relation = catalog.refresh().relation(schema, name);
        return switch (kind) {
            case TYPE ->
                catalog.enumType(schema, name) != null || relation instanceof Table || relation instanceof View;
            case TABLE, VIEW -> relation != null || catalog.enumType(schema, name) != null;
            default -> relation != null;
        };
    }

    /** Creates or changes an object. A new table, index or sequence gets an empty file. */
    public void put(Definition definition) {
        if (definition.holder() != definition.oid()) {
            put(catalog.table(definition.holder()).with(definition));
            return;
        }
        Definition old = catalog.find(definition.oid());
        String label = relabel(definition);
        if ((old == null && (definition instanceof Table || definition instanceof Sequence))
                || (old != null && old.holder() != old.oid())) {
            storage.create(
                    label, old == null ? definition.oid() : newOid(), encode(definition, definition.oid(), label));
        } else {
            storage.define(
                    label,
                    encode(
                            definition,
                            definition instanceof Table
                                    ? requireNonNull(storage.open(label)).id()
                                    : 0,
                            label));
        }
        if (definition instanceof Table table) {
            putIndexFiles(old instanceof Table before ? before.indexes() : List.of(), table.indexes());
            if (old != null && catalog.refresh().isUnlogged(table)) {
                makeUnlogged(table);
            }
        }
        catalog.refresh();
    }

    /** A new table and its indexes. Those that it gets later follow it. */
    public void makeUnlogged(Table table) {
        storage.makeUnlogged(requireNonNull(catalog.labelOf(table.oid())));
        table.indexes().stream()
                .filter(this::hasFile)
                .forEach(index -> storage.makeUnlogged(requireNonNull(catalog.labelOf(index.oid()))));
        catalog.refresh();
    }

    private void putIndexFiles(List<Index> before, List<Index> after) {
        Set<Integer> kept = after.stream().map(Index::oid).collect(Collectors.toSet());
        before.stream()
                .filter(index -> hasFile(index) && !kept.contains(index.oid()))
                .forEach(this::undefine);
        for (Index index : after) {
            if (!index.isPrimary() && !before.contains(index)) {
                boolean isNew = catalog.labelOf(index.oid()) == null;
                String label = relabel(index);
                if (isNew) {
                    storage.create(label, index.oid(), DefinitionWriter.indexFile(index.oid()));
                }
            }
        }
    }

    /** A primary key has none of its own, and a salvage can leave a table that names an index whose file is lost. */
    private boolean hasFile(Index index) {
        return !index.isPrimary() && catalog.labelOf(index.oid()) != null;
    }

    private static byte[] encode(Definition definition, int file, String label) {
        byte[] plain = definition instanceof Table table && table.name().equals(label)
                ? PlainTables.encode(table, file)
                : null;
        return plain != null ? plain : DefinitionWriter.encode(definition);
    }

    /** Returns the label that the object's name calls for, having locked it and moved the object's row there. */
    private String relabel(Definition definition) {
        String old = catalog.labelOf(definition.oid());
        boolean bare = definition instanceof Schema || definition.title().schema() == Schema.PUBLIC.oid();
        String label = (definition instanceof Table || definition instanceof Sequence
                        ? ""
                        : definition.kind().word() + " ")
                + (bare ? "" : catalog.schemaOf(definition).name() + ".")
                + definition.name();
        Definition before = catalog.find(definition.oid());
        if (old != null
                && before != null
                && before.name().equals(definition.name())
                && before.title().schema() == definition.title().schema()) {
            return old;
        }
        // Quoted names can look like another's label.
        while (!label.equals(old) && !isFree(label, definition)) {
            label += "~";
        }
        if (old != null && !old.equals(label)) {
            storage.rename(old, label);
        }
        return label;
    }

    private boolean isFree(String label, Definition wanting) {
        if (catalog.hasLabel(label) || (label.equals(Catalog.PUBLIC_LABEL) && !(wanting instanceof Schema))) {
            return false;
        }
        storage.lock(label, LockMode.ACCESS_EXCLUSIVE, true);
        return storage.open(label) == null;
    }

    /** Gives a table or a sequence a new, empty file, and each index too. The old ones can be read until the commit. */
    public void replaceFiles(Definition definition, boolean restartSerials) {
        // Format 2, since the oid is no longer the file's number.
        storage.replace(catalog.open(definition.oid()), DefinitionWriter.encode(definition), restartSerials);
        if (definition instanceof Table table) {
            List<Index> before = catalog.table(table.oid()).indexes().stream()
                    .filter(this::hasFile)
                    .toList();
            for (Index index : table.indexes()) {
                if (hasFile(index)) {
                    storage.replace(catalog.open(index.oid()), DefinitionWriter.indexFile(index.oid()), true);
                }
            }
            putIndexFiles(before, table.indexes());
            if (catalog.refresh().isUnlogged(table)) {
                makeUnlogged(table);
            }
        }
        catalog.refresh();
    }

    /** Removes an object, and asks no questions about what needs it. */
    public void remove(Definition definition) {
        if (definition.holder() != definition.oid()) {
            put(catalog.table(definition.holder()).without(definition.oid()));
            return;
        } else if (definition.oid() == Schema.PUBLIC.oid()) {
            storage.define(Catalog.PUBLIC_LABEL, DefinitionWriter.noPublicSchema());
        } else {
            undefine(definition);
        }
        if (definition instanceof Table table) {
            putIndexFiles(table.indexes(), List.of());
        }
        catalog.refresh();
    }

    private void undefine(Definition definition) {
        storage.undefine(requireNonNull(catalog.labelOf(definition.oid())));
    }
}
