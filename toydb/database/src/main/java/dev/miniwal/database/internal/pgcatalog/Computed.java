package dev.miniwal.database.internal.pgcatalog;

import static dev.miniwal.database.internal.function.Routine.Kind.ROWS;
import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.function.Context;
import dev.miniwal.database.internal.function.Library;
import dev.miniwal.database.internal.function.Rows;
import dev.miniwal.database.internal.type.Style;
import dev.miniwal.database.internal.type.TextForm;
import dev.miniwal.database.internal.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Defines a relation by its columns, and by code that gives only the values that differ from row to row. */
final class Computed {
    interface Filler {
        void fill(Context context, Output out);
    }

    interface Output {
        /** Any whole number will do for an integer, and a character for a code. */
        void row(@Nullable Object... values);
    }

    /** Stands for a column that has no one value. */
    private static final Object GIVEN = new Object();

    private Computed() {}

    /** A column reads {@code name type} or, if all rows have the same there, {@code name type = value}. */
    static void define(Library views, String name, int oid, String columns, Filler filler) {
        List<String> heading = new ArrayList<>();
        List<@Nullable Object> template = new ArrayList<>();
        for (String column : columns.split(",", -1)) {
            String[] words = column.strip().split(" ", 4);
            heading.add(words[0] + " " + words[1]);
            template.add(words.length == 2 ? GIVEN : constant(words[3], words[1]));
        }
        views.number(name, oid);
        views.define(name + "() (" + String.join(", ", heading) + ")", ROWS, a -> {
            List<Object[]> rows = new ArrayList<>();
            a.context().catalog().refresh();
            filler.fill(a.context(), values -> {
                a.context().checkCancelled();
                rows.add(complete(template, values));
            });
            return Rows.of(rows);
        });
    }

    private static @Nullable Object constant(String text, String type) {
        return text.equals("null")
                ? null
                : TextForm.parse(text.replace("'", ""), requireNonNull(Type.builtIn(type)), Style.UTC);
    }

    private static Object[] complete(List<@Nullable Object> template, @Nullable Object[] values) {
        Object[] row = template.toArray();
        int next = 0;
        for (int i = 0; i < row.length; i++) {
            if (row[i] == GIVEN) {
                row[i] = stored(values[next++]);
            }
        }
        if (next != values.length) {
            throw new IllegalStateException("a row has " + values.length + " values for " + next + " columns");
        }
        return row;
    }

    private static @Nullable Object stored(@Nullable Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(Computed::stored).collect(Collectors.toCollection(ArrayList::new));
        }
        return value instanceof Integer number
                ? (Object) (long) number
                : value instanceof Character ? value.toString() : value;
    }
}
