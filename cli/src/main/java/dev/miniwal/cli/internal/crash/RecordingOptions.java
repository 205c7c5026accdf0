package dev.miniwal.cli.internal.crash;

import dev.miniwal.recorder.spi.Plan;
import dev.miniwal.simdisk.model.Profile;
import dev.miniwal.simdisk.model.When;
import dev.miniwal.testkit.spi.step.Moment;
import dev.miniwal.testkit.spi.step.SyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The options of {@code crashtest} that are for a recording. */
final class RecordingOptions {
    private static final int DEFAULT_TIMEOUT = 60;

    @Option(
            names = "--recording",
            paramLabel = "FILE",
            required = true,
            description = "Cut the power in what \"miniwal record\" made.")
    Path file = Path.of("");

    @Option(
            names = "--check",
            paramLabel = "COMMAND",
            required = true,
            description =
                    "A shell command that fails on a bad state. MINIWAL_STATE names the state's directory, and MINIWAL_OUTPUT a file with what had been printed by the cut.")
    String check = "";

    @Option(
            names = "--without",
            paramLabel = "MOMENT",
            description = "Leave out syncs, such as 'every sync of pg_wal' or 'the 2nd sync'. May be repeated.")
    List<String> without = new ArrayList<>();

    @Option(
            names = "--profile",
            paramLabel = "NAME",
            description = "What a power cut may leave: strict, the default, ext4 or cow.")
    String profile = "strict";

    @Option(
            names = "--timeout",
            paramLabel = "N",
            description = "The seconds after which a check has failed: " + DEFAULT_TIMEOUT + ".")
    int timeout = DEFAULT_TIMEOUT;

    @Option(
            names = "--jobs",
            paramLabel = "N",
            description = "How many checks run at once. The default is one for each core.")
    int jobs = Runtime.getRuntime().availableProcessors();

    /** Throws an {@link IllegalArgumentException} that names the option at fault. */
    Plan plan(long seed, long states, Duration time) {
        if (timeout < 1 || jobs < 1) {
            throw new IllegalArgumentException("--timeout and --jobs must be at least 1");
        } else if (states < 2) {
            throw new IllegalArgumentException(
                    "--states must be at least 2, since a recording's first state loses nothing");
        } else if (check.isBlank()) {
            throw new IllegalArgumentException("--check is empty, and so could never fail");
        }
        Profile rules = Stream.of(Profile.values())
                .filter(each -> each.name().equalsIgnoreCase(profile))
                .findAny()
                .orElseThrow(() ->
                        new IllegalArgumentException("--profile is strict, ext4 or cow, not \"" + profile + "\""));
        return new Plan(rules, without.stream().map(RecordingOptions::syncs).toList(), seed, states, time, jobs);
    }

    private static When syncs(String text) {
        Moment moment;
        try {
            moment = Moment.parse(text);
        } catch (SyntaxException e) {
            throw new IllegalArgumentException(
                    "--without '" + text + "': " + e.getMessage() + ". An example is 'every sync of pg_wal'", e);
        }
        if (moment.call() != Moment.Call.SYNC) {
            throw new IllegalArgumentException("--without can leave out only syncs, not " + moment);
        }
        return moment.when();
    }
}
