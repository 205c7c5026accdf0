package dev.miniwal.database.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One immutable row. Columns are numbered from 0, or named. The typed getters cast as SQL would, and fail with an
 * {@link SqlException} if the column is missing, the value does not cast, or a primitive would have to hold NULL.
 */
public interface Row {
    /** The columns of the result that this row is from. */
    List<Column> columns();

    /** The value as the Java class of its {@link SqlType}, or null. */
    @Nullable
    Object get(int column);

    /** The value as the Java class of any {@link SqlType}, or null. */
    <T> @Nullable T get(int column, Class<T> type);

    /** The value in PostgreSQL's text form, in the session's time zone, or null. */
    @Nullable
    String getString(int column);

    /** The number of the first column of that name. */
    int indexOf(String column);

    /** See {@link #get(int)}. */
    default @Nullable Object get(String column) {
        return get(indexOf(column));
    }

    /** See {@link #get(int, Class)}. */
    default <T> @Nullable T get(String column, Class<T> type) {
        return get(indexOf(column), type);
    }

    /** See {@link #getString(int)}. */
    default @Nullable String getString(String column) {
        return getString(indexOf(column));
    }

    /** The value as an {@code int}. */
    int getInt(int column);

    /** See {@link #getInt(int)}. */
    default int getInt(String column) {
        return getInt(indexOf(column));
    }

    /** The value as a {@code bigint}. */
    long getLong(int column);

    /** See {@link #getLong(int)}. */
    default long getLong(String column) {
        return getLong(indexOf(column));
    }

    /** The value as a {@code double precision}. */
    double getDouble(int column);

    /** See {@link #getDouble(int)}. */
    default double getDouble(String column) {
        return getDouble(indexOf(column));
    }

    /** The value as a {@code boolean}. */
    boolean getBoolean(int column);

    /** See {@link #getBoolean(int)}. */
    default boolean getBoolean(String column) {
        return getBoolean(indexOf(column));
    }
}
