package dev.miniwal.database.internal.type;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Several values as one key of a hash table. A list would do, but that its hash collides on a grid of numbers. */
public final class Tuple {
    private static final int GOLDEN_RATIO = 0x9E3779B1;

    private final Object[] values;

    public Tuple(Object[] values) {
        this.values = values;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Tuple tuple && Arrays.equals(values, tuple.values);
    }

    @Override
    public int hashCode() {
        int hash = 0;
        for (Object value : values) {
            hash = hash * GOLDEN_RATIO + Objects.hashCode(value);
        }
        return hash;
    }
}
