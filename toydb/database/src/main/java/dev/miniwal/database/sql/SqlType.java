package dev.miniwal.database.sql;

import dev.miniwal.wal.Lsn;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The types of values, with PostgreSQL's names and numbers, and the Java class that stands for each. */
public enum SqlType {
    BOOLEAN("boolean", 16, 1, Boolean.class),
    SMALLINT("smallint", 21, 2, Short.class),
    INTEGER("integer", 23, 4, Integer.class),
    BIGINT("bigint", 20, 8, Long.class),
    NUMERIC("numeric", 1700, -1, BigDecimal.class),
    DOUBLE("double precision", 701, 8, Double.class),
    TEXT("text", 25, -1, String.class),
    VARCHAR("character varying", 1043, -1, String.class),
    CHAR("character", 1042, -1, String.class),
    BYTEA("bytea", 17, -1, byte[].class),
    UUID("uuid", 2950, 16, java.util.UUID.class),
    TIMESTAMP("timestamp without time zone", 1114, 8, LocalDateTime.class),
    TIMESTAMPTZ("timestamp with time zone", 1184, 8, Instant.class),
    PG_LSN("pg_lsn", 3220, 8, Lsn.class),
    /** The result of a function that returns nothing. Its value is the empty string. */
    VOID("void", 2278, 4, String.class),
    /** A literal or parameter whose type is still to be inferred. No result column has it. */
    UNKNOWN("unknown", 705, -2, String.class),
    REAL("real", 700, 4, Float.class),
    DATE("date", 1082, 4, LocalDate.class),
    TIME("time without time zone", 1083, 8, LocalTime.class),
    /** Its value is its text. A parameter may also be a {@code Duration} or a {@code Period}. */
    INTERVAL("interval", 1186, 16, String.class),
    JSON("json", 114, -1, String.class),
    JSONB("jsonb", 3802, -1, String.class),
    /** An array of any type, as a list of that type's Java class. It may hold nulls. */
    ARRAY("anyarray", 2277, -1, List.class);

    private final String sqlName;
    private final int oid;
    private final int length;
    private final Class<?> javaClass;

    SqlType(String sqlName, int oid, int length, Class<?> javaClass) {
        this.sqlName = sqlName;
        this.oid = oid;
        this.length = length;
        this.javaClass = javaClass;
    }

    /** Finds a type by PostgreSQL's number for it. 0, by which a client declares no type, is {@link #UNKNOWN}. */
    public static Optional<SqlType> ofOid(int oid) {
        return oid == 0
                ? Optional.of(UNKNOWN)
                : Arrays.stream(values()).filter(type -> type.oid == oid).findFirst();
    }

    /** PostgreSQL's number for the type. */
    public int oid() {
        return oid;
    }

    /** PostgreSQL's {@code typlen}: the size of a value in bytes, negative if it varies. */
    public int length() {
        return length;
    }

    /** What {@link Row#get(int)} returns for the type. */
    public Class<?> javaClass() {
        return javaClass;
    }

    /** The name in SQL. */
    @Override
    public String toString() {
        return sqlName;
    }
}
