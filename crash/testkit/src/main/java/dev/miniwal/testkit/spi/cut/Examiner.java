package dev.miniwal.testkit.spi.cut;

import static java.util.Objects.requireNonNull;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.spi.CrashState;
import dev.miniwal.simdisk.spi.CrashStates;
import dev.miniwal.testkit.spi.explain.Cut;
import dev.miniwal.testkit.spi.explain.Explanation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Chooses which states of each cut are checked, and keeps count. One serves all the cuts of a test, one at a time. */
public final class Examiner {
    /** The first of the telling states, which are checked at every cut: all kept, all lost, and names against data. */
    private static final int BROAD = 5;

    /** Random states make a sample up to this size. */
    private static final int SMALLEST_SAMPLE = 16;

    /** How many telling states are looked at, for each that may be checked. */
    private static final int SEARCHED = 4;

    private final int mostStates;
    private final SplittableRandom random;
    private final Set<List<Object>> checkedEarlier = new HashSet<>();
    private int cuts;
    private int sampledCuts;
    private int states;

    /** Judges a state on a disk of its own. What it throws is no verdict, and ends the examination. */
    public interface Check {
        Optional<Throwable> failureOn(SimDisk state);
    }

    /** At most so many states are checked on each side of a cut. */
    public Examiner(int mostStates, long seed) {
        this.mostStates = mostStates;
        this.random = new SplittableRandom(seed);
    }

    /**
     * Checks the states of one cut, each once, up to the first that fails.
     *
     * @param owed a value that is equal at two cuts if the program had promised the same at both
     */
    public Optional<BadState> examine(CutPoint moment, Object owed, Check check) {
        Map<Long, Optional<Throwable>> verdicts = new HashMap<>();
        Predicate<CrashState> fails = state -> verdicts.computeIfAbsent(state.fingerprint(), key -> {
                    moment.watch.nextCheck();
                    states++;
                    checkedEarlier.add(List.of(key, owed));
                    return check.failureOn(state.disk());
                })
                .isPresent();
        boolean sampled = false;
        for (CutPoint.Side side : moment.sides) {
            List<CrashState> telling =
                    side.states().telling().limit((long) SEARCHED * mostStates).toList();
            Optional<List<CrashState>> all = telling.size() > mostStates
                    ? Optional.empty()
                    : side.states().all(mostStates);
            sampled |= all.isEmpty();
            List<CrashState> chosen = all.map(rest ->
                            Stream.concat(telling.stream(), rest.stream()).toList())
                    .orElseGet(() -> sample(side.states(), telling, owed));
            Optional<CrashState> failed = chosen.stream().filter(fails).findFirst();
            if (failed.isPresent()) {
                CrashState least = failed.get().fewestLosses(fails);
                Throwable failure =
                        requireNonNull(verdicts.get(least.fingerprint())).orElseThrow();
                List<String> cause = Explanation.of(new Cut(side.trace(), least.losses()), moment.story::placeOf);
                return Optional.of(new BadState(side.words(), least, failure, cause));
            }
        }
        cuts++;
        sampledCuts += sampled ? 1 : 0;
        return Optional.empty();
    }

    /**
     * A state that passed at an earlier cut may fail at this one, since a check can also read the program's memory. So
     * such states are skipped only here, where they would take the place of new ones.
     */
    private List<CrashState> sample(CrashStates cut, List<CrashState> telling, Object owed) {
        List<CrashState> chosen = new ArrayList<>();
        for (CrashState state : telling) {
            if (chosen.size() < BROAD || !checkedEarlier.contains(List.of(state.fingerprint(), owed))) {
                chosen.add(state);
            }
        }
        do {
            chosen.add(cut.seeded(random.nextLong()));
        } while (chosen.size() < SMALLEST_SAMPLE);
        return chosen.subList(0, Math.min(chosen.size(), mostStates));
    }

    /** How many cuts have passed. */
    public int cuts() {
        return cuts;
    }

    /** How many of those had more states than were checked. */
    public int sampledCuts() {
        return sampledCuts;
    }

    /** How many checks there have been. */
    public int states() {
        return states;
    }
}
