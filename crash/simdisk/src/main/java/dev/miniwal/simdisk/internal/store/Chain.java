package dev.miniwal.simdisk.internal.store;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An immutable list that grows at its end in constant time, so that forks can share their past. */
final class Chain<T> {
    private final @Nullable Chain<T> before;
    private final @Nullable T last;

    private Chain(@Nullable Chain<T> before, @Nullable T last) {
        this.before = before;
        this.last = last;
    }

    static <T> Chain<T> empty() {
        return new Chain<>(null, null);
    }

    static <T> Chain<T> of(List<T> items) {
        Chain<T> chain = empty();
        for (T item : items) {
            chain = chain.plus(item);
        }
        return chain;
    }

    Chain<T> plus(T item) {
        return new Chain<>(this, item);
    }

    boolean isEmpty() {
        return before == null;
    }

    /** Oldest first. */
    List<T> toList() {
        List<T> items = new ArrayList<>();
        for (Chain<T> link = this; link != null && link.last != null; link = link.before) {
            items.add(link.last);
        }
        Collections.reverse(items);
        return items;
    }
}
