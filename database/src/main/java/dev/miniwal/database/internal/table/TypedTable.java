package dev.miniwal.database.internal.table;

import dev.miniwal.database.internal.function.Rows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table as rows of values. */
public interface TypedTable {
    Definition definition();

    boolean reopen();

    Rows scan(List<KeyRange> ranges);

    Object @Nullable [] lock(Object[] row);

    void insert(Object[] row);

    boolean tryInsert(Object[] row);

    Object @Nullable [] insertOrLock(Object[] row);

    void update(Object[] row, Object[] changed);

    void delete(Object[] row);

    long nextSerial(int column);
}
