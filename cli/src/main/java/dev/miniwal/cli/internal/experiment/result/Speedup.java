package dev.miniwal.cli.internal.experiment.result;

import java.util.List;

/** How many times as fast one variant was as another, and whether the rounds show that or only noise. */
public record Speedup(double ratio, int rounds, boolean isClear) {
    /** With fewer, no difference is ever clear. */
    public static final int FEWEST_ROUNDS = 3;

    private static final double LEAST_DIFFERENCE = 0.02;
    private static final double STANDARD_ERRORS = 1.96;

    /** By a rate or by a time. */
    public static Speedup of(Variant subject, Variant baseline, Metric metric) {
        Variant above = metric == Metric.RATE ? subject : baseline;
        Variant below = metric == Metric.RATE ? baseline : subject;
        return of(above.spread(metric), below.spread(metric));
    }

    static Speedup of(Spread above, Spread below) {
        double ratio = above.median() / below.median();
        boolean clear = Math.abs(ratio - 1) >= LEAST_DIFFERENCE && standApart(above.rounds(), below.rounds());
        return new Speedup(ratio, above.rounds().size(), clear);
    }

    /** The Mann-Whitney test: of all pairs of rounds, one side wins far more than the half that chance would give. */
    private static boolean standApart(List<Double> ones, List<Double> others) {
        double lead = 0;
        for (double one : ones) {
            for (double other : others) {
                lead += Math.signum(one - other) / 2;
            }
        }
        double variance = ones.size() * others.size() * (ones.size() + others.size() + 1) / 12.0;
        return Math.abs(lead) >= STANDARD_ERRORS * Math.sqrt(variance);
    }

    /** For an answer, which gives a ratio only if the rounds show one. */
    public String inWords() {
        return switch (Verdict.of(this)) {
            case FASTER, SLOWER -> toString();
            case NO_DIFFERENCE -> "about as fast";
            case TOO_NOISY -> "too noisy to compare";
            default -> "measured too few times to compare";
        };
    }

    @Override
    public String toString() {
        return Figures.round(ratio) + " times as fast";
    }
}
