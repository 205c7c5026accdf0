package dev.miniwal.lab.internal.fate;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one recovery makes of the commits before it. The headline and every tab show this and nothing else.
 *
 * @param refusal why the database cannot start, in which case no commit counts as kept or lost
 * @param faults what else is wrong with its tables, in words
 * @param lost those that were not promised to last
 * @param broken those that were acknowledged, and are lost all the same
 * @param latest the last few, newest first
 */
public record Fates(
        @Nullable String refusal,
        List<String> faults,
        long kept,
        long lost,
        long broken,
        long stranded,
        List<Fate> latest) {
    public static final Fates NONE = of(null, List.of(), List.of());

    private static final int MOST_LISTED = 40;

    /** How a commit comes out. */
    public enum End {
        KEPT,
        LOST,
        /** The database cannot start. */
        STRANDED
    }

    public record Fate(String owner, long start, Commit.Told told, End end, String why) {}

    static Fates of(@Nullable String refusal, List<String> faults, List<Fate> newestFirst) {
        long kept = newestFirst.stream().filter(fate -> fate.end == End.KEPT).count();
        long lost = newestFirst.stream().filter(fate -> fate.end == End.LOST).count();
        long broken = newestFirst.stream()
                .filter(fate -> fate.end == End.LOST && fate.told == Commit.Told.ACKNOWLEDGED)
                .count();
        return new Fates(
                refusal,
                faults,
                kept,
                lost - broken,
                broken,
                newestFirst.size() - kept - lost,
                newestFirst.stream().limit(MOST_LISTED).toList());
    }
}
