package dev.miniwal.lab.internal.fate;

import dev.miniwal.wal.Lsn;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Says why a trial keeps or loses a commit, and nothing that the trial does not show.
 *
 * @param isCut whether the trial cut the power itself. If not, the disk may have been through anything.
 */
record Wording(TrialRecovery trial, Progress progress, boolean isCut, String endReason) {
    String kept(Commit commit) {
        return commit.endLsn <= trial.fromLsn
                ? "It lies before the redo point, and the tables' files have it."
                : "Replay reaches its COMMIT, and the tables have it.";
    }

    String undone(Commit commit, Rows change) {
        return (commit.endLsn <= trial.fromLsn
                        ? "It lies before the redo point, so it is not replayed"
                        : "Replay reaches its COMMIT")
                + ", and the table " + String.join(" or ", change.tables()) + " lacks its change.";
    }

    String notReached(Commit commit, boolean overwritten) {
        if (overwritten) {
            return "An earlier recovery ended the log before its COMMIT.";
        }
        String end = "ends before it, at " + new Lsn(trial.endLsn)
                + (trial.fromLsn == trial.endLsn
                        ? ", where the control file says that the database stopped."
                        : endReason.isEmpty() ? "." : ": " + endReason + ".");
        return switch (progress.placeOf(commit.endLsn)) {
            case IN_MEMORY -> "Its COMMIT had not left the log's buffers.";
            case WRITTEN -> (isCut ? "Its COMMIT is written and not synced, and the log " : "The log ") + end;
            case FLUSHED -> "Its COMMIT was taken for flushed, but the log " + end;
        };
    }

    /** Rows that are there and should not be, or the reverse, with no commit to account for them. */
    static List<String> strays(Rows rows) {
        Set<String> lines = new TreeSet<>();
        rows.counts()
                .forEach((key, count) -> lines.add("The table " + key.table()
                        + (count > 0 ? " holds what no surviving commit wrote." : " lacks rows that it had.")));
        return List.copyOf(lines);
    }
}
