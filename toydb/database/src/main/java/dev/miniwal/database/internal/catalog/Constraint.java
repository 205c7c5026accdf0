package dev.miniwal.database.internal.catalog;

/** A check or a foreign key. A primary key or a unique constraint is part of its {@link Index}. */
public sealed interface Constraint permits Check, ForeignKey {
    Title title();

    /** Whether the rows from before it are known to meet it. */
    boolean valid();

    Constraint with(Title other, boolean isValid);
}
