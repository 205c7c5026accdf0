package dev.miniwal.benchmarks.internal.table;

import java.util.function.BiPredicate;

/** What our median must be, given the other side's. */
record Target(String text, BiPredicate<Double, Double> isMet) {
    static Target atLeast(double ratio) {
        return new Target("≥ " + Spread.number(ratio), (ours, theirs) -> ours >= ratio * theirs);
    }

    static Target atMost(double ratio) {
        return new Target("≤ " + Spread.number(ratio), (ours, theirs) -> ours <= ratio * theirs);
    }

    /** A bound on our figure alone. */
    static Target under(double bound, String unit) {
        return new Target("< " + Spread.number(bound) + unit, (ours, theirs) -> ours < bound);
    }

    /** No object is as small as a byte, so a smaller excess is not something that each operation allocates. */
    static Target noMoreBytes() {
        return new Target("no more", (ours, theirs) -> ours < theirs + 1);
    }

    static Target noBytes() {
        return new Target("0 B", (ours, theirs) -> ours < 1);
    }
}
