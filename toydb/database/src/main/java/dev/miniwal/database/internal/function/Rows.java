package dev.miniwal.database.internal.function;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows that are made as they are asked for. Each is an array of the database's own values. */
public interface Rows {
    Rows NONE = () -> null;

    /** Returns null after the last row. */
    Object @Nullable [] next();

    /** Frees what a source of rows holds, whether or not it was read to the end. */
    default void close() {}

    static Rows of(List<Object[]> rows) {
        return of(rows.iterator());
    }

    private static Rows of(Iterator<Object[]> iterator) {
        return () -> iterator.hasNext() ? iterator.next() : null;
    }

    static Rows of(Stream<Object[]> rows) {
        return of(rows.iterator()).onClose(rows::close);
    }

    static Rows single(@Nullable Object... values) {
        return of(Collections.singletonList(values));
    }

    default Rows onClose(Runnable action) {
        Rows source = this;
        return new Rows() {
            @Override
            public Object @Nullable [] next() {
                return source.next();
            }

            @Override
            public void close() {
                action.run();
            }
        };
    }
}
