package dev.miniwal.database.internal.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.database.sql.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import net.openhft.chronicle.bytes.Bytes;

/**
 * Encodes rows. Each group of up to eight columns is a byte with a bit for each NULL, then the other values: integers
 * and lengths as stop-bit numbers, and all else little-endian. One thread may use it at a time.
 *
 * <p>Chronicle Bytes is slow to load, so nothing touches this class until a table is used.
 */
final class RowCodec {
    private final Bytes<byte[]> buffer = Bytes.allocateElasticOnHeap();

    RowCodec() {
        // A connection may pass from one thread to another, which Chronicle would take for a race.
        buffer.singleThreadedCheckDisabled(true);
    }

    byte[] encode(Object[] row, List<SqlType> types) {
        buffer.clear();
        for (int column = 0; column < types.size(); column++) {
            if (column % Byte.SIZE == 0) {
                buffer.writeUnsignedByte(nullBits(row, column, Math.min(column + Byte.SIZE, types.size())));
            }
            if (row[column] != null) {
                write(row[column], types.get(column));
            }
        }
        return buffer.toByteArray();
    }

    /** Fills the first places of a row. */
    void decode(byte[] bytes, List<SqlType> types, Object[] row) {
        buffer.clear().write(bytes);
        int nulls = 0;
        for (int column = 0; column < types.size(); column++) {
            nulls = column % Byte.SIZE == 0 ? buffer.readUnsignedByte() : nulls >> 1;
            row[column] = (nulls & 1) != 0 ? null : read(types.get(column), bytes);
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
            case BOOLEAN -> buffer.writeBoolean((Boolean) value);
            // Zigzag, so that a small number is as short on either side of zero.
            case SMALLINT, INTEGER -> buffer.writeStopBit(((Long) value << 1) ^ ((Long) value >> 63));
            case BIGINT, TIMESTAMP, TIMESTAMPTZ, PG_LSN -> buffer.writeLong((Long) value);
            case DOUBLE -> buffer.writeDouble((Double) value);
            case UUID ->
                buffer.writeLong(((UUID) value).getMostSignificantBits())
                        .writeLong(((UUID) value).getLeastSignificantBits());
            case NUMERIC -> {
                buffer.writeStopBit(((BigDecimal) value).scale());
                writeSized(((BigDecimal) value).unscaledValue().toByteArray());
            }
            case BYTEA -> writeSized((byte[]) value);
            default -> writeSized(((String) value).getBytes(UTF_8));
        }
    }

    private void writeSized(byte[] bytes) {
        buffer.writeStopBit(bytes.length).write(bytes);
    }

    private Object read(SqlType type, byte[] source) {
        return switch (type) {
            case BOOLEAN -> buffer.readBoolean();
            case SMALLINT, INTEGER -> {
                long zigzag = buffer.readStopBit();
                yield (zigzag >>> 1) ^ -(zigzag & 1);
            }
            case BIGINT, TIMESTAMP, TIMESTAMPTZ, PG_LSN -> buffer.readLong();
            case DOUBLE -> buffer.readDouble();
            case UUID -> new UUID(buffer.readLong(), buffer.readLong());
            case NUMERIC -> {
                int scale = (int) buffer.readStopBit();
                yield new BigDecimal(new BigInteger(readSized(source)), scale);
            }
            case BYTEA -> readSized(source);
            default -> new String(readSized(source), UTF_8);
        };
    }

    private byte[] readSized(byte[] source) {
        int length = (int) buffer.readStopBit();
        int start = (int) buffer.readPosition();
        buffer.readSkip(length);
        return Arrays.copyOfRange(source, start, start + length);
    }
}
