package dev.miniwal.recorder.spi;

/**
 * How far a search has come.
 *
 * @param isComplete whether it has checked every state that the profile allows
 */
public record Coverage(long states, int cutsVisited, int cuts, boolean isComplete) {
    @Override
    public String toString() {
        String counted = states + (states == 1 ? " crash state" : " crash states");
        return isComplete
                ? "all " + counted + " that the " + cuts + " cuts can leave"
                : counted + ", at " + cutsVisited + " of " + cuts + " cuts";
    }
}
