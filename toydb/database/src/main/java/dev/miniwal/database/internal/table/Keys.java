package dev.miniwal.database.internal.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.database.internal.Unicode;
import dev.miniwal.database.internal.type.TextForm;
import dev.miniwal.database.sql.SqlType;
import dev.miniwal.wal.Lsn;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;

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
    private static final int ZERO_INTEGER = 0x20;

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    /** Returns the key with one more column. */
    static byte[] append(byte[] prefix, Object value, SqlType type) {
        Keys key = new Keys();
        key.out.writeBytes(prefix);
        key.write(value, type);
        return key.out.toByteArray();
    }

    /** A bound above every key that begins with the prefix, and below all greater ones. */
    static byte[] after(byte[] prefix) {
        byte[] bound = Arrays.copyOf(prefix, prefix.length + 1);
        bound[prefix.length] = (byte) 0xFF;
        return bound;
    }

    private Keys() {}

    private void write(Object value, SqlType type) {
        switch (type) {
            case SMALLINT, INTEGER, BIGINT -> writeInteger((Long) value);
            case NUMERIC -> writeNumeric(((BigDecimal) value).stripTrailingZeros());
            case BOOLEAN -> write(BOOLEAN, (Boolean) value ? 1 : 0, 1);
            case DOUBLE -> {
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
                out.write(TEXT);
                out.writeBytes((type == SqlType.CHAR ? Unicode.unpad((String) value) : (String) value).getBytes(UTF_8));
                out.write(0);
            }
        }
    }

    private void writeInteger(long value) {
        int length = Long.BYTES - Long.numberOfLeadingZeros(value < 0 ? ~value : value) / Byte.SIZE;
        write(value < 0 ? ZERO_INTEGER - 1 - length : ZERO_INTEGER + length, value, length);
    }

    private void writeNumeric(BigDecimal number) {
        if (number.signum() == 0) {
            out.write(ZERO_NUMERIC);
            return;
        }
        int invert = number.signum() < 0 ? -1 : 0;
        int exponent = number.precision() - number.scale();
        write(invert == 0 ? POSITIVE_NUMERIC : NEGATIVE_NUMERIC, exponent ^ Integer.MIN_VALUE ^ invert, Integer.BYTES);
        (number.unscaledValue().abs() + "\0").chars().forEach(digit -> out.write(digit ^ invert));
    }

    private void writeBytea(byte[] bytes) {
        out.write(BYTEA);
        for (byte next : bytes) {
            writeBigEndian(next == 0 ? 1 : next, next == 0 ? 2 : 1);
        }
        writeBigEndian(0, 2);
    }

    private void write(int tag, long bits, int length) {
        out.write(tag);
        writeBigEndian(bits, length);
    }

    private void writeBigEndian(long bits, int length) {
        for (int i = length - 1; i >= 0; i--) {
            out.write((int) (bits >>> (i * Byte.SIZE)));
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
        int tag = in.get();
        return switch (tag) {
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
                yield text(Double.longBitsToDouble(bits < 0 ? bits ^ Long.MIN_VALUE : ~bits), SqlType.DOUBLE);
            }
            case TIMESTAMP -> "'" + text(in.getLong() ^ Long.MIN_VALUE, SqlType.TIMESTAMP) + "'";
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

    private static String text(Object value, SqlType type) {
        return TextForm.format(value, type, ZoneOffset.UTC);
    }

    private static byte[] readToZero(ByteBuffer in, int invert) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (int next = in.get() ^ invert; next != 0; next = in.get() ^ invert) {
            bytes.write(next);
        }
        return bytes.toByteArray();
    }
}
