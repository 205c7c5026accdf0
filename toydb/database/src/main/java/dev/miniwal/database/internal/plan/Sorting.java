package dev.miniwal.database.internal.plan;

import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.function.Rows;
import dev.miniwal.database.internal.type.Footprint;
import dev.miniwal.database.internal.type.Ordering;
import dev.miniwal.database.sql.SqlType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** {@code ORDER BY} and {@code DISTINCT}, in memory. */
final class Sorting {
    private static final int MIN_BATCH = 64;

    private Sorting() {}

    record Key(int index, SqlType type, boolean descending, boolean nullsFirst) {
        int compare(Object[] leftRow, Object[] rightRow) {
            Object left = leftRow[index];
            Object right = rightRow[index];
            boolean reversed = (left == null || right == null) ? nullsFirst : descending;
            return reversed
                    ? Ordering.compareNullsLast(right, left, type)
                    : Ordering.compareNullsLast(left, right, type);
        }
    }

    static Comparator<Object[]> by(List<Key> keys) {
        return (left, right) -> {
            int order = 0;
            for (int i = 0; order == 0 && i < keys.size(); i++) {
                order = keys.get(i).compare(left, right);
            }
            return order;
        };
    }

    /** Orders rows that hold the values of these expressions. */
    static Comparator<Object[]> byAll(List<Scalar> values) {
        return by(IntStream.range(0, values.size())
                .mapToObj(i -> new Key(i, values.get(i).base(), false, false))
                .toList());
    }

    static Rows distinct(Rows input, List<Scalar> values, Execution run) {
        Set<Object[]> seen = new TreeSet<>(byAll(values));
        return input.filter(row -> {
            boolean first = seen.add(row);
            run.hold(first ? Footprint.ofRow(row) : 0, "DISTINCT");
            return first;
        });
    }

    /** Keeps little more than the rows that are wanted, so that a LIMIT makes any input small enough. */
    static Rows sort(Rows input, List<Key> keys, long wanted, Execution run) {
        Comparator<Object[]> order = by(keys);
        List<Object[]> rows = new ArrayList<>();
        for (Object[] row = input.next(); row != null; row = input.next()) {
            run.hold(Footprint.ofRow(row), "ORDER BY");
            rows.add(row);
            if ((rows.size() - MIN_BATCH) / 2 > wanted) {
                rows.sort(order);
                List<Object[]> surplus = rows.subList((int) wanted, rows.size());
                surplus.forEach(dropped -> run.hold(-Footprint.ofRow(dropped), "ORDER BY"));
                surplus.clear();
            }
        }
        rows.sort(order);
        return Rows.of(rows);
    }
}
