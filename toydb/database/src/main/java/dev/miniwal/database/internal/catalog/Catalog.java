package dev.miniwal.database.internal.catalog;

import static dev.miniwal.database.internal.SqlState.DATA_CORRUPTED;
import static dev.miniwal.database.internal.SqlState.LOCK_NOT_AVAILABLE;
import static dev.miniwal.database.internal.SqlState.quote;
import static dev.miniwal.database.internal.SqlState.unsupported;
import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.field.FieldReader;
import dev.miniwal.database.internal.syntax.Names;
import dev.miniwal.database.internal.type.Enumeration;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.storage.spi.StorageSession;
import dev.miniwal.storage.spi.StoredDefinition;
import dev.miniwal.storage.spi.StoredTable;
import dev.miniwal.storage.spi.lock.LockMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One session's copy of all definitions: the committed ones, and its own. It is brought up to date by {@link #refresh},
 * and whenever something is locked. A definition is only sure to stay as it is while it is locked.
 *
 * <p>Each row of storage's catalog has a label, which is what the log calls the object, what its lock is known by, and
 * for a table in {@code public} simply its name.
 */
public final class Catalog {
    static final String PUBLIC_LABEL = "schema public";

    private record Place(int schema, String name, boolean isType) {}

    /** A row of storage's catalog. That of an index's file holds no definitions. */
    private record Entry(int oid, List<Definition> definitions) {}

    private final StorageSession storage;
    private final Map<String, Entry> entries = new HashMap<>();
    private final Map<Integer, String> labels = new HashMap<>();
    private final Map<Integer, Definition> byOid = new TreeMap<>();
    private final Map<Place, Definition> byName = new HashMap<>();
    private final Map<Integer, Set<Integer>> dependents = new HashMap<>();
    private final Map<Integer, Enumeration> enumerations = new HashMap<>();
    private long version;

    public Catalog(StorageSession storage) {
        this.storage = storage;
        List.of(Schema.PG_CATALOG, Schema.INFORMATION_SCHEMA, Schema.PUBLIC)
                .forEach(schema -> add("schema " + schema.name(), schema));
    }

    public static boolean isOfTemporarySchema(String label) {
        return label.startsWith("schema " + Schema.TEMPORARY_PREFIX);
    }

    public StorageSession storage() {
        return storage;
    }

    /** Changes whenever any definition does. */
    public long version() {
        return version;
    }

    public Catalog refresh() {
        List<StoredDefinition> changes = storage.catalogChanges();
        if (!changes.isEmpty()) {
            version++;
            changes.forEach(change -> forget(change.name()));
            changes.forEach(this::learn);
        }
        return this;
    }

    private void learn(StoredDefinition stored) {
        if (!stored.exists()) {
            if (stored.name().equals(PUBLIC_LABEL)) {
                add(PUBLIC_LABEL, Schema.PUBLIC);
            }
            return;
        }
        FieldReader in = new FieldReader(stored.bytes());
        long format = in.getVarying();
        if (format == PlainTables.FORMAT) {
            add(stored.name(), PlainTables.decode(stored.name(), stored.file(), in));
            return;
        } else if (format != DefinitionWriter.FORMAT) {
            throw unsupported("format " + format + " of the definition of " + quote(stored.name()));
        }
        int kind = in.getByte();
        if (kind == 'i') {
            int oid = in.getVaryingInt();
            entries.put(stored.name(), new Entry(oid, List.of()));
            labels.put(oid, stored.name());
        } else if (kind != '-') {
            add(stored.name(), new DefinitionReader(in, this::enumeration).read(kind));
        }
    }

    private void add(String label, Definition holder) {
        List<Definition> all = new ArrayList<>(List.of(holder));
        if (holder instanceof Table table) {
            all.addAll(table.indexes());
            all.addAll(table.serials());
        } else if (holder instanceof EnumType type) {
            enumeration(type.oid(), type.arrayOid()).define(Names.quoteIfNeeded(type.name()), type.labels());
        }
        entries.put(label, new Entry(holder.oid(), all));
        labels.put(holder.oid(), label);
        for (Definition definition : all) {
            byOid.put(definition.oid(), definition);
            // In format 1 a key or a serial may have the name of a table, and then the table wins.
            byName.merge(placeOf(definition), definition, (known, added) -> added instanceof Table ? added : known);
        }
        holder.needs()
                .forEach(needed -> dependents
                        .computeIfAbsent(needed, none -> new TreeSet<>())
                        .add(holder.oid()));
    }

