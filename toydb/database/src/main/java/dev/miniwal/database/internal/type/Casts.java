package dev.miniwal.database.internal.type;

import static dev.miniwal.database.internal.SqlState.INVALID_PARAMETER_VALUE;

import dev.miniwal.database.internal.Unicode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which types turn into which, how willingly, and how. */
public final class Casts {
    /** From most to least willing. */
    public enum Strength {
        /** Wherever the other type is needed. */
        IMPLICIT,
        /** When stored in a column. */
        ASSIGNMENT,
        /** Only when a cast asks. */
        EXPLICIT,
        NEVER
    }

    private static final long MAX_OID = 0xFFFF_FFFFL;

    private Casts() {}

    public static boolean allows(Type from, Type to, Strength strength) {
        return strength(from, to).compareTo(strength) <= 0;
    }

    private static Strength strength(Type from, Type to) {
        if (from.isSameAs(to) || from.base() == Base.UNKNOWN) {
            return Strength.IMPLICIT;
        } else if (from.isArray() && to.base() == Base.ARRAY) {
            return strength(from.element(), to.element());
        }
        return from.base() == Base.ENUM && to.base() == Base.ENUM ? Strength.NEVER : strength(from.base(), to.base());
    }

    private static Strength strength(Base from, Base to) {
        if (to.isString()) {
            boolean implicit = (from == Base.LETTER || from == Base.NAME) ? to == Base.TEXT : from.isString();
            return implicit ? Strength.IMPLICIT : Strength.ASSIGNMENT;
        } else if (from.isString()) {
            return to == Base.REGCLASS
                    ? Strength.IMPLICIT
                    : to == Base.LETTER ? Strength.ASSIGNMENT : Strength.EXPLICIT;
        } else if ((from.isNumber() && to.isNumber()) || (from.isDated() && to.isDated())) {
            return from.compareTo(to) < 0 ? Strength.IMPLICIT : Strength.ASSIGNMENT;
        } else if ((to == Base.OID && from.isObjectName())
                || ((to == Base.OID || to.isObjectName()) && (from.isInteger() || from == Base.OID))
                || (from == Base.TIME && to == Base.INTERVAL)) {
            return Strength.IMPLICIT;
        }
        Set<Base> both = EnumSet.of(from, to);
        if (((from == Base.OID || from.isObjectName()) && (to == Base.INTEGER || to == Base.BIGINT))
                || (to == Base.TIME && (from == Base.TIMESTAMP || from == Base.TIMESTAMPTZ || from == Base.INTERVAL))
                || both.equals(EnumSet.of(Base.JSON, Base.JSONB))) {
            return Strength.ASSIGNMENT;
        }
        boolean explicit = both.equals(EnumSet.of(Base.BOOLEAN, Base.INTEGER))
                || (both.contains(Base.BYTEA) && (from.isInteger() || to.isInteger()))
                || (from == Base.JSONB && (to.isNumber() || to == Base.BOOLEAN));
        return explicit ? Strength.EXPLICIT : Strength.NEVER;
    }

    /** Whether every value stays as it is, in a key too. */
    public static boolean changesNothing(Type from, Type to) {
        Base source = from.base();
        Base target = to.base();
        boolean widens = ((source.isInteger() && target.isInteger()) || (source.isFloat() && target.isFloat()))
                && source.compareTo(target) < 0;
        boolean relabels = (source == Base.VARCHAR || source == Base.TEXT || source == Base.NAME)
                && (target == Base.TEXT || target == Base.VARCHAR);
        return (from.isSameAs(to) || widens || relabels) && (to.modifier() < 0 || to.equals(from));
    }

    /** Whether the result may depend on the session, as a change of time zone does. */
    public static boolean dependsOnSession(Type from, Type to) {
        if (from.isArray() && to.isArray()) {
            return dependsOnSession(from.element(), to.element());
        }
        return !from.isSameAs(to) && (isSessionBound(from, to) || isSessionBound(to, from));
    }

    private static boolean isSessionBound(Type type, Type other) {
        Base base = type.base();
        boolean hasStyledText =
                base.isDated() || base == Base.ENUM || base == Base.RECORD || base.isObjectName() || type.isArray();
        return base == Base.TIMESTAMPTZ || (hasStyledText && other.base().isString());
    }

