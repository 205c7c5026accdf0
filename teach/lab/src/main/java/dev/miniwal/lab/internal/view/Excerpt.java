package dev.miniwal.lab.internal.view;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The two ends of a list that may be too long to show, and how much lay between them. */
public record Excerpt<T>(List<T> first, int omitted, List<T> last) {
    private static final int AT_EACH_END = 100;

    static <S, T> Excerpt<T> of(List<S> all, Function<S, T> view) {
        int omitted = Math.max(0, all.size() - 2 * AT_EACH_END);
        int gap = omitted == 0 ? all.size() : AT_EACH_END;
        return new Excerpt<>(
                all.subList(0, gap).stream().map(view).toList(),
                omitted,
                all.subList(gap + omitted, all.size()).stream().map(view).toList());
    }

    /** All of it, with something to stand for the gap if there is one. */
    List<T> joinedBy(T gap) {
        List<T> items = new ArrayList<>(first);
        if (omitted > 0) {
            items.add(gap);
        }
        items.addAll(last);
        return items;
    }
}
