package dev.miniwal.database.internal.operator;

import dev.miniwal.database.internal.expression.Deparser;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.type.Ordering;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A value to sort by, and the direction. */
public record SortKey(Scalar value, boolean descending, boolean nullsFirst) {
    public static List<SortKey> ascending(List<Scalar> values) {
        return values.stream().map(value -> new SortKey(value, false, false)).toList();
    }

    /** The keys' values, followed by one more place for what is being sorted. */
    static Object[] evaluate(List<SortKey> keys, Object payload, Object[] row, Execution run) {
        Object[] values = new Object[keys.size() + 1];
        for (int i = 0; i < keys.size(); i++) {
            values[i] = keys.get(i).value.evaluate(row, run);
        }
        values[keys.size()] = payload;
        return values;
    }

    /** Orders what {@link #evaluate} returns. A long sort hears a cancel. */
    static Comparator<Object[]> comparator(List<SortKey> keys, Execution run) {
        return (left, right) -> {
            run.context().checkCancelled();
            int order = 0;
            for (int i = 0; order == 0 && i < keys.size(); i++) {
                order = keys.get(i).compare(left[i], right[i]);
            }
            return order;
        };
    }

    private int compare(@Nullable Object left, @Nullable Object right) {
        boolean reversed = (left == null || right == null) ? nullsFirst : descending;
        return reversed
                ? Ordering.compareNullsLast(right, left, value.type())
                : Ordering.compareNullsLast(left, right, value.type());
    }

    static String describe(List<SortKey> keys, Deparser sql) {
        return keys.stream()
                .map(key -> sql.sql(key.value)
                        + (key.descending ? " DESC" : "")
                        + (key.nullsFirst == key.descending ? "" : key.nullsFirst ? " NULLS FIRST" : " NULLS LAST"))
                .collect(Collectors.joining(", "));
    }
}
