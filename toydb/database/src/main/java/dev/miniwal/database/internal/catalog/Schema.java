package dev.miniwal.database.internal.catalog;

import dev.miniwal.database.internal.syntax.ObjectKind;

/** A namespace. */
public record Schema(Title title) implements Definition {
    public static final Schema PG_CATALOG = new Schema(new Title(11, 0, "pg_catalog", "system catalog schema"));
    public static final Schema PUBLIC = new Schema(new Title(2200, 0, "public", "standard public schema"));
    public static final Schema INFORMATION_SCHEMA = new Schema(new Title(13_000, 0, "information_schema"));

    static final String TEMPORARY_PREFIX = "pg_temp_";

    public boolean isSystem() {
        return equals(PG_CATALOG) || equals(INFORMATION_SCHEMA);
    }

    public boolean isTemporary() {
        return name().startsWith(TEMPORARY_PREFIX);
    }

    @Override
    public Schema withTitle(Title other) {
        return new Schema(other);
    }

    @Override
    public ObjectKind kind() {
        return ObjectKind.SCHEMA;
    }
}
