package dev.miniwal.database.internal.table;

import static dev.miniwal.database.internal.SqlState.DATA_CORRUPTED;
import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.catalog.Catalog;
import dev.miniwal.database.internal.catalog.Check;
import dev.miniwal.database.internal.catalog.ForeignKey;
import dev.miniwal.database.internal.catalog.Index;
import dev.miniwal.database.internal.catalog.StoredSql;
import dev.miniwal.database.internal.catalog.Table;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Cast;
import dev.miniwal.database.internal.expression.Scalar.Constant;
import dev.miniwal.database.internal.expression.Scalar.Field;
import dev.miniwal.database.internal.type.Base;
import dev.miniwal.database.internal.type.Footprint;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.sql.SqlException;
import dev.miniwal.storage.spi.Scan;
import dev.miniwal.storage.spi.Snapshot;
import dev.miniwal.storage.spi.StoredRow;
import dev.miniwal.storage.spi.StoredTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A table as rows of values, with its indexes and checks bound. It is good for as long as no definition changes. */
public final class TypedTable {
    /** A check, bound over a row. */
    public record TypedCheck(Check definition, Scalar condition) {
        public boolean admits(Object[] row, Execution run) {
            return !Objects.equals(condition.evaluate(row, run), false);
        }
    }

    private static final int HIDDEN_KEY_SEQUENCE = -1;

    private final Catalog catalog;
    private final Table definition;
    private final RowCodec codec;
    private final boolean[] allColumns;
    private final List<TypedIndex> indexes = new ArrayList<>();
    private final List<TypedIndex> secondaryIndexes;
    private final List<TypedCheck> checks;
    private final @Nullable TypedIndex primaryKey;
    private final List<ForeignKey> foreignKeys;
    private final List<ForeignKey> references;

    /** {@code binder} binds an expression over a row of the table. */
    public TypedTable(Catalog catalog, Table definition, Function<StoredSql, Scalar> binder) {
        this.catalog = catalog;
        this.definition = definition;
        this.codec = new RowCodec(definition.columns());
        this.foreignKeys = definition.foreignKeys();
        this.references = catalog.referencesTo(definition.oid());
        this.allColumns = new boolean[width()];
        definition.liveColumns().forEach(column -> allColumns[column] = true);
        definition.indexes().forEach(index -> indexes.add(bind(definition, index, 0, binder)));
        this.secondaryIndexes = indexes.stream()
                .filter(index -> !index.definition().isPrimary())
                .toList();
        this.primaryKey = indexes.stream()
                .filter(index -> index.definition().isPrimary())
                .findAny()
                .orElse(null);
        // PostgreSQL tries them in the order of their names.
        this.checks = definition.checks().stream()
                .sorted(Comparator.comparing(check -> check.title().name()))
                .map(check -> new TypedCheck(check, truthOf(binder.apply(check.condition()))))
                .toList();
    }

    /** Binds an index over a row in which the table's columns begin at some slot. */
    public static TypedIndex bind(Table table, Index index, int first, Function<StoredSql, Scalar> binder) {
        List<Scalar> keys = new ArrayList<>();
        for (Index.Key key : index.keys()) {
            keys.add(
                    key.expression() != null
                            ? binder.apply(key.expression())
                            : new Field(table.columns().get(key.column()).type(), first + key.column()));
        }
        return new TypedIndex(
                index, keys, index.condition() == null ? Constant.TRUE : truthOf(binder.apply(index.condition())));
    }

    private static Scalar truthOf(Scalar condition) {
        return condition.base() == Base.UNKNOWN ? new Cast(Type.BOOLEAN, condition, false) : condition;
    }

    public Table definition() {
        return definition;
    }

    public List<ForeignKey> foreignKeys() {
        return foreignKeys;
    }

    /** The foreign keys that have it for their parent. */
    public List<ForeignKey> references() {
        return references;
    }

    public int width() {
        return definition.columns().size();
    }

    public List<TypedIndex> indexes() {
        return indexes;
    }

