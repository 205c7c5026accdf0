package dev.miniwal.database.internal.catalog;

/** A condition that no row may make false. */
public record Check(Title title, StoredSql condition, boolean valid) implements Constraint {
    @Override
    public Check with(Title other, boolean isValid) {
        return new Check(other, condition, isValid);
    }
}
