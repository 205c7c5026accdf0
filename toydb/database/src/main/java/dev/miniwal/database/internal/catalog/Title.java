package dev.miniwal.database.internal.catalog;

/**
 * What every object and constraint has.
 *
 * @param oid stays the same for the object's life
 * @param schema the oid of its schema, or 0 for a schema itself
 * @param comment empty for none
 */
public record Title(int oid, int schema, String name, String comment) {
    public Title(int oid, int schema, String name) {
        this(oid, schema, name, "");
    }

    public Title withName(String other) {
        return new Title(oid, schema, other, comment);
    }

    public Title withSchema(int other) {
        return new Title(oid, other, name, comment);
    }

    public Title withComment(String other) {
        return new Title(oid, schema, name, other);
    }
}