    /** Those that have a file of their own. */
    public List<TypedIndex> secondaryIndexes() {
        return secondaryIndexes;
    }

    public @Nullable TypedIndex primaryKey() {
        return primaryKey;
    }

    public TypedIndex index(int oid) {
        for (TypedIndex index : indexes) {
            if (index.definition().oid() == oid) {
                return index;
            }
        }
        throw new IllegalArgumentException("table " + definition.name() + " has no index " + oid);
    }

    public List<TypedCheck> checks() {
        return checks;
    }

    /** The table's file in the current transaction, which must have locked the table. */
    public StoredTable stored() {
        return catalog.open(definition.oid());
    }

    public StoredTable stored(TypedIndex index) {
        return index.definition().isPrimary()
                ? stored()
                : catalog.open(index.definition().oid());
    }

    public Scan scan(Snapshot snapshot) {
        return stored().scan(snapshot, KeyRange.ALL.from, null);
    }

    /** The rows in some ranges of an index, in its order. With no index, the ranges are of the table's own key. */
    public Scan scan(Snapshot snapshot, @Nullable TypedIndex index, List<KeyRange> ranges, Execution run) {
        StoredTable rows = stored();
        if (index == null || index.definition().isPrimary()) {
            return KeyRange.scan(rows, snapshot, ranges);
        }
        StoredTable entries = stored(index);
        if (rows.isQuarantined() || entries.isQuarantined() || !(entries.existsFor(snapshot) || rows.isOwn())) {
            return withoutIndex(snapshot, index, ranges, run);
        }
        Scan found = KeyRange.scan(entries, snapshot, ranges);
        return () -> {
            StoredRow entry = found.next();
            StoredRow row = entry == null ? null : rows.get(snapshot, entry.value());
            if (entry != null && row == null) {
                throw damaged(index, "has an entry for a row that is gone");
            }
            return row;
        };
    }

    /** An index that was built after a snapshot lacks what that sees, so its part is worked out from the table. */
    private Scan withoutIndex(Snapshot snapshot, TypedIndex index, List<KeyRange> ranges, Execution run) {
        Execution.Account memory = run.account(ranges, "a search without its index");
        Map<byte[], StoredRow> found = new TreeMap<>(Arrays::compareUnsigned);
        Scan all = scan(snapshot);
        for (StoredRow row = all.next(); row != null; row = all.next()) {
            byte[] key = index.entryKey(decode(row), row.key(), run);
            if (key != null && KeyRange.anyHolds(ranges, key)) {
                memory.hold(Footprint.of(row));
                found.put(key, row);
            }
        }
        memory.release();
        Iterator<StoredRow> next = found.values().iterator();
        return () -> next.hasNext() ? next.next() : null;
    }

    public SqlException damaged(TypedIndex index, String fault) {
        return DATA_CORRUPTED
                .error("index " + quote(index.definition().name()) + " " + fault)
                .withHint("Drop it and create it again.");
    }

    public Object[] decode(StoredRow version) {
        Object[] row = new Object[width()];
        decode(version, row, 0);
        return row;
    }

    /** Puts all columns into a row, from a slot on. */
    public void decode(StoredRow version, Object[] row, int first) {
        decode(version, allColumns, row, first);
    }

    public void decode(StoredRow version, boolean[] wanted, Object[] row, int first) {
        codec.decode(version.value(), wanted, row, first);
    }

    public byte[] encode(Object[] row) {
        return codec.encode(row);
    }

    /** A new row's key: its primary key, or else the next hidden one. */
    public byte[] keyOf(Object[] row, Execution run) {
        return primaryKey != null
                ? primaryKey.encode(Scalar.evaluateAll(primaryKey.keys(), row, run))
                : Keys.append(new byte[0], stored().nextValue(HIDDEN_KEY_SEQUENCE), Type.BIGINT);
    }

    /** Names this table in an error, with a constraint of it. */
    public SqlException about(SqlException error, @Nullable String column, @Nullable String constraint) {
        return error.withSubject(catalog.schemaOf(definition).name(), definition.name(), column, constraint);
    }
}
