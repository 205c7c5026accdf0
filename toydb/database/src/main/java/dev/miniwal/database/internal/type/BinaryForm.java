package dev.miniwal.database.internal.type;

import static dev.miniwal.database.internal.SqlState.DATETIME_FIELD_OVERFLOW;
import static dev.miniwal.database.internal.SqlState.INVALID_BINARY_REPRESENTATION;
import static dev.miniwal.database.internal.SqlState.unsupported;

import dev.miniwal.database.internal.Unicode;
import dev.miniwal.database.sql.SqlException;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Values in the binary format of PostgreSQL's protocol, which is big-endian. */
public final class BinaryForm {
    private static final byte JSONB_VERSION = 1;
    private static final int NULL_LENGTH = -1;

    private BinaryForm() {}

    public static Object decode(ByteBuffer bytes, Type type, Style style, Charset encoding) {
        try {
            Object value = read(bytes, type, style, encoding);
            if (!bytes.hasRemaining()) {
                return value;
            }
        } catch (BufferUnderflowException | IndexOutOfBoundsException tooShort) {
            // Told below, as is a value that is too long.
        }
        throw invalid(bytes, type);
    }

    private static SqlException invalid(ByteBuffer bytes, Type type) {
        return INVALID_BINARY_REPRESENTATION.error(bytes.limit() + " bytes are not a binary " + type);
    }

    private static Object read(ByteBuffer bytes, Type type, Style style, Charset encoding) {
        return switch (type.base()) {
            case BOOLEAN -> bytes.get() != 0;
            case SMALLINT -> (long) bytes.getShort();
            case INTEGER -> (long) bytes.getInt();
            case BIGINT, PG_LSN -> bytes.getLong();
            case OID -> Integer.toUnsignedLong(bytes.getInt());
            case REGCLASS, REGTYPE, REGPROC, REGNAMESPACE, REGROLE ->
                style.objectNumbered(type.base(), Integer.toUnsignedLong(bytes.getInt()));
            case NUMERIC -> Numbers.checked(BinaryNumeric.decode(bytes));
            case REAL -> (double) bytes.getFloat();
            case DOUBLE -> bytes.getDouble();
            case BYTEA -> rest(bytes);
            case UUID -> new UUID(bytes.getLong(), bytes.getLong());
            case DATE -> Timestamps.checkedDay(bytes.getInt());
            case TIMESTAMP, TIMESTAMPTZ -> Timestamps.checked(bytes.getLong());
            case TIME -> {
                long micros = bytes.getLong();
                if (micros < 0 || micros > Timestamps.MICROS_PER_DAY) {
                    throw DATETIME_FIELD_OVERFLOW.error("time out of range");
                }
                yield micros;
            }
            case INTERVAL -> {
                long micros = bytes.getLong();
                int days = bytes.getInt();
                yield new Interval(bytes.getInt(), days, micros);
            }
            case ARRAY, INT2VECTOR, OIDVECTOR -> readArray(bytes, type, style, encoding);
            default -> {
                if (type.base() == Base.JSONB && bytes.get() != JSONB_VERSION) {
                    throw invalid(bytes, type);
                }
                yield TextForm.parse(Unicode.decode(bytes, encoding), type, style);
            }
        };
    }

    private static byte[] rest(ByteBuffer bytes) {
        byte[] copy = new byte[bytes.remaining()];
        bytes.get(copy);
        return copy;
    }

    /** Dimensions, whether there are NULLs, the elements' type, each dimension's length and first subscript, the elements. */
    private static Object readArray(ByteBuffer bytes, Type type, Style style, Charset encoding) {
        int dimensions = bytes.getInt();
        bytes.getInt();
        if (bytes.getInt() != type.element().oid() || dimensions < 0) {
            throw invalid(bytes, type);
        }
        int count = dimensions == 0 ? 0 : bytes.getInt();
        if (dimensions > 1 || (dimensions == 1 && bytes.getInt() != type.lowerBound() && count > 0)) {
            throw unsupported("an array of more than one dimension, or with bounds of its own,");
        }
        List<@Nullable Object> elements = new ArrayList<>();
        long held = 0;
        while (elements.size() < count) {
            int length = bytes.getInt();
            Object element = length == NULL_LENGTH
                    ? null
                    : decode(bytes.slice(bytes.position(), length), type.element(), style, encoding);
            held += Footprint.of(element);
            Footprint.checkLength(held);
            elements.add(element);
            bytes.position(bytes.position() + Math.max(0, length));
        }
        return elements;
    }

    public static byte[] encode(Object value, Type type, Charset encoding) {
        return switch (type.base()) {
            case BOOLEAN -> new byte[] {(byte) ((Boolean) value ? 1 : 0)};
            case SMALLINT -> sized(type).putShort(((Long) value).shortValue()).array();
            case INTEGER, OID, DATE ->
                sized(type).putInt(((Long) value).intValue()).array();
            case BIGINT, PG_LSN, TIME, TIMESTAMP, TIMESTAMPTZ ->
                sized(type).putLong((Long) value).array();
            case REGCLASS, REGTYPE, REGPROC, REGNAMESPACE, REGROLE ->
                sized(type).putInt((int) ((ObjectName) value).oid()).array();
            case NUMERIC -> BinaryNumeric.encode((BigDecimal) value);
            case REAL -> sized(type).putFloat(((Double) value).floatValue()).array();
            case DOUBLE -> sized(type).putDouble((Double) value).array();
            case BYTEA -> (byte[]) value;
            case UUID ->
                sized(type)
                        .putLong(((UUID) value).getMostSignificantBits())
                        .putLong(((UUID) value).getLeastSignificantBits())
                        .array();
            case INTERVAL ->
                sized(type)
                        .putLong(((Interval) value).micros())
                        .putInt(((Interval) value).days())
                        .putInt(((Interval) value).months())
                        .array();
            case JSONB -> Unicode.encode((char) JSONB_VERSION + (String) value, encoding);
            case ARRAY, INT2VECTOR, OIDVECTOR, RECORD -> encodeList(Lists.of(value), type, encoding);
            default -> Unicode.encode(TextForm.format(value, type, ZoneOffset.UTC), encoding);
        };
    }

    private static byte[] encodeList(List<@Nullable Object> values, Type type, Charset encoding) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        if (type.isArray()) {
            putInts(
                    out,
                    Math.min(1, values.size()),
                    values.stream().anyMatch(Objects::isNull) ? 1 : 0,
                    type.element().oid());
            putInts(out, values.isEmpty() ? new int[0] : new int[] {values.size(), type.lowerBound()});
        } else {
            putInts(out, values.size());
        }
        for (int i = 0; i < values.size(); i++) {
            Object value = values.get(i);
            byte[] bytes = value == null ? new byte[0] : encode(value, Lists.typeAt(type, i), encoding);
            if (!type.isArray()) {
                putInts(out, Lists.typeAt(type, i).oid());
            }
            putInts(out, value == null ? NULL_LENGTH : bytes.length);
            out.writeBytes(bytes);
        }
        return out.toByteArray();
    }

    private static void putInts(ByteArrayOutputStream out, int... numbers) {
        for (int number : numbers) {
            out.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(number).array());
        }
    }

    private static ByteBuffer sized(Type type) {
        return ByteBuffer.allocate(type.base().length());
    }
}
