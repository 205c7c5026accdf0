package dev.miniwal.database.internal.catalog;

import dev.miniwal.database.internal.type.Type;
import org.jspecify.annotations.Nullable;

/**
 * A column. Its number is its place in its table's list, which a dropped one keeps.
 *
 * @param missing the text of the value that rows from before the column have, or null for NULL
 */
public record Attribute(
        String name,
        Type type,
        boolean notNull,
        @Nullable StoredSql defaultValue,
        Identity identity,
        @Nullable String missing,
        String comment) {
    /** The order is stored. */
    public enum Identity {
        NONE,
        BY_DEFAULT,
        ALWAYS
    }

    public static Attribute of(String name, Type type) {
        return new Attribute(name, type, false, null, Identity.NONE, null, "");
    }

    public boolean isDropped() {
        return name.isEmpty();
    }

    /** The type stays, since old rows still hold values that must be passed over. */
    public Attribute dropped() {
        return of("", type);
    }

    public Attribute withName(String other) {
        return new Attribute(other, type, notNull, defaultValue, identity, missing, comment);
    }

    public Attribute withType(Type other) {
        return new Attribute(name, other, notNull, defaultValue, identity, missing, comment);
    }

    public Attribute withNotNull(boolean other) {
        return new Attribute(name, type, other, defaultValue, identity, missing, comment);
    }

    /** An identity column has the next value of its sequence for its default. */
    public Attribute withDefault(@Nullable StoredSql value, Identity kind) {
        return new Attribute(name, type, notNull, value, kind, missing, comment);
    }

    public Attribute withMissing(@Nullable String other) {
        return new Attribute(name, type, notNull, defaultValue, identity, other, comment);
    }

    public Attribute withComment(String other) {
        return new Attribute(name, type, notNull, defaultValue, identity, missing, other);
    }
}
