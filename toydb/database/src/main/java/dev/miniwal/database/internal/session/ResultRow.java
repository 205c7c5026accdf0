package dev.miniwal.database.internal.session;

import static dev.miniwal.database.internal.SqlState.CANNOT_COERCE;
import static dev.miniwal.database.internal.SqlState.NULL_VALUE_NOT_ALLOWED;
import static dev.miniwal.database.internal.SqlState.UNDEFINED_COLUMN;
import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.Unicode;
import dev.miniwal.database.internal.type.Base;
import dev.miniwal.database.internal.type.BinaryForm;
import dev.miniwal.database.internal.type.Casts;
import dev.miniwal.database.internal.type.Casts.Strength;
import dev.miniwal.database.internal.type.JavaValues;
import dev.miniwal.database.internal.type.Style;
import dev.miniwal.database.internal.type.TextForm;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.spi.WireRow;
import dev.miniwal.database.sql.Column;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A row as the public API shows it. It keeps the database's own values, and converts one when it is asked for. */
final class ResultRow implements WireRow {
    private final List<Type> types;
    private final List<Column> columns;
    private final Object[] values;
    private final ZoneId zone;

    ResultRow(Heading heading, Object[] values, ZoneId zone) {
        this.types = heading.types();
        this.columns = heading.columns();
        this.values = values;
        this.zone = zone;
    }

    @Override
    public List<Column> columns() {
        return columns;
    }

    @Override
    public @Nullable Object get(int column) {
        return get(column, typeOf(column));
    }

    @Override
    public <T> @Nullable T get(int column, Class<T> type) {
        return type.cast(
                get(column, type == List.class && typeOf(column).isArray() ? typeOf(column) : JavaValues.typeOf(type)));
    }

    @Override
    public byte @Nullable [] encode(int column, boolean binary, Charset encoding) {
        Object value = values[column];
        return value == null
                ? null
                : binary
                        ? BinaryForm.encode(value, types.get(column), encoding)
                        : Unicode.encode(TextForm.format(value, types.get(column), zone), encoding);
    }

    @Override
    public @Nullable String getString(int column) {
        Type type = typeOf(column);
        return values[column] == null ? null : TextForm.format(values[column], type, zone);
    }

    @Override
    public int indexOf(String column) {
        int index = columns.stream().map(Column::name).toList().indexOf(column);
        if (index < 0) {
            throw UNDEFINED_COLUMN.error("the result has no column " + quote(column));
        }
        return index;
    }

    @Override
    public int getInt(int column) {
        return (Integer) present(column, Type.INTEGER);
    }

    @Override
    public long getLong(int column) {
        return (Long) present(column, Type.BIGINT);
    }

    @Override
    public double getDouble(int column) {
        return (Double) present(column, Type.DOUBLE);
    }

    @Override
    public boolean getBoolean(int column) {
        return (Boolean) present(column, Type.BOOLEAN);
    }

    /** The values with bars between them and NULL as nothing, as {@code psql -At} prints a row. */
    @Override
    public String toString() {
        return IntStream.range(0, columns.size())
                .mapToObj(column -> Objects.toString(getString(column), ""))
                .collect(Collectors.joining("|"));
    }

    private Object present(int column, Type wanted) {
        Object value = get(column, wanted);
        if (value == null) {
            throw NULL_VALUE_NOT_ALLOWED.error(
                    "column " + quote(columns.get(column).name()) + " is NULL");
        }
        return value;
    }

    private @Nullable Object get(int column, Type wanted) {
        Type type = typeOf(column);
        if (wanted.base() == Base.UNKNOWN || !Casts.allows(type, wanted, Strength.EXPLICIT)) {
            throw CANNOT_COERCE.error("cannot cast type " + type + " to " + wanted);
        }
        Object value = values[column] == null ? null : Casts.convert(values[column], type, wanted, Style.in(zone));
        return value == null ? null : JavaValues.export(value, wanted, zone);
    }

    private Type typeOf(int column) {
        if (column < 0 || column >= columns.size()) {
            throw UNDEFINED_COLUMN.error(
                    "the result has columns 0 to " + (columns.size() - 1) + ", and no column " + column);
        }
        return types.get(column);
    }
}