    /** Converts between two types that {@link #allows} some cast between. It ignores modifiers. */
    public static @Nullable Object convert(Object value, Type from, Type to, Style style) {
        Base source = from.base();
        if (from.isSameAs(to)) {
            return value;
        } else if (source.isString() || source == Base.UNKNOWN) {
            return TextForm.parse(
                    source == Base.CHAR && to.base().isString() ? Unicode.unpad((String) value) : (String) value,
                    to,
                    style);
        } else if (to.base().isString()) {
            return source == Base.BOOLEAN
                    ? value.toString()
                    : TextForm.parse(TextForm.format(value, from, style.zone()), to, style);
        } else if (source == Base.JSONB && to.base() != Base.JSON) {
            return ofJson((String) value, to, style);
        }
        return switch (to.base()) {
            case BOOLEAN -> (Long) value != 0;
            case SMALLINT, INTEGER, BIGINT ->
                source == Base.OID && to.base() == Base.INTEGER
                        ? ((Long) value).intValue()
                        : toInteger(value, to.base());
            case NUMERIC ->
                value instanceof Double real ? Numbers.toNumeric(real, source) : BigDecimal.valueOf((Long) value);
            case REAL, DOUBLE -> toFloat(value, to, style);
            case BYTEA ->
                Arrays.copyOfRange(
                        ByteBuffer.allocate(Long.BYTES).putLong((Long) value).array(),
                        Long.BYTES - source.length(),
                        Long.BYTES);
            case DATE -> Math.floorDiv(toLocal(value, source, style), Timestamps.MICROS_PER_DAY);
            case TIMESTAMP -> toLocal(value, source, style);
            case TIMESTAMPTZ -> Timestamps.localToUtc(toLocal(value, source, style), style.zone());
            case TIME ->
                Math.floorMod(
                        value instanceof Interval span ? span.micros() : toLocal(value, source, style),
                        Timestamps.MICROS_PER_DAY);
            case INTERVAL -> new Interval(0, 0, (Long) value);
            case JSON -> value;
            case JSONB -> Json.normalize((String) value);
            case OID -> value instanceof ObjectName object ? object.oid() : toOid((Long) value);
            case ARRAY -> Lists.map(value, element -> convert(element, from.element(), to.element(), style));
            default -> style.objectNumbered(to.base(), toOid((Long) value));
        };
    }

    private static long toLocal(Object value, Base type, Style style) {
        return switch (type) {
            case DATE -> Timestamps.startOf((Long) value);
            case TIMESTAMPTZ -> Timestamps.utcToLocal((Long) value, style.zone());
            default -> (Long) value;
        };
    }

    static long toOid(long number) {
        if (number < Integer.MIN_VALUE || number > MAX_OID) {
            throw Numbers.outOfRange(Base.OID);
        }
        return number & MAX_OID;
    }

    private static Object toFloat(Object value, Type to, Style style) {
        if (value instanceof Long whole) {
            return to.base() == Base.REAL ? (double) whole.floatValue() : whole.doubleValue();
        } else if (value instanceof Double real) {
            return to.base() == Base.REAL ? Numbers.toReal(real) : real;
        }
        return TextForm.parse(value.toString(), to, style);
    }

    private static @Nullable Object ofJson(String json, Type to, Style style) {
        String kind = Json.kindOf(json);
        if (kind.equals("null")) {
            return null;
        } else if (!kind.equals(to.base() == Base.BOOLEAN ? "boolean" : "number")) {
            throw INVALID_PARAMETER_VALUE.error("cannot cast jsonb " + kind + " to type " + to);
        }
        return to.base() == Base.BOOLEAN
                ? Boolean.valueOf(json)
                : convert(new BigDecimal(json), Type.NUMERIC, to, style);
    }

    private static long toInteger(Object value, Base type) {
        if (value instanceof Long whole) {
            return Numbers.checked(whole, type);
        } else if (value instanceof Boolean truth) {
            return truth ? 1 : 0;
        } else if (value instanceof ObjectName object) {
            return Numbers.checked(object.oid(), type);
        } else if (value instanceof byte[] bytes) {
            if (bytes.length > type.length()) {
                throw Numbers.outOfRange(type);
            }
            return (bytes.length == type.length() ? new BigInteger(bytes) : new BigInteger(1, bytes)).longValue();
        }
        return value instanceof Double real
                ? Numbers.toInteger(real, type)
                : Numbers.toInteger((BigDecimal) value, type);
    }
}
