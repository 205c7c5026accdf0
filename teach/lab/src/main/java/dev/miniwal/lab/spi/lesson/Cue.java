package dev.miniwal.lab.spi.lesson;

import dev.miniwal.testkit.spi.scenario.Entry;
import dev.miniwal.testkit.spi.scenario.ScenarioFile;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a lesson asks of the lab at one place. It says so in comments, each on a line of its own among the prose.
 *
 * <p>{@code <!-- hide: fates -->} and {@code <!-- hide: after-cut -->} last until the next prediction has been made.
 * {@code <!-- tab: Latency -->} lasts until a later passage has a heading, or another such cue.
 *
 * @param tab the tab to bring forward, or empty for the reader's own
 */
public record Cue(List<String> hidden, String tab) {
    private static final Pattern COMMENT = Pattern.compile("(?m)^<!--.*-->$\\n*");
    private static final Pattern CUE = Pattern.compile("<!-- (hide|tab): (.+) -->");

    /** One for each place: before the first step, and after every step. The prose up to the next step shows there. */
    public static List<Cue> allOf(ScenarioFile scenario) {
        List<Cue> cues = new ArrayList<>();
        Cue cue = new Cue(List.of(), "");
        for (String prose : Stream.concat(
                        scenario.entries().stream().map(Entry::prose), Stream.of(scenario.closingProse()))
                .toList()) {
            // What follows a question is for the steps that answer it.
            int question = prose.contains("**Predict") ? prose.indexOf("**Predict") : prose.length();
            cue = cue.after(prose.substring(0, question));
            cues.add(cue);
            cue = question == prose.length() ? cue : new Cue(List.of(), cue.tab).after(prose.substring(question));
        }
        return cues;
    }

    private Cue after(String prose) {
        List<String> nowHidden = new ArrayList<>(hidden);
        String nowTab = prose.lines().anyMatch(line -> line.startsWith("#")) ? "" : tab;
        for (String line : prose.lines().toList()) {
            Matcher cue = CUE.matcher(line);
            if (!cue.matches()) {
                continue;
            }
            if (cue.group(1).equals("hide")) {
                nowHidden.add(cue.group(2));
            } else {
                nowTab = cue.group(2);
            }
        }
        return new Cue(List.copyOf(nowHidden), nowTab);
    }

    /** Prose as it is to be read. */
    public static String strip(String prose) {
        return COMMENT.matcher(prose).replaceAll("").strip();
    }
}
