package dev.miniwal.database.internal.catalog;

import dev.miniwal.database.internal.syntax.ObjectKind;
import dev.miniwal.database.internal.type.Type;
import java.util.Set;

/**
 * A sequence. Where it stands is not part of its definition: see {@link Sequences}.
 *
 * @param table the table of the column that owns it, or 0
 * @param inTable whether it counts in that table's file, as a plain {@code serial} does, and has none of its own
 */
public record Sequence(Title title, Steps steps, int table, int column, boolean inTable) implements Definition {
    /** The values that it goes through. The cache is only recorded. */
    public record Steps(Type type, long start, long increment, long min, long max, long cache, boolean cycle) {
        public static Steps of(Type type) {
            return new Steps(type, 1, 1, 1, highest(type), 1, false);
        }

        public static long highest(Type type) {
            return Long.MAX_VALUE >> (Long.SIZE - Byte.SIZE * type.base().length());
        }
    }

    @Override
    public Sequence withTitle(Title other) {
        return new Sequence(other, steps, table, column, inTable);
    }

    @Override
    public ObjectKind kind() {
        return ObjectKind.SEQUENCE;
    }

    @Override
    public int holder() {
        return inTable ? table : oid();
    }

    @Override
    public Set<Integer> needs() {
        return table == 0 ? Set.of() : Set.of(table);
    }
}
