package dev.miniwal.database.internal.type;

import static dev.miniwal.database.internal.SqlState.UNDEFINED_FUNCTION;

import dev.miniwal.database.internal.Unicode;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The order of each type's values, which also decides what is equal. Text is in collation C. */
public final class Ordering {
    private Ordering() {}

    public static boolean exists(Type type) {
        return type.base() != Base.JSON
                && type.base() != Base.VOID
                && type.members().stream().allMatch(member -> exists(member.type()));
    }

    /** For a value that is sorted, grouped or told from others. */
    public static void require(Type type, int position) {
        if (!exists(type)) {
            throw UNDEFINED_FUNCTION.error("could not identify an equality operator for type " + type, position);
        }
    }

    public static int compareNullsLast(@Nullable Object left, @Nullable Object right, Type type) {
        return left == null || right == null
                ? Boolean.compare(left == null, right == null)
                : compare(left, right, type);
    }

    public static int compare(Object left, Object right, Type type) {
        return switch (type.base()) {
            case SMALLINT, INTEGER, BIGINT, OID, DATE, TIME, TIMESTAMP, TIMESTAMPTZ ->
                Long.compare((Long) left, (Long) right);
            case BOOLEAN -> Boolean.compare((Boolean) left, (Boolean) right);
            case PG_LSN -> Long.compareUnsigned((Long) left, (Long) right);
            case NUMERIC -> ((BigDecimal) left).compareTo((BigDecimal) right);
            // Adding zero makes the two zeros one. NaN is above all else and equal to itself, as in PostgreSQL.
            case REAL, DOUBLE, ENUM -> Double.compare((Double) left + 0.0, (Double) right + 0.0);
            case CHAR -> Unicode.compare(Unicode.unpad((String) left), Unicode.unpad((String) right));
            case BYTEA -> Arrays.compareUnsigned((byte[]) left, (byte[]) right);
            case UUID -> compare((UUID) left, (UUID) right);
            case INTERVAL -> ((Interval) left).span().compareTo(((Interval) right).span());
            case JSONB -> Json.compare((String) left, (String) right);
            case REGCLASS, REGTYPE, REGPROC, REGNAMESPACE, REGROLE ->
                Long.compare(((ObjectName) left).oid(), ((ObjectName) right).oid());
            case ARRAY, INT2VECTOR, OIDVECTOR, RECORD -> compareLists(Lists.of(left), Lists.of(right), type);
            default -> Unicode.compare((String) left, (String) right);
        };
    }

    private static int compareLists(List<@Nullable Object> left, List<@Nullable Object> right, Type type) {
        for (int i = 0; i < Math.min(left.size(), right.size()); i++) {
            int order = compareNullsLast(left.get(i), right.get(i), Lists.typeAt(type, i));
            if (order != 0) {
                return order;
            }
        }
        return Integer.compare(left.size(), right.size());
    }

    private static int compare(UUID left, UUID right) {
        int high = Long.compareUnsigned(left.getMostSignificantBits(), right.getMostSignificantBits());
        return high != 0 ? high : Long.compareUnsigned(left.getLeastSignificantBits(), right.getLeastSignificantBits());
    }

    /** What stands for a value in a hash table: values that are equal in SQL get objects that are equal in Java. */
    public static Object hashable(Object value, Type type) {
        return switch (type.base()) {
            case NUMERIC -> Numbers.stripZeros((BigDecimal) value);
            case REAL, DOUBLE -> (Double) value + 0.0;
            case CHAR -> Unicode.unpad((String) value);
            case BYTEA -> ByteBuffer.wrap((byte[]) value);
            case INTERVAL -> ((Interval) value).span();
            case JSONB -> Json.hashable((String) value);
            case REGCLASS, REGTYPE, REGPROC, REGNAMESPACE, REGROLE -> ((ObjectName) value).oid();
            case ARRAY, INT2VECTOR, OIDVECTOR, RECORD -> {
                Object[] elements = Lists.of(value).toArray();
                Arrays.setAll(elements, i -> elements[i] == null ? null : hashable(elements[i], Lists.typeAt(type, i)));
                yield new Tuple(elements);
            }
            default -> value;
        };
    }
}
