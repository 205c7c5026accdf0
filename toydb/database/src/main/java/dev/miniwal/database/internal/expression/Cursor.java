package dev.miniwal.database.internal.expression;

/** Rows that are made as they are asked for, each by filling some slots of the statement's row. */
public interface Cursor {
    Cursor EMPTY = () -> false;

    /** Returns false after the last row. Do not call it again then. */
    boolean next();
}
