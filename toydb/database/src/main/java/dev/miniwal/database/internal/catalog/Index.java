package dev.miniwal.database.internal.catalog;

import dev.miniwal.database.internal.syntax.ObjectKind;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An index. That of a primary key is the table's own tree, and any other has a file.
 *
 * @param constraint of a primary key or a unique constraint, which has the index's name
 * @param included columns that are only recorded, since every search goes on to the table
 */
public record Index(
        Title title,
        int table,
        Role role,
        @Nullable Title constraint,
        List<Key> keys,
        List<Integer> included,
        boolean nullsDistinct,
        @Nullable StoredSql condition)
        implements Definition {
    /** The order is stored. */
    public enum Role {
        PLAIN,
        UNIQUE,
        PRIMARY_KEY
    }

    /** A column or, with -1 for that, an expression. The direction is only recorded: entries always ascend. */
    public record Key(int column, @Nullable StoredSql expression, boolean descending, boolean nullsFirst) {
        public static Key of(int column) {
            return new Key(column, null, false, false);
        }
    }

    public boolean isUnique() {
        return role != Role.PLAIN;
    }

    public boolean isPrimary() {
        return role == Role.PRIMARY_KEY;
    }

    /** The columns of its keys, with -1 for an expression. */
    public List<Integer> columns() {
        return keys.stream().map(Key::column).toList();
    }

    /** Whether a foreign key could refer to it. */
    public boolean isReferable() {
        return isUnique() && condition == null && !columns().contains(-1);
    }

    public Stream<StoredSql> expressions() {
        return Stream.concat(keys.stream().map(Key::expression), Stream.of(condition))
                .filter(Objects::nonNull);
    }

    public boolean uses(int column) {
        return columns().contains(column)
                || included.contains(column)
                || expressions().anyMatch(sql -> sql.columnsOf(table).contains(column));
    }

    @Override
    public Index withTitle(Title other) {
        return new Index(
                other,
                table,
                role,
                constraint == null ? null : constraint.withName(other.name()).withSchema(other.schema()),
                keys,
                included,
                nullsDistinct,
                condition);
    }

    public Index withConstraint(Title other) {
        return new Index(title.withName(other.name()), table, role, other, keys, included, nullsDistinct, condition);
    }

    @Override
    public ObjectKind kind() {
        return ObjectKind.INDEX;
    }

    @Override
    public int holder() {
        return table;
    }
}
