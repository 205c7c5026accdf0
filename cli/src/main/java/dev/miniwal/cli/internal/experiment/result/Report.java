package dev.miniwal.cli.internal.experiment.result;

import java.util.List;

/**
 * All that one experiment found.
 *
 * @param notes what was left out, or did not work as it was meant to
 */
public record Report(
        String name,
        String question,
        String answer,
        String method,
        String disk,
        boolean modelled,
        int rounds,
        List<Study> studies,
        List<Finding> findings,
        List<String> notes) {

    /** How to read the figures. */
    public String legend() {
        return "Each figure is " + (modelled ? "modelled, and is " : "") + "the median of " + rounds
                + (rounds == 1 ? " round" : " rounds") + ", ± half their range. The variants took turns."
                + " PostgreSQL's figures are from its mailing list, on other hardware.";
    }
}
