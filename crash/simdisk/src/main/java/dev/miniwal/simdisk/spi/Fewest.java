package dev.miniwal.simdisk.spi;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Finds the few causes, among many suspects, that a failure needs. */
public final class Fewest {
    private Fewest() {}

    /**
     * Drops suspects, earliest first, for as long as the failure stays. It tries halves before single ones, so k causes
     * among n suspects take about 2k log n trials.
     *
     * @param fails whether the failure is there with just these suspects; it is taken to be with all of them
     */
    public static <T> List<T> of(List<T> suspects, Predicate<List<T>> fails) {
        List<T> needed = new ArrayList<>();
        sift(suspects, 0, suspects.size(), needed, fails);
        return List.copyOf(needed);
    }

    private static <T> void sift(List<T> suspects, int from, int to, List<T> needed, Predicate<List<T>> fails) {
        List<T> without = new ArrayList<>(needed);
        without.addAll(suspects.subList(to, suspects.size()));
        if (from == to || fails.test(without)) {
            return;
        }
        if (to - from == 1) {
            needed.add(suspects.get(from));
        } else {
            sift(suspects, from, (from + to) / 2, needed, fails);
            sift(suspects, (from + to) / 2, to, needed, fails);
        }
    }
}
