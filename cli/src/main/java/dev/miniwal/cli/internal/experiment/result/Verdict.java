package dev.miniwal.cli.internal.experiment.result;

/** How a measurement stands to what was reported for PostgreSQL. */
public enum Verdict {
    TOO_FEW_ROUNDS("Too few rounds to tell"),
    TOO_NOISY("Too noisy to tell"),
    CANNOT_SHOW("No verdict: this disk cannot show it"),
    AGREES("Agrees"),
    LARGER("Differs: the same way, but more"),
    SMALLER("Differs: the same way, but less"),
    OPPOSITE("Differs: the other way"),
    NOT_SEEN("Differs: no clear effect here"),
    ONLY_HERE("Differs: an effect where none was reported"),
    FASTER("Faster"),
    SLOWER("Slower"),
    NO_DIFFERENCE("No clear difference");

    /** The reports are from other hardware, so an effect of up to this many times theirs, or as far below, agrees. */
    private static final double LEEWAY = 1.5;

    /** If the medians lie further apart than this and the rounds still overlap, there may well be an effect. */
    private static final double NEARLY_EQUAL = 0.1;

    private final String words;

    Verdict(String words) {
        this.words = words;
    }

    /** Where nothing was reported. */
    public static Verdict of(Speedup ours) {
        if (ours.rounds() < Speedup.FEWEST_ROUNDS) {
            return TOO_FEW_ROUNDS;
        } else if (!ours.isClear()) {
            return Math.abs(ours.ratio() - 1) < NEARLY_EQUAL ? NO_DIFFERENCE : TOO_NOISY;
        }
        return ours.ratio() > 1 ? FASTER : SLOWER;
    }

    /** Against a reported ratio. 1 is a report of no effect. */
    public static Verdict of(Speedup ours, double reported) {
        return of(ours, reported, reported);
    }

    /** Against the weakest and the strongest of several reported ratios, which point the same way. */
    public static Verdict of(Speedup ours, double weakest, double strongest) {
        Verdict alone = of(ours);
        if (alone == TOO_FEW_ROUNDS || alone == TOO_NOISY) {
            return alone;
        } else if (strongest == 1) {
            return ours.isClear() ? ONLY_HERE : AGREES;
        } else if (!ours.isClear()) {
            return NOT_SEEN;
        } else if ((ours.ratio() > 1) != (strongest > 1)) {
            return OPPOSITE;
        }
        return ofSize(effectOf(ours.ratio()), effectOf(weakest), effectOf(strongest));
    }

    /** By what share the faster side is ahead, whichever that is. */
    private static double effectOf(double ratio) {
        return Math.max(ratio, 1 / ratio) - 1;
    }

    /** Against the least and the most that was reported of some amount. */
    public static Verdict ofSize(double ours, double least, double most) {
        if (ours > most * LEEWAY) {
            return LARGER;
        }
        return ours < least / LEEWAY ? SMALLER : AGREES;
    }

    public String words() {
        return words;
    }
}
