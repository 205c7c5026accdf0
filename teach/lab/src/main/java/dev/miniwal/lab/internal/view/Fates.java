package dev.miniwal.lab.internal.view;

import java.util.List;

/**
 * What a crash does to some commits. This goes by the log alone: only reading the tables shows that they are sound.
 *
 * @param lost those that were not promised to last
 * @param broken those that were acknowledged, and are lost all the same
 * @param latest the last few, newest first
 */
public record Fates(long kept, long lost, long broken, List<Fate> latest) {
    private static final int MOST_LISTED = 40;

    /** What a commit's client has heard. */
    public enum Told {
        NOTHING,
        RETURNED_EARLY,
        ACKNOWLEDGED
    }

    public record Fate(String owner, long start, Told told, boolean survives, String why) {}

    /** Judges by a recovery that starts at {@code redoLsn}. */
    static Fates of(List<Commit> commits, Progress progress, long redoLsn, DiskView.Reach reach) {
        List<Fate> fates = commits.stream()
                .sorted((one, other) -> Long.compare(other.startLsn, one.startLsn))
                .map(commit -> {
                    boolean survives = reach.covers(commit.endLsn);
                    Tail.Place place = progress.placeOf(commit.endLsn);
                    String why = survives ? whyKept(commit.endLsn <= redoLsn, place) : whyLost(place);
                    return new Fate(commit.owner, commit.startLsn, commit.told, survives, why);
                })
                .toList();
        long kept = fates.stream().filter(Fate::survives).count();
        long broken = fates.stream()
                .filter(fate -> !fate.survives && fate.told == Told.ACKNOWLEDGED)
                .count();
        return new Fates(
                kept, fates.size() - kept - broken, broken, fates.subList(0, Math.min(fates.size(), MOST_LISTED)));
    }

    private static String whyKept(boolean beforeRedo, Tail.Place place) {
        if (beforeRedo) {
            return "It lies before the redo point, so it is left to the table files.";
        }
        return place == Tail.Place.FLUSHED
                ? "Its COMMIT was flushed, and replay reaches it."
                : "Its COMMIT was not known to be flushed, but is in the file, and replay reaches it.";
    }

    private static String whyLost(Tail.Place place) {
        return switch (place) {
            case IN_MEMORY -> "Its COMMIT had not left the log's buffers.";
            case WRITTEN -> "Its COMMIT was written but not synced, and replay ends before it.";
            case FLUSHED -> "The engine took its COMMIT for flushed, but replay ends before it.";
        };
    }
}
