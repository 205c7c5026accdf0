package dev.miniwal.server.internal.wire;

import static dev.miniwal.server.internal.wire.Condition.FEATURE_NOT_SUPPORTED;
import static dev.miniwal.server.internal.wire.Condition.INVALID_BINARY_REPRESENTATION;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.database.sql.SqlType;
import dev.miniwal.wal.Lsn;
import java.math.BigDecimal;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.UUID;

/** Values in PostgreSQL's binary format, from and to the Java classes of {@link SqlType}. */
public final class BinaryValues {
    /** There is no {@code real} in SQL, but drivers send one for a Java {@code float}. It is widened. */
    private static final int REAL_OID = 700;

    /** Timestamps count microseconds from here. */
    private static final Instant EPOCH = Instant.parse("2000-01-01T00:00:00Z");

    private static final long MICROS_PER_SECOND = 1_000_000;

    private BinaryValues() {}

    /** The type that stands for one that a client declares. */
    public static SqlType typeOf(int oid) {
        return oid == REAL_OID
                ? SqlType.DOUBLE
                : SqlType.ofOid(oid)
                        .orElseThrow(() -> FEATURE_NOT_SUPPORTED.error(
                                "miniwal has no type with OID " + Integer.toUnsignedString(oid)));
    }

    public static Object decode(ByteBuffer bytes, int oid) {
        try {
            Object value = oid == REAL_OID ? (Object) (double) bytes.getFloat() : decode(bytes, typeOf(oid));
            if (!bytes.hasRemaining()) {
                return value;
            }
        } catch (BufferUnderflowException tooShort) {
            // Told below, as is a value that is too long.
        }
        throw INVALID_BINARY_REPRESENTATION.error(bytes.limit() + " bytes are not a binary " + typeOf(oid));
    }

    private static Object decode(ByteBuffer bytes, SqlType type) {
        return switch (type) {
            case BOOLEAN -> bytes.get() != 0;
            case SMALLINT -> bytes.getShort();
            case INTEGER -> bytes.getInt();
            case BIGINT -> bytes.getLong();
            case NUMERIC -> BinaryNumeric.decode(bytes);
            case DOUBLE -> bytes.getDouble();
            case TEXT, VARCHAR, CHAR, VOID, UNKNOWN -> Body.text(bytes);
            case BYTEA -> {
                byte[] copy = new byte[bytes.remaining()];
                bytes.get(copy);
                yield copy;
            }
            case UUID -> new UUID(bytes.getLong(), bytes.getLong());
            case TIMESTAMP -> LocalDateTime.ofInstant(instant(bytes.getLong()), ZoneOffset.UTC);
            case TIMESTAMPTZ -> instant(bytes.getLong());
            case PG_LSN -> new Lsn(bytes.getLong());
        };
    }

    static byte[] encode(Object value, SqlType type) {
        return switch (type) {
            case BOOLEAN -> new byte[] {(byte) ((Boolean) value ? 1 : 0)};
            case SMALLINT -> sized(type).putShort((Short) value).array();
            case INTEGER -> sized(type).putInt((Integer) value).array();
            case BIGINT -> sized(type).putLong((Long) value).array();
            case NUMERIC -> BinaryNumeric.encode((BigDecimal) value);
            case DOUBLE -> sized(type).putDouble((Double) value).array();
            case TEXT, VARCHAR, CHAR, VOID, UNKNOWN -> ((String) value).getBytes(UTF_8);
            case BYTEA -> (byte[]) value;
            case UUID -> {
                UUID uuid = (UUID) value;
                yield sized(type)
                        .putLong(uuid.getMostSignificantBits())
                        .putLong(uuid.getLeastSignificantBits())
                        .array();
            }
            case TIMESTAMP -> encode(((LocalDateTime) value).toInstant(ZoneOffset.UTC), SqlType.TIMESTAMPTZ);
            case TIMESTAMPTZ -> sized(type).putLong(micros((Instant) value)).array();
            case PG_LSN -> sized(type).putLong(((Lsn) value).value()).array();
        };
    }

    private static ByteBuffer sized(SqlType type) {
        return ByteBuffer.allocate(type.length());
    }

    private static Instant instant(long micros) {
        return EPOCH.plus(micros, ChronoUnit.MICROS);
    }

    /** {@code MICROS.between} counts in nanoseconds, and overflows 292 years out. */
    private static long micros(Instant instant) {
        return (instant.getEpochSecond() - EPOCH.getEpochSecond()) * MICROS_PER_SECOND
                + instant.getLong(ChronoField.MICRO_OF_SECOND);
    }
}
