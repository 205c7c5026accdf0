package dev.miniwal.database.sql;

import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A statement failed. The fields are those of PostgreSQL's error reports. */
public final class SqlException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String sqlState;
    private final @Nullable String detail;
    private final @Nullable String hint;
    private final int position;
    /** The schema, table, column and constraint that it is about. Any may be null. */
    private final @Nullable String[] subject;

    /** An error with a five-character SQLSTATE and nothing but its message. */
    public SqlException(String sqlState, String message) {
        this(sqlState, message, null, null, 0, new String[4]);
    }

    private SqlException(
            String sqlState,
            @Nullable String message,
            @Nullable String detail,
            @Nullable String hint,
            int position,
            @Nullable String[] subject) {
        super(message);
        this.sqlState = sqlState;
        this.detail = detail;
        this.hint = hint;
        this.position = position;
        this.subject = subject;
    }

    /** PostgreSQL's code for the condition, such as {@code 23505} for a duplicate key. */
    public String sqlState() {
        return sqlState;
    }

    /** More about what happened. */
    public Optional<String> detail() {
        return Optional.ofNullable(detail);
    }

    /** What to do about it. */
    public Optional<String> hint() {
        return Optional.ofNullable(hint);
    }

    /** Where in the text of the statement the fault is, in Unicode characters from 1. */
    public OptionalInt position() {
        return position == 0 ? OptionalInt.empty() : OptionalInt.of(position);
    }

    /** The schema of {@link #table}. */
    public Optional<String> schema() {
        return Optional.ofNullable(subject[0]);
    }

    /** The table whose constraint was violated. */
    public Optional<String> table() {
        return Optional.ofNullable(subject[1]);
    }

    /** The column that may not be NULL. */
    public Optional<String> column() {
        return Optional.ofNullable(subject[2]);
    }

    /** The constraint or unique index that was violated. */
    public Optional<String> constraint() {
        return Optional.ofNullable(subject[3]);
    }

    /** A copy that is about that table, and perhaps a column or a constraint of it. */
    public SqlException withSubject(String schema, String table, @Nullable String column, @Nullable String constraint) {
        return copy(detail, hint, position, new String[] {schema, table, column, constraint});
    }

    /** Whether the connection is of no more use, because it or its database has closed or stopped. */
    public boolean isFatal() {
        return sqlState.startsWith("0800") || sqlState.startsWith("57P");
    }

    /** A copy with that detail. */
    public SqlException withDetail(String text) {
        return copy(text, hint, position, subject);
    }

    /** A copy with that hint. */
    public SqlException withHint(String text) {
        return copy(detail, text, position, subject);
    }

    /** A copy with that position. */
    public SqlException withPosition(int character) {
        return copy(detail, hint, character, subject);
    }

    private SqlException copy(
            @Nullable String newDetail, @Nullable String newHint, int newPosition, @Nullable String[] newSubject) {
        SqlException copy = new SqlException(sqlState, getMessage(), newDetail, newHint, newPosition, newSubject);
        if (getCause() != null) {
            copy.initCause(getCause());
        }
        return copy;
    }
}