    private void forget(String label) {
        Entry entry = entries.remove(label);
        if (entry != null) {
            labels.remove(entry.oid);
            for (Definition definition : entry.definitions) {
                byOid.remove(definition.oid());
                byName.remove(placeOf(definition), definition);
                definition
                        .needs()
                        .forEach(needed -> dependents.computeIfPresent(
                                needed, (oid, all) -> all.remove(definition.oid()) && all.isEmpty() ? null : all));
            }
        }
    }

    private static Place placeOf(Definition definition) {
        return new Place(definition.title().schema(), definition.name(), definition instanceof EnumType);
    }

    private Enumeration enumeration(int oid, int arrayOid) {
        return enumerations.computeIfAbsent(oid, none -> new Enumeration(oid, arrayOid));
    }

    /** Every schema, table, index, sequence, view and enum type, in order of oid. */
    public List<Definition> all() {
        return List.copyOf(byOid.values());
    }

    public <T extends Definition> List<T> all(Class<T> kind) {
        return byOid.values().stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    public @Nullable Definition find(int oid) {
        return byOid.get(oid);
    }

    /** For a table that is known to exist, as one does that is locked. */
    public Table table(int oid) {
        return (Table) needed(byOid, oid);
    }

    public Schema schemaOf(Definition definition) {
        return (Schema) needed(byOid, definition.title().schema());
    }

    /** A salvage can keep a definition and lose another that it names. */
    private static <T> T needed(Map<Integer, T> objects, int oid) {
        T found = objects.get(oid);
        if (found == null) {
            throw DATA_CORRUPTED.error(
                    "the object with OID " + oid + " was lost in a salvage; drop the table that needs it");
        }
        return found;
    }

    public @Nullable Schema schema(String name) {
        return (Schema) byName.get(new Place(0, name, false));
    }

    /** A table, index, sequence or view. */
    public @Nullable Definition relation(int schema, String name) {
        return byName.get(new Place(schema, name, false));
    }

    public @Nullable EnumType enumType(int schema, String name) {
        return (EnumType) byName.get(new Place(schema, name, true));
    }

    public Type typeOf(EnumType type) {
        return Type.of(enumeration(type.oid(), type.arrayOid()));
    }

    /** A built-in type, an enum, or an array of either. */
    public @Nullable Type type(int oid) {
        Type builtIn = Type.builtIn(oid);
        return builtIn != null
                ? builtIn
                : refresh().all(EnumType.class).stream()
                        .filter(type -> type.oid() == oid || type.arrayOid() == oid)
                        .map(type ->
                                type.oid() == oid ? typeOf(type) : typeOf(type).array())
                        .findAny()
                        .orElse(null);
    }

    /** The tables, views and sequences that need an object. */
    public List<Definition> dependentsOf(int oid) {
        return dependents.getOrDefault(oid, Set.of()).stream()
                .map(dependent -> requireNonNull(byOid.get(dependent)))
                .toList();
    }

    /** The sequences that a table's columns own. */
    public List<Sequence> sequencesOf(Table table) {
        return Stream.concat(
                        table.serials().stream(),
                        dependentsOf(table.oid()).stream()
                                .filter(Sequence.class::isInstance)
                                .map(Sequence.class::cast))
                .toList();
    }

    /** The foreign keys that have a table for their parent, oldest first. */
    public List<ForeignKey> referencesTo(int table) {
        return dependentsOf(table).stream()
                .flatMap(child -> child instanceof Table other ? other.foreignKeys().stream() : Stream.empty())
                .filter(key -> key.parent() == table)
                .sorted(Comparator.comparingInt(key -> key.title().oid()))
                .toList();
    }

    /** Locks an object until the transaction ends, and returns it as it is then, or null if it is gone. */
    public @Nullable Definition lock(int oid, LockMode mode) {
        return lock(oid, mode, true);
    }

    public @Nullable Definition lock(int oid, LockMode mode, boolean waits) {
        String locked = null;
        for (Definition known = byOid.get(oid); known != null; known = refresh().find(oid)) {
            String label = requireNonNull(labels.get(known.holder()));
            // It may have been renamed during the wait, and then goes by another lock.
            if (label.equals(locked)) {
                return known;
            } else if (!storage.lock(label, mode, waits)) {
                throw LOCK_NOT_AVAILABLE.error("could not obtain lock on relation " + quote(known.name()));
            }
            locked = label;
        }
        return null;
    }

    /** A primary key, or a serial that is kept in its table, is as the table is. */
    public boolean isUnlogged(Definition definition) {
        String label = labels.get(definition.holder());
        return label != null && storage.isUnlogged(label);
    }

    /** The file of a table, index or sequence that is locked. */
    public StoredTable open(int oid) {
        return requireNonNull(storage.open(needed(labels, oid)));
    }

    @Nullable
    String labelOf(int oid) {
        return labels.get(oid);
    }

    boolean hasLabel(String label) {
        return entries.containsKey(label);
    }
}
