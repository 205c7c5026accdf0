package dev.miniwal.recorder;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.recorder.model.RecordingException;
import dev.miniwal.recorder.spi.Check;
import dev.miniwal.recorder.spi.Plan;
import dev.miniwal.recorder.spi.Recordings;
import dev.miniwal.recorder.spi.Search;
import dev.miniwal.simdisk.model.Profile;
import dev.miniwal.simdisk.model.When;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A recording's file, and how its crash states are to be searched. Immutable. */
public final class Recording {
    private static final int DEFAULT_STATES = 200;

    private final Path file;
    private final Plan plan;

    /** Judges a crash state, by throwing if it is wrong. It runs on the thread that called {@link #verify}. */
    @FunctionalInterface
    public interface StateCheck {
        /**
         * Looks at one state.
         *
         * @param state a real directory, which the check may change
         * @param output what the program had printed by the cut, read as UTF-8
         */
        void check(Path state, String output) throws Exception;
    }

    private Recording(Path file, Plan plan) {
        this.file = file;
        this.plan = plan;
    }

    /** One made by {@link Recorder} or by {@code miniwal record}. It will be searched for 200 states of the strict profile, from seed 1. */
    public static Recording of(Path file) {
        return new Recording(
                file, new Plan(Profile.STRICT, List.of(), 1, DEFAULT_STATES, Duration.ofSeconds(Long.MAX_VALUE), 1));
    }

    /** Sets the rules for what a power cut may leave. */
    public Recording withProfile(Profile profile) {
        return with(profile, plan.without(), plan.seed(), plan.states());
    }

    /** Sets the seed, which picks the order of the cuts and the sampled states. */
    public Recording withSeed(long seed) {
        return with(plan.profile(), plan.without(), seed, plan.states());
    }

    /** Sets the most states to check, at least 2. */
    public Recording withStates(int states) {
        if (states < 2) {
            throw new IllegalArgumentException(
                    "the first state loses nothing, so a search needs at least 2, not " + states);
        }
        return with(plan.profile(), plan.without(), plan.seed(), states);
    }

    /** Plays as if some syncs had never been made, such as {@code When.sync("pg_wal").onwards()}. */
    public Recording without(When syncs) {
        return with(
                plan.profile(),
                Stream.concat(plan.without().stream(), Stream.of(syncs)).toList(),
                plan.seed(),
                plan.states());
    }

    private Recording with(Profile profile, List<When> without, long seed, long states) {
        return new Recording(file, new Plan(profile, without, seed, states, plan.time(), plan.workers()));
    }

    /** A line for each operation, such as {@code #3 sync /log}. */
    public List<String> operations() throws IOException {
        List<String> lines = new ArrayList<>();
        Recordings.list(file, (operation, process) -> lines.add(operation));
        return List.copyOf(lines);
    }

    /**
     * Checks crash states, the most telling first, and returns a sentence on how much that covered.
     *
     * @throws AssertionError if one fails, with the fewest losses that it takes and the sync that they lacked
     * @throws RecordingException if the recording is damaged, or the check fails even with nothing lost
     */
    public String verify(StateCheck check) throws IOException, InterruptedException {
        Search.Result result = new Search(file, plan, (state, output) -> judge(check, state, output), line -> {}).run();
        if (result.finding().isPresent()) {
            throw new AssertionError(
                    result.finding().get().toString(), result.finding().get().cause());
        }
        return "The check held in " + result.coverage() + ".";
    }

    private static Optional<Check.Complaint> judge(StateCheck check, Path state, Path output)
            throws IOException, InterruptedException {
        String printed = new String(Files.readAllBytes(output), UTF_8);
        try {
            check.check(state, printed);
            return Optional.empty();
        } catch (InterruptedException e) {
            throw e;
        } catch (Exception | AssertionError e) {
            return Optional.of(new Check.Complaint("threw", e.toString(), e));
        }
    }
}
