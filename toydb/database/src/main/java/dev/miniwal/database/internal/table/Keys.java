package dev.miniwal.database.internal.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.database.internal.Unicode;
import dev.miniwal.database.internal.type.Base;
import dev.miniwal.database.internal.type.Interval;
import dev.miniwal.database.internal.type.Lists;
import dev.miniwal.database.internal.type.Numbers;
import dev.miniwal.database.internal.type.TextForm;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.wal.Lsn;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Encodes keys so that their order as unsigned bytes is the order of their values, and equal values have equal bytes.
 *
 * <p>Each column is a tag, which lets {@link #describe} work without the catalog, and then:
 *
 * <pre>
 * integer     the low bytes, big-endian; the tag says how many, and is lower for longer negative ones
 * numeric     nothing for zero; else exponent, digits and a 0, all inverted if negative
 * text        UTF-8 and a 0
 * bytea       the bytes with 0 written as 0 1, then 0 0
 * array       each element after a 1, then a 0
 * NULL        nothing, and its tag is the highest
 * all others  a fixed number of bytes, big-endian, shifted to be unsigned
 * </pre>
 *
 * No encoding is a prefix of another, so the keys that begin with some columns lie before those bytes plus 0xFF.
 */
public final class Keys {
    private static final int NEGATIVE_NUMERIC = 0x01;
    private static final int ZERO_NUMERIC = 0x02;
    private static final int POSITIVE_NUMERIC = 0x03;
    private static final int BOOLEAN = 0x04;
    private static final int DOUBLE = 0x05;
    private static final int TEXT = 0x06;
    private static final int BYTEA = 0x07;
    private static final int UUID_TAG = 0x08;
    private static final int TIMESTAMP = 0x09;
    private static final int PG_LSN = 0x0A;
    private static final int DATE = 0x0B;
    private static final int TIME = 0x0C;
    private static final int INTERVAL = 0x0D;
    private static final int ARRAY = 0x0E;
    private static final int ZERO_INTEGER = 0x20;
    private static final int NULL = 0xFE;

    private byte[] bytes;
    private int length;

    /** Whether a key can hold values of the type. */
    public static boolean canHold(Type type) {
        return type.isArray()
                ? canHold(type.element())
                : type.base() != Base.JSON
                        && type.base() != Base.JSONB
                        && type.base().category() != 'P'
                        && !type.base().isObjectName();
    }

    /** Returns the key with one more column. */
    static byte[] append(byte[] prefix, @Nullable Object value, Type type) {
        Keys key = new Keys(prefix);
        key.write(value, type);
        return Arrays.copyOf(key.bytes, key.length);
    }

    /** A bound above every key that begins with the prefix, and below all greater ones. */
    static byte[] after(byte[] prefix) {
        byte[] bound = Arrays.copyOf(prefix, prefix.length + 1);
        bound[prefix.length] = (byte) 0xFF;
        return bound;
    }

    private Keys(byte[] prefix) {
        bytes = Arrays.copyOf(prefix, prefix.length + 2 * Long.BYTES);
        length = prefix.length;
    }

    private void put(int octet) {
        bytes = length < bytes.length ? bytes : Arrays.copyOf(bytes, 2 * length);
        bytes[length++] = (byte) octet;
    }

    private void write(@Nullable Object value, Type type) {
        if (value == null) {
            put(NULL);
            return;
        }
        switch (type.base()) {
            case SMALLINT, INTEGER, BIGINT, OID -> writeInteger((Long) value);
            case DATE -> write(DATE, (Long) value ^ Integer.MIN_VALUE, Integer.BYTES);
            case TIME -> write(TIME, (Long) value, Long.BYTES);
            case INTERVAL -> {
                BigInteger span = ((Interval) value).span();
                write(INTERVAL, span.shiftRight(Long.SIZE).longValue() ^ Short.MIN_VALUE, Short.BYTES);
                writeBigEndian(span.longValue(), Long.BYTES);
            }
            case ARRAY -> {
                put(ARRAY);
                for (Object element : Lists.of(value)) {
                    put(1);
                    write(element, type.element());
                }
                put(0);
            }
            case NUMERIC -> writeNumeric(Numbers.stripZeros((BigDecimal) value));
            case BOOLEAN -> write(BOOLEAN, (Boolean) value ? 1 : 0, 1);
            case REAL, DOUBLE, ENUM -> {
                long bits = Double.doubleToLongBits((Double) value + 0.0);
                write(DOUBLE, bits < 0 ? ~bits : bits ^ Long.MIN_VALUE, Long.BYTES);
            }
            case TIMESTAMP, TIMESTAMPTZ -> write(TIMESTAMP, (Long) value ^ Long.MIN_VALUE, Long.BYTES);
            case PG_LSN -> write(PG_LSN, (Long) value, Long.BYTES);
            case UUID -> {
                write(UUID_TAG, ((UUID) value).getMostSignificantBits(), Long.BYTES);
                writeBigEndian(((UUID) value).getLeastSignificantBits(), Long.BYTES);
            }
            case BYTEA -> writeBytea((byte[]) value);
            default -> {
                put(TEXT);
                for (byte next :
                        (type.base() == Base.CHAR ? Unicode.unpad((String) value) : (String) value).getBytes(UTF_8)) {
                    put(next);
                }
                put(0);
            }
        }
    }

    private void writeInteger(long value) {
        int length = Long.BYTES - Long.numberOfLeadingZeros(value < 0 ? ~value : value) / Byte.SIZE;
        write(value < 0 ? ZERO_INTEGER - 1 - length : ZERO_INTEGER + length, value, length);
    }

    private void writeNumeric(BigDecimal number) {
        if (number.signum() == 0) {
            put(ZERO_NUMERIC);
            return;
        }
        int invert = number.signum() < 0 ? -1 : 0;
        int exponent = number.precision() - number.scale();
        write(invert == 0 ? POSITIVE_NUMERIC : NEGATIVE_NUMERIC, exponent ^ Integer.MIN_VALUE ^ invert, Integer.BYTES);
        (number.unscaledValue().abs() + "\0").chars().forEach(digit -> put(digit ^ invert));
    }

    private void writeBytea(byte[] bytes) {
        put(BYTEA);
        for (byte next : bytes) {
            writeBigEndian(next == 0 ? 1 : next, next == 0 ? 2 : 1);
        }
        writeBigEndian(0, 2);
    }

    private void write(int tag, long bits, int length) {
        put(tag);
        writeBigEndian(bits, length);
    }

    private void writeBigEndian(long bits, int length) {
        for (int i = length - 1; i >= 0; i--) {
            put((int) (bits >>> (i * Byte.SIZE)));
        }
    }

    /** Puts a key in words, such as {@code 7} or {@code (7, 'north')}. */
    public static String describe(byte[] key) {
        ByteBuffer in = ByteBuffer.wrap(key);
        List<String> columns = new ArrayList<>();
        while (in.hasRemaining()) {
            columns.add(describeColumn(in));
        }
        return columns.size() == 1 ? columns.get(0) : "(" + String.join(", ", columns) + ")";
    }

    private static String describeColumn(ByteBuffer in) {
        int tag = Byte.toUnsignedInt(in.get());
        return switch (tag) {
            case NULL -> "null";
            case DATE -> "'" + text((long) (in.getInt() ^ Integer.MIN_VALUE), Base.DATE) + "'";
            case TIME -> "'" + text(in.getLong(), Base.TIME) + "'";
            case INTERVAL -> {
                BigInteger high = BigInteger.valueOf((short) (in.getShort() ^ Short.MIN_VALUE))
                        .shiftLeft(Long.SIZE);
                yield "'" + new BigDecimal(high.add(new BigInteger(Long.toUnsignedString(in.getLong()))), 6)
                        + " seconds'";
            }
            case ARRAY -> {
                StringJoiner elements = new StringJoiner(", ", "[", "]");
                while (in.get() != 0) {
                    elements.add(describeColumn(in));
                }
                yield elements.toString();
            }
            case ZERO_NUMERIC -> "0";
            case NEGATIVE_NUMERIC, POSITIVE_NUMERIC -> {
                int invert = tag == NEGATIVE_NUMERIC ? -1 : 0;
                int exponent = in.getInt() ^ Integer.MIN_VALUE ^ invert;
                String digits = new String(readToZero(in, invert), UTF_8);
                yield new BigDecimal((invert == 0 ? "." : "-.") + digits + "e" + exponent).toPlainString();
            }
            case BOOLEAN -> Boolean.toString(in.get() != 0);
            case DOUBLE -> {
                long bits = in.getLong();
                yield text(Double.longBitsToDouble(bits < 0 ? bits ^ Long.MIN_VALUE : ~bits), Base.DOUBLE);
            }
            case TIMESTAMP -> "'" + text(in.getLong() ^ Long.MIN_VALUE, Base.TIMESTAMP) + "'";
            case PG_LSN -> Lsn.format(in.getLong());
            case UUID_TAG -> new UUID(in.getLong(), in.getLong()).toString();
            case TEXT -> "'" + new String(readToZero(in, 0), UTF_8).replaceAll("\\p{Cntrl}", "?") + "'";
            case BYTEA -> {
                StringJoiner hex = new StringJoiner("00", "\\x", "");
                do {
                    hex.add(HexFormat.of().formatHex(readToZero(in, 0)));
                } while (in.get() != 0);
                yield hex.toString();
            }
            default -> {
                long value = tag < ZERO_INTEGER ? -1 : 0;
                for (int left = tag < ZERO_INTEGER ? ZERO_INTEGER - 1 - tag : tag - ZERO_INTEGER; left > 0; left--) {
                    value = (value << Byte.SIZE) | Byte.toUnsignedLong(in.get());
                }
                yield Long.toString(value);
            }
        };
    }

    private static String text(Object value, Base type) {
        return TextForm.format(value, Type.of(type), ZoneOffset.UTC);
    }

    private static byte[] readToZero(ByteBuffer in, int invert) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (int next = in.get() ^ invert; next != 0; next = in.get() ^ invert) {
            bytes.write(next);
        }
        return bytes.toByteArray();
    }
}
