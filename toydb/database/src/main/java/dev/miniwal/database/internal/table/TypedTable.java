package dev.miniwal.database.internal.table;

import static dev.miniwal.database.internal.SqlState.CARDINALITY_VIOLATION;
import static dev.miniwal.database.internal.SqlState.NOT_NULL_VIOLATION;
import static dev.miniwal.database.internal.SqlState.SEQUENCE_GENERATOR_LIMIT_EXCEEDED;
import static dev.miniwal.database.internal.SqlState.UNIQUE_VIOLATION;
import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.function.Rows;
import dev.miniwal.database.internal.table.Definition.Attribute;
import dev.miniwal.database.internal.type.Numbers;
import dev.miniwal.database.internal.type.TextForm;
import dev.miniwal.database.sql.SqlException;
import dev.miniwal.database.sql.SqlType;
import dev.miniwal.storage.spi.Scan;
import dev.miniwal.storage.spi.Snapshot;
import dev.miniwal.storage.spi.StorageSession;
import dev.miniwal.storage.spi.StoredRow;
import dev.miniwal.storage.spi.StoredTable;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A table as rows of values, which enforces {@code NOT NULL} and the primary key. A row that it returns holds, after
 * its columns, the stored version that it was read from.
 */
public final class TypedTable {
    private static final int HIDDEN_KEY_SEQUENCE = -1;

    private final StorageSession storage;
    private final Definition definition;
    private final List<SqlType> types = new ArrayList<>();
    private final RowCodec codec;
    private StoredTable stored;

    TypedTable(StorageSession storage, StoredTable stored, Definition definition, RowCodec codec) {
        this.storage = storage;
        this.stored = stored;
        this.definition = definition;
        this.codec = codec;
        definition.columns().forEach(column -> types.add(column.type().base()));
    }

    public Definition definition() {
        return definition;
    }

    StoredTable stored() {
        return stored;
    }

    /** Opens the table of this name in the current transaction, unless it is gone or its definition is another. */
    public boolean reopen() {
        StoredTable current = storage.open(definition.name(), StorageSession.Access.SHARED);
        if (current == null || !Arrays.equals(current.definition(), stored.definition())) {
            return false;
        }
        stored = current;
        return true;
    }

    public Rows scan(Snapshot snapshot, List<KeyRange> ranges) {
        Iterator<KeyRange> remaining = ranges.iterator();
        return new Rows() {
            private Scan scan = () -> null;

            @Override
            public Object @Nullable [] next() {
                StoredRow row = scan.next();
                while (row == null && remaining.hasNext()) {
                    KeyRange range = remaining.next();
                    scan = range.single || range.isEmpty() ? () -> null : stored.scan(snapshot, range.from, range.to);
                    row = range.single ? stored.get(snapshot, range.from) : scan.next();
                }
                return decode(row);
            }
        };
    }

    /** Returns the row itself if it is still the newest version, else the newest, or null if it is gone. */
    public Object @Nullable [] lock(Snapshot snapshot, Object[] row) {
        StoredRow newest = stored.lock(snapshot, versionOf(row));
        return versionOf(row).equals(newest) ? row : decode(newest);
    }

    public void insert(Snapshot snapshot, Object[] row) {
        if (!tryInsert(snapshot, row)) {
            throw duplicateKey(row);
        }
    }

    /** Returns false if the key is taken. */
    public boolean tryInsert(Snapshot snapshot, Object[] row) {
        byte[] value = encode(row);
        return stored.insert(snapshot, keyOf(row), value);
    }

    /** Inserts and returns null, or else locks the row that is in the way and returns it. */
    public Object @Nullable [] insertOrLock(Snapshot snapshot, Object[] row) {
        byte[] value = encode(row);
        StoredRow existing = stored.insertOrLock(snapshot, keyOf(row), value);
        if (existing != null && existing.wasWrittenBy(snapshot)) {
            throw CARDINALITY_VIOLATION.error("ON CONFLICT DO UPDATE command cannot affect row a second time");
        }
        return decode(existing);
    }

    public void update(Snapshot snapshot, Object[] locked, Object[] changed) {
        byte[] value = encode(changed);
        byte[] key = definition.key().isEmpty() ? versionOf(locked).key() : keyOf(changed);
        if (!stored.update(snapshot, versionOf(locked), key, value)) {
            throw duplicateKey(changed);
        }
    }

    public void delete(Snapshot snapshot, Object[] locked) {
        stored.delete(snapshot, versionOf(locked));
    }

    public long nextSerial(int column) {
        long value = stored.nextValue(column);
        if (!Numbers.fits(value, types.get(column))) {
            throw SEQUENCE_GENERATOR_LIMIT_EXCEEDED.error(
                    "serial column " + quote(nameOf(column)) + " has run out of values");
        }
        return value;
    }

    private StoredRow versionOf(Object[] row) {
        return (StoredRow) row[types.size()];
    }

    private Object @Nullable [] decode(@Nullable StoredRow version) {
        if (version == null) {
            return null;
        }
        Object[] row = new Object[types.size() + 1];
        codec.decode(version.value(), types, row);
        row[types.size()] = version;
        return row;
    }

    private byte[] encode(Object[] row) {
        for (int column = 0; column < types.size(); column++) {
            Attribute attribute = definition.columns().get(column);
            if (row[column] == null && (attribute.notNull() || definition.key().contains(column))) {
                throw NOT_NULL_VIOLATION.error("null value in column " + quote(attribute.name()) + " of relation "
                        + quote(definition.name()) + " violates not-null constraint");
            }
        }
        return codec.encode(row, types);
    }

    private byte[] keyOf(Object[] row) {
        byte[] key = {};
        for (int column : definition.key()) {
            key = Keys.append(key, row[column], types.get(column));
        }
        return key.length > 0 ? key : Keys.append(key, stored.nextValue(HIDDEN_KEY_SEQUENCE), SqlType.BIGINT);
    }

    private SqlException duplicateKey(Object[] row) {
        StringJoiner names = new StringJoiner(", ");
        StringJoiner values = new StringJoiner(", ");
        for (int column : definition.key()) {
            names.add(nameOf(column));
            values.add(TextForm.format(row[column], types.get(column), ZoneOffset.UTC));
        }
        return UNIQUE_VIOLATION
                .error("duplicate key value violates unique constraint " + quote(definition.keyName()))
                .withDetail("Key (" + names + ")=(" + values + ") already exists.");
    }

    private String nameOf(int column) {
        return definition.columns().get(column).name();
    }
}
