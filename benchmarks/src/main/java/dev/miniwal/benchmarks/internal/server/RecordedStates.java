package dev.miniwal.benchmarks.internal.server;

import dev.miniwal.benchmarks.internal.trial.Length;
import dev.miniwal.benchmarks.internal.trial.ScratchDirectory;
import dev.miniwal.benchmarks.internal.trial.Stopwatch;
import dev.miniwal.recorder.spi.Check;
import dev.miniwal.recorder.spi.Plan;
import dev.miniwal.recorder.spi.Search;
import dev.miniwal.recorder.spi.ShellCheck;
import dev.miniwal.simdisk.model.Profile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a search of the PostgreSQL example's recording spends on each state: choosing it, laying it out over what the last
 * recovery left, and starting a shell. The recovery itself is run, and its time is taken off.
 */
public record RecordedStates(Miniwal miniwal) implements ServerTrial {
    public static final String OWN_MILLIS = "own";
    public static final String COPY_MILLIS = "copy";

    private static final int STATES_A_SECOND = 20;

    /** The first states are not counted, since the very first is written whole. */
    private static final int UNCOUNTED = 2;

    @Override
    public Map<String, Double> run(Length length) throws IOException, InterruptedException {
        try (ScratchDirectory scratch = ScratchDirectory.create()) {
            Files.setPosixFilePermissions(scratch.path(), PosixFilePermissions.fromString("rwx--x--x"));
            Path data = scratch.path().resolve("data");
            Path recording = scratch.path().resolve("recording");
            Programs.run(Programs.command(environment(), script("prepare.sh"), data));
            Programs.run(Programs.command(
                    environment(),
                    miniwal.launcher(),
                    "record",
                    "-D",
                    data,
                    "--out",
                    recording,
                    "--",
                    script("workload.sh"),
                    data));

            Stopwatch copying = Stopwatch.start();
            Programs.run(
                    Programs.command(List.of("cp", "-a"), data, scratch.path().resolve("copy")));
            Programs.run(Programs.command(List.of("rm", "-r"), scratch.path().resolve("copy")));
            double copyMillis = copying.millis();
            return Map.of(
                    COPY_MILLIS,
                    copyMillis,
                    OWN_MILLIS,
                    ownMillis(recording, UNCOUNTED + STATES_A_SECOND * length.seconds()));
        }
    }

    private double ownMillis(Path recording, int states) throws IOException, InterruptedException {
        Check shell = new ShellCheck("true", Duration.ofMinutes(1));
        List<Double> gaps = new ArrayList<>();
        Stopwatch[] sinceRecovery = {Stopwatch.start()};
        Check recover = (state, output) -> {
            Optional<Check.Complaint> complaint = shell.judge(state, output);
            gaps.add(sinceRecovery[0].millis());
            Programs.run(Programs.command(
                    environment(), "MINIWAL_STATE=" + state, "MINIWAL_OUTPUT=" + output, script("check.sh")));
            sinceRecovery[0] = Stopwatch.start();
            return complaint;
        };
        new Search(
                        recording,
                        new Plan(Profile.STRICT, List.of(), 1, states, Duration.ofDays(1), 1),
                        recover,
                        line -> {})
                .run();
        return gaps.stream().skip(UNCOUNTED).mapToDouble(gap -> gap).average().orElseThrow();
    }

    private List<String> environment() {
        return List.of("env", "MINIWAL_PG18_BIN=" + miniwal.clients().bin());
    }

    private Path script(String name) {
        return miniwal.launcher().resolveSibling("examples/record-postgresql").resolve(name);
    }
}
