package dev.miniwal.database.internal.table;

import dev.miniwal.database.sql.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.UUID;

/**
 * Encodes rows. Each group of up to eight columns is a byte with a bit for each NULL, then the other values: integers
 * and lengths as varying numbers, and all else little-endian. One thread may use it at a time.
 */
final class RowCodec {
    private final FieldWriter out = new FieldWriter();

    byte[] encode(Object[] row, List<SqlType> types) {
        out.clear();
        for (int column = 0; column < types.size(); column++) {
            if (column % Byte.SIZE == 0) {
                out.putByte(nullBits(row, column, Math.min(column + Byte.SIZE, types.size())));
            }
            if (row[column] != null) {
                write(row[column], types.get(column));
            }
        }
        return out.toArray();
    }

    /** Fills the first places of a row. */
    void decode(byte[] bytes, List<SqlType> types, Object[] row) {
        FieldReader in = new FieldReader(bytes);
        int nulls = 0;
        for (int column = 0; column < types.size(); column++) {
            nulls = column % Byte.SIZE == 0 ? in.getByte() : nulls >> 1;
            row[column] = (nulls & 1) != 0 ? null : read(in, types.get(column));
        }
    }

    private static int nullBits(Object[] row, int from, int to) {
        int bits = 0;
        for (int column = from; column < to; column++) {
            bits |= row[column] == null ? 1 << (column - from) : 0;
        }
        return bits;
    }

    private void write(Object value, SqlType type) {
        switch (type) {
            case BOOLEAN -> out.putBoolean((Boolean) value);
            // Zigzag, so that a small number is as short on either side of zero.
            case SMALLINT, INTEGER -> out.putVarying(((Long) value << 1) ^ ((Long) value >> 63));
            case BIGINT, TIMESTAMP, TIMESTAMPTZ, PG_LSN -> out.putLong((Long) value);
            case DOUBLE -> out.putLong(Double.doubleToRawLongBits((Double) value));
            case UUID -> {
                out.putLong(((UUID) value).getMostSignificantBits());
                out.putLong(((UUID) value).getLeastSignificantBits());
            }
            case NUMERIC -> {
                out.putVarying(((BigDecimal) value).scale());
                out.putSized(((BigDecimal) value).unscaledValue().toByteArray());
            }
            case BYTEA -> out.putSized((byte[]) value);
            default -> out.putText((String) value);
        }
    }

    private static Object read(FieldReader in, SqlType type) {
        return switch (type) {
            case BOOLEAN -> in.getBoolean();
            case SMALLINT, INTEGER -> {
                long zigzag = in.getVarying();
                yield (zigzag >>> 1) ^ -(zigzag & 1);
            }
            case BIGINT, TIMESTAMP, TIMESTAMPTZ, PG_LSN -> in.getLong();
            case DOUBLE -> Double.longBitsToDouble(in.getLong());
            case UUID -> new UUID(in.getLong(), in.getLong());
            case NUMERIC -> {
                int scale = in.getVaryingInt();
                yield new BigDecimal(new BigInteger(in.getSized()), scale);
            }
            case BYTEA -> in.getSized();
            default -> in.getText();
        };
    }
}
