package dev.miniwal.database.internal.type;

import dev.miniwal.database.sql.SqlType;

/** The built-in types, and the kinds of derived ones, with PostgreSQL's names, numbers and categories. */
public enum Base {
    BOOLEAN("bool", "boolean", 16, 1000, 1, 'B', SqlType.BOOLEAN),
    // Numbers, and then dates, are declared from narrow to wide.
    SMALLINT("int2", "smallint", 21, 1005, 2, 'N', SqlType.SMALLINT),
    INTEGER("int4", "integer", 23, 1007, 4, 'N', SqlType.INTEGER),
    BIGINT("int8", "bigint", 20, 1016, 8, 'N', SqlType.BIGINT),
    NUMERIC("numeric", "numeric", 1700, 1231, -1, 'N', SqlType.NUMERIC),
    REAL("float4", "real", 700, 1021, 4, 'N', SqlType.REAL),
    DOUBLE("float8", "double precision", 701, 1022, 8, 'N', SqlType.DOUBLE),
    DATE("date", "date", 1082, 1182, 4, 'D', SqlType.DATE),
    TIMESTAMP("timestamp", "timestamp without time zone", 1114, 1115, 8, 'D', SqlType.TIMESTAMP),
    TIMESTAMPTZ("timestamptz", "timestamp with time zone", 1184, 1185, 8, 'D', SqlType.TIMESTAMPTZ),
    TIME("time", "time without time zone", 1083, 1183, 8, 'D', SqlType.TIME),
    INTERVAL("interval", "interval", 1186, 1187, 16, 'T', SqlType.INTERVAL),
    TEXT("text", "text", 25, 1009, -1, 'S', SqlType.TEXT),
    VARCHAR("varchar", "character varying", 1043, 1015, -1, 'S', SqlType.VARCHAR),
    CHAR("bpchar", "character", 1042, 1014, -1, 'S', SqlType.CHAR),
    NAME("name", "name", 19, 1003, 64, 'S', SqlType.TEXT),
    /** The one-letter codes of the catalogs. */
    LETTER("char", "\"char\"", 18, 1002, 1, 'Z', SqlType.TEXT),
    BYTEA("bytea", "bytea", 17, 1001, -1, 'U', SqlType.BYTEA),
    UUID("uuid", "uuid", 2950, 2951, 16, 'U', SqlType.UUID),
    JSON("json", "json", 114, 199, -1, 'U', SqlType.JSON),
    JSONB("jsonb", "jsonb", 3802, 3807, -1, 'U', SqlType.JSONB),
    PG_LSN("pg_lsn", "pg_lsn", 3220, 3221, 8, 'U', SqlType.PG_LSN),
    OID("oid", "oid", 26, 1028, 4, 'N', SqlType.BIGINT),
    REGCLASS("regclass", "regclass", 2205, 2210, 4, 'N', SqlType.TEXT),
    REGTYPE("regtype", "regtype", 2206, 2211, 4, 'N', SqlType.TEXT),
    REGPROC("regproc", "regproc", 24, 1008, 4, 'N', SqlType.TEXT),
    REGNAMESPACE("regnamespace", "regnamespace", 4089, 4090, 4, 'N', SqlType.TEXT),
    REGROLE("regrole", "regrole", 4096, 4097, 4, 'N', SqlType.TEXT),
    /** The catalogs' arrays, which count from 0 and are written with spaces. */
    INT2VECTOR("int2vector", "int2vector", 22, 1006, -1, 'A', SqlType.ARRAY),
    OIDVECTOR("oidvector", "oidvector", 30, 1013, -1, 'A', SqlType.ARRAY),
    VOID("void", "void", 2278, 0, 4, 'P', SqlType.VOID),
    UNKNOWN("unknown", "unknown", 705, 0, -2, 'X', SqlType.UNKNOWN),
    RECORD("record", "record", 2249, 2287, -1, 'P', SqlType.TEXT),
    /** An input that takes a value of any type as it is. */
    ANY("any", "\"any\"", 2276, 0, 4, 'P', SqlType.UNKNOWN),
    /** Inputs and results that share one type, which each call decides. */
    ANYELEMENT("anyelement", "anyelement", 2283, 2277, 4, 'P', SqlType.UNKNOWN),
    ANYENUM("anyenum", "anyenum", 3500, 0, 4, 'P', SqlType.UNKNOWN),
    ENUM("", "", 0, 0, 4, 'E', SqlType.TEXT),
    ARRAY("", "", 0, 0, -1, 'A', SqlType.ARRAY);

    private final String shortName;
    private final String sqlName;
    private final int oid;
    private final int arrayOid;
    private final int length;
    private final char category;
    private final SqlType exported;

    Base(String shortName, String sqlName, int oid, int arrayOid, int length, char category, SqlType exported) {
        this.shortName = shortName;
        this.sqlName = sqlName;
        this.oid = oid;
        this.arrayOid = arrayOid;
        this.length = length;
        this.category = category;
        this.exported = exported;
    }

    /** The name in {@code pg_type}, such as {@code int4}. */
    public String shortName() {
        return shortName;
    }

    public String sqlName() {
        return sqlName;
    }

    public int oid() {
        return oid;
    }

    /** 0 if there are no arrays of it. */
    public int arrayOid() {
        return arrayOid;
    }

    public int length() {
        return length;
    }

    public char category() {
        return category;
    }

    /** What the public API calls it. */
    public SqlType exported() {
        return exported;
    }

    /** Whether ambiguity within its category is settled towards it. */
    public boolean isPreferred() {
        return this == DOUBLE
                || this == TEXT
                || this == TIMESTAMPTZ
                || this == INTERVAL
                || this == BOOLEAN
                || this == OID;
    }

    public boolean isString() {
        return category == 'S';
    }

    public boolean isInteger() {
        return this == SMALLINT || this == INTEGER || this == BIGINT;
    }

    public boolean isFloat() {
        return this == REAL || this == DOUBLE;
    }

    public boolean isNumber() {
        return isInteger() || isFloat() || this == NUMERIC;
    }

    /** Whether it is a day, with or without a time. */
    public boolean isDated() {
        return this == DATE || this == TIMESTAMP || this == TIMESTAMPTZ;
    }

    /** Whether its values are {@link ObjectName}s. */
    public boolean isObjectName() {
        return category == 'N' && !isNumber() && this != OID;
    }
}
