package dev.miniwal.database.internal.syntax;

import java.util.Locale;

/** What can be created, altered and dropped. */
public enum ObjectKind {
    TABLE,
    INDEX,
    SEQUENCE,
    VIEW,
    TYPE,
    SCHEMA;

    /** For a message. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
