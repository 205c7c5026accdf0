package dev.miniwal.database.internal.type;

import static dev.miniwal.database.internal.SqlState.INVALID_PARAMETER_VALUE;
import static dev.miniwal.database.internal.SqlState.INVALID_TEXT_REPRESENTATION;
import static dev.miniwal.database.internal.SqlState.quote;
import static dev.miniwal.database.internal.SqlState.unsupported;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.Unicode;
import dev.miniwal.wal.Lsn;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's text input and output of each type. */
public final class TextForm {
    private static final Pattern UUID_TEXT = Pattern.compile("(?:\\p{XDigit}{4}-?){7}\\p{XDigit}{4}");
    private static final Pattern BYTE_ESCAPE = Pattern.compile("\\\\(\\\\|[0-3][0-7][0-7])?");

    private TextForm() {}

    public static String format(Object value, Type type, ZoneId zone) {
        return switch (type.base()) {
            case BOOLEAN -> (Boolean) value ? "t" : "f";
            case NUMERIC -> ((BigDecimal) value).toPlainString();
            case REAL, DOUBLE -> Numbers.format((Double) value, type.base());
            case BYTEA -> "\\x" + HexFormat.of().formatHex((byte[]) value);
            case DATE -> Timestamps.formatDate((Long) value);
            case TIME -> Timestamps.formatTime((Long) value);
            case TIMESTAMP -> Timestamps.format((Long) value);
            case TIMESTAMPTZ -> Timestamps.format((Long) value, zone);
            case PG_LSN -> Lsn.format((Long) value);
            case ENUM -> requireNonNull(type.labels()).format((Double) value);
            case ARRAY, INT2VECTOR, OIDVECTOR, RECORD -> Lists.format(value, type, zone);
            default -> value instanceof ObjectName object ? object.name() : value.toString();
        };
    }

    public static Object parse(String text, Type type, Style style) {
        Object value = switch (type.base()) {
            case BOOLEAN -> parseBoolean(text.trim());
            case SMALLINT, INTEGER, BIGINT -> Numbers.parseInteger(text.trim(), type.base());
            case NUMERIC -> Numbers.parseNumeric(text.trim());
            case REAL, DOUBLE -> Numbers.parseFloat(text.trim(), type.base());
            case BYTEA -> text.startsWith("\\x") ? parseHex(text.substring(2)) : parseEscapedBytes(text);
            case UUID -> parseUuid(text);
            case DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> DateParser.parse(text.trim(), type, style);
            case INTERVAL -> IntervalParser.parse(text, type.modifier());
            case JSON -> Json.validate(text);
            case JSONB -> Json.normalize(text);
            case PG_LSN -> parseLsn(text);
            case NAME -> Unicode.toName(text);
            case LETTER -> text.isEmpty() ? text : Character.toString(text.codePointAt(0));
            case OID ->
                Optional.ofNullable(Numbers.parseInteger(text.trim(), Base.OID))
                        .map(Casts::toOid)
                        .orElse(null);
            case REGCLASS, REGTYPE, REGPROC, REGNAMESPACE, REGROLE ->
                text.matches("\\d{1,10}")
                        ? style.objectNumbered(type.base(), Casts.toOid(Long.parseLong(text)))
                        : style.objectNamed(type.base(), text);
            case ENUM -> requireNonNull(type.labels()).parse(text);
            case ARRAY, INT2VECTOR, OIDVECTOR -> Lists.parse(text, type, style);
            case RECORD -> throw unsupported("the text of a record as input");
            default -> text;
        };
        if (value == null) {
            throw INVALID_TEXT_REPRESENTATION.error("invalid input syntax for type " + type + ": " + quote(text));
        }
        return value;
    }

    /** Any prefix will do that only one of the words has. */
    public static @Nullable Boolean parseBoolean(String text) {
        String word = text.toLowerCase(Locale.ROOT);
        boolean yes = Stream.of("true", "yes", "on", "1").anyMatch(name -> name.startsWith(word));
        boolean no = Stream.of("false", "no", "off", "0").anyMatch(name -> name.startsWith(word));
        return yes == no ? null : yes;
    }

    private static byte[] parseHex(String digits) {
        try {
            return HexFormat.of().parseHex(digits.replaceAll("\\s", ""));
        } catch (IllegalArgumentException e) {
            throw INVALID_PARAMETER_VALUE.error("invalid hexadecimal data: a byte is two digits from 0 to f");
        }
    }

    private static byte @Nullable [] parseEscapedBytes(String text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Matcher escape = BYTE_ESCAPE.matcher(text);
        int done = 0;
        for (; escape.find(); done = escape.end()) {
            if (escape.group(1) == null) {
                return null;
            }
            bytes.writeBytes(text.substring(done, escape.start()).getBytes(UTF_8));
            bytes.write(escape.group(1).equals("\\") ? '\\' : Integer.parseInt(escape.group(1), 8));
        }
        bytes.writeBytes(text.substring(done).getBytes(UTF_8));
        return bytes.toByteArray();
    }

    private static @Nullable UUID parseUuid(String text) {
        String bare = text.startsWith("{") && text.endsWith("}") ? text.substring(1, text.length() - 1) : text;
        if (!UUID_TEXT.matcher(bare).matches()) {
            return null;
        }
        String digits = bare.replace("-", "");
        return new UUID(HexFormat.fromHexDigitsToLong(digits, 0, 16), HexFormat.fromHexDigitsToLong(digits, 16, 32));
    }

    private static @Nullable Long parseLsn(String text) {
        try {
            return Lsn.parse(text).value();
        } catch (IllegalArgumentException e) {
            return null;
        }
    }
}
