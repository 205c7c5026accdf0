package dev.miniwal.database.internal.table;

import dev.miniwal.database.internal.catalog.Attribute;
import dev.miniwal.database.internal.field.FieldReader;
import dev.miniwal.database.internal.field.FieldWriter;
import dev.miniwal.database.internal.type.Base;
import dev.miniwal.database.internal.type.Interval;
import dev.miniwal.database.internal.type.Lists;
import dev.miniwal.database.internal.type.Style;
import dev.miniwal.database.internal.type.TextForm;
import dev.miniwal.database.internal.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.UUID;

/**
 * Encodes rows. Each group of up to eight columns is a byte with a bit for each NULL, then the other values: integers
 * and lengths as varying numbers, and all else little-endian. A row ends early if columns were added after it was
 * written. One thread may use it at a time.
 */
final class RowCodec {
    private final FieldWriter out = new FieldWriter();
    private final Type[] types;
    private final Object[] missing;

    RowCodec(List<Attribute> columns) {
        types = columns.stream().map(Attribute::type).toArray(Type[]::new);
        missing = columns.stream()
                .map(column ->
                        column.missing() == null ? null : TextForm.parse(column.missing(), column.type(), Style.UTC))
                .toArray();
    }

    byte[] encode(Object[] row) {
        for (int column = 0; column < types.length; column++) {
            if (column % Byte.SIZE == 0) {
                out.putByte(nullBits(row, column, Math.min(column + Byte.SIZE, types.length)));
            }
            if (row[column] != null) {
                write(row[column], types[column]);
            }
        }
        byte[] bytes = out.toArray();
        out.clear();
        return bytes;
    }

    /** Puts the wanted columns into a row, from a slot on. There may be fewer flags than columns. */
    void decode(byte[] bytes, boolean[] wanted, Object[] row, int first) {
        FieldReader in = new FieldReader(bytes);
        int nulls = 0;
        for (int column = 0; column < wanted.length; column++) {
            nulls = column % Byte.SIZE != 0 ? nulls >> 1 : in.isAtEnd() ? 0 : in.getByte();
            if ((nulls & 1) != 0 || in.isAtEnd()) {
                row[first + column] = (nulls & 1) != 0 ? null : missing[column];
            } else if (wanted[column]) {
                row[first + column] = read(in, types[column]);
            } else if (types[column].base().isString() || types[column].base() == Base.BYTEA) {
                in.skip(in.getVaryingInt());
            } else {
                read(in, types[column]);
            }
        }
    }

    private static int nullBits(Object[] row, int from, int to) {
        int bits = 0;
        for (int column = from; column < to; column++) {
            bits |= row[column] == null ? 1 << (column - from) : 0;
        }
        return bits;
    }

    private void write(Object value, Type type) {
        switch (type.base()) {
            case BOOLEAN -> out.putBoolean((Boolean) value);
            // Zigzag, so that a small number is as short on either side of zero.
            case SMALLINT, INTEGER, OID, DATE -> out.putVarying(((Long) value << 1) ^ ((Long) value >> 63));
            case BIGINT, TIME, TIMESTAMP, TIMESTAMPTZ, PG_LSN -> out.putLong((Long) value);
            case REAL, DOUBLE, ENUM -> out.putLong(Double.doubleToRawLongBits((Double) value));
            case UUID -> {
                out.putLong(((UUID) value).getMostSignificantBits());
                out.putLong(((UUID) value).getLeastSignificantBits());
            }
            case NUMERIC -> {
                out.putVarying(((BigDecimal) value).scale());
                out.putSized(((BigDecimal) value).unscaledValue().toByteArray());
            }
            case INTERVAL -> {
                out.putVarying(((Interval) value).months());
                out.putVarying(((Interval) value).days());
                out.putLong(((Interval) value).micros());
            }
            case ARRAY ->
                out.putList(Lists.of(value), element -> {
                    out.putBoolean(element != null);
                    if (element != null) {
                        write(element, type.element());
                    }
                });
            case BYTEA -> out.putSized((byte[]) value);
            default -> out.putText((String) value);
        }
    }

    private static Object read(FieldReader in, Type type) {
        return switch (type.base()) {
            case BOOLEAN -> in.getBoolean();
            case SMALLINT, INTEGER, OID, DATE -> {
                long zigzag = in.getVarying();
                yield (zigzag >>> 1) ^ -(zigzag & 1);
            }
            case BIGINT, TIME, TIMESTAMP, TIMESTAMPTZ, PG_LSN -> in.getLong();
            case REAL, DOUBLE, ENUM -> Double.longBitsToDouble(in.getLong());
            case UUID -> new UUID(in.getLong(), in.getLong());
            case NUMERIC -> {
                int scale = in.getVaryingInt();
                BigInteger digits = new BigInteger(in.getSized());
                yield digits.bitLength() < Long.SIZE
                        ? BigDecimal.valueOf(digits.longValue(), scale)
                        : new BigDecimal(digits, scale);
            }
            case INTERVAL -> new Interval(in.getVaryingInt(), in.getVaryingInt(), in.getLong());
            case ARRAY -> in.getList(() -> in.getBoolean() ? read(in, type.element()) : null);
            case BYTEA -> in.getSized();
            default -> in.getText();
        };
    }
}
