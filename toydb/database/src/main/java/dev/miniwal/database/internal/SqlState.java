package dev.miniwal.database.internal;

import dev.miniwal.database.sql.Notice;
import dev.miniwal.database.sql.SqlException;

/** The conditions that the database reports, under PostgreSQL's names and codes. */
public enum SqlState {
    SUCCESSFUL_COMPLETION("00000"),
    CONNECTION_DOES_NOT_EXIST("08003"),
    TRANSACTION_RESOLUTION_UNKNOWN("08007"),
    PROTOCOL_VIOLATION("08P01"),
    FEATURE_NOT_SUPPORTED("0A000"),
    CARDINALITY_VIOLATION("21000"),
    STRING_DATA_RIGHT_TRUNCATION("22001"),
    NUMERIC_VALUE_OUT_OF_RANGE("22003"),
    NULL_VALUE_NOT_ALLOWED("22004"),
    INVALID_DATETIME_FORMAT("22007"),
    SEQUENCE_GENERATOR_LIMIT_EXCEEDED("2200H"),
    DATETIME_FIELD_OVERFLOW("22008"),
    SUBSTRING_ERROR("22011"),
    DIVISION_BY_ZERO("22012"),
    INVALID_ROW_COUNT_IN_LIMIT_CLAUSE("2201W"),
    INVALID_ROW_COUNT_IN_RESULT_OFFSET_CLAUSE("2201X"),
    CHARACTER_NOT_IN_REPERTOIRE("22021"),
    INVALID_PARAMETER_VALUE("22023"),
    INVALID_ESCAPE_SEQUENCE("22025"),
    INVALID_TEXT_REPRESENTATION("22P02"),
    BAD_COPY_FILE_FORMAT("22P04"),
    NOT_NULL_VIOLATION("23502"),
    UNIQUE_VIOLATION("23505"),
    ACTIVE_SQL_TRANSACTION("25001"),
    READ_ONLY_SQL_TRANSACTION("25006"),
    NO_ACTIVE_SQL_TRANSACTION("25P01"),
    IN_FAILED_SQL_TRANSACTION("25P02"),
    INVALID_CURSOR_NAME("34000"),
    INVALID_SCHEMA_NAME("3F000"),
    DEADLOCK_DETECTED("40P01"),
    INSUFFICIENT_PRIVILEGE("42501"),
    SYNTAX_ERROR("42601"),
    INVALID_NAME("42602"),
    NAME_TOO_LONG("42622"),
    DUPLICATE_COLUMN("42701"),
    AMBIGUOUS_COLUMN("42702"),
    UNDEFINED_COLUMN("42703"),
    UNDEFINED_OBJECT("42704"),
    DUPLICATE_OBJECT("42710"),
    AMBIGUOUS_FUNCTION("42725"),
    GROUPING_ERROR("42803"),
    DATATYPE_MISMATCH("42804"),
    WRONG_OBJECT_TYPE("42809"),
    CANNOT_COERCE("42846"),
    UNDEFINED_FUNCTION("42883"),
    UNDEFINED_TABLE("42P01"),
    UNDEFINED_PARAMETER("42P02"),
    DUPLICATE_TABLE("42P07"),
    AMBIGUOUS_PARAMETER("42P08"),
    INVALID_COLUMN_REFERENCE("42P10"),
    INVALID_TABLE_DEFINITION("42P16"),
    INDETERMINATE_DATATYPE("42P18"),
    DISK_FULL("53100"),
    OUT_OF_MEMORY("53200"),
    CONFIGURATION_LIMIT_EXCEEDED("53400"),
    PROGRAM_LIMIT_EXCEEDED("54000"),
    STATEMENT_TOO_COMPLEX("54001"),
    TOO_MANY_COLUMNS("54011"),
    OBJECT_NOT_IN_PREREQUISITE_STATE("55000"),
    OBJECT_IN_USE("55006"),
    CANT_CHANGE_RUNTIME_PARAM("55P02"),
    QUERY_CANCELED("57014"),
    ADMIN_SHUTDOWN("57P01"),
    CRASH_SHUTDOWN("57P02"),
    IO_ERROR("58030"),
    UNDEFINED_FILE("58P01"),
    CONFIG_FILE_ERROR("F0000"),
    INTERNAL_ERROR("XX000"),
    DATA_CORRUPTED("XX001");

    private final String code;

    SqlState(String code) {
        this.code = code;
    }

    public static SqlException unsupported(String feature) {
        return FEATURE_NOT_SUPPORTED.error(feature + " is not supported");
    }

    public static String quote(String name) {
        return '"' + name + '"';
    }

    public SqlException error(String message) {
        return new SqlException(code, message);
    }

    public SqlException error(String message, int position) {
        return error(message).withPosition(position);
    }

    public boolean is(SqlException error) {
        return code.equals(error.sqlState());
    }

    public Notice notice(String message) {
        return new Notice("NOTICE", code, message);
    }

    public Notice warning(String message) {
        return new Notice("WARNING", code, message);
    }
}
