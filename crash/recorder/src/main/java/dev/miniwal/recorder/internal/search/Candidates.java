package dev.miniwal.recorder.internal.search;

import dev.miniwal.recorder.internal.format.Event;
import dev.miniwal.recorder.internal.replay.Step;
import dev.miniwal.recorder.internal.replay.Timeline;
import dev.miniwal.simdisk.spi.CrashState;
import dev.miniwal.simdisk.spi.CrashStates;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The crash states of a recording, the most telling first and none twice.
 *
 * <p>The cuts are ranked so that any first few are spread over the whole run. Those come first at which most is at stake:
 * just after the program has printed something, just before a sync, and at the end. A cut of rank r gives its nth state
 * at about the time r n<sup>2</sup>, so that a short search is both wide and, in places, deep.
 */
public final class Candidates {
    /** A cut with no more states than this has them all tried. Others are sampled. */
    private static final int FEW = 64;

    private final Timeline timeline;
    private final long seed;
    private final Queue<Cut> queue =
            new PriorityQueue<>(Comparator.comparingDouble(Cut::due).thenComparingInt(cut -> cut.rank));
    private final Set<Sight> seen = new HashSet<>();
    private final BitSet visited = new BitSet();
    private boolean sampled;
    private @Nullable Cut current;
    private Iterator<CrashState> batch = Collections.emptyIterator();

    /** All that a check can tell a state by. */
    private record Sight(long fingerprint, long printed) {}

    private static final class Cut {
        final int number;
        final int rank;

        /** How many of its states have been asked for, repeats included. */
        int taken;

        boolean tellingDone;
        boolean isSampled;
        boolean gaveNews;

        Cut(int number, int rank) {
            this.number = number;
            this.rank = rank;
        }

        double due() {
            return (rank + 1.0) * (taken + 1.0) * (taken + 1.0);
        }
    }

    public Candidates(Timeline timeline, long seed) {
        this.timeline = timeline;
        this.seed = seed;
        int end = timeline.steps().size();
        Map<Boolean, List<Integer>> cuts =
                IntStream.range(0, end).boxed().collect(Collectors.partitioningBy(this::hasMuchAtStake));
        queue.add(new Cut(end, 0));
        Stream.concat(spread(cuts.getOrDefault(true, List.of())), spread(cuts.getOrDefault(false, List.of())))
                .forEachOrdered(cut -> queue.add(new Cut(cut, queue.size())));
    }

    private boolean hasMuchAtStake(int cut) {
        Step next = timeline.step(cut + 1L);
        return (cut > 0 && timeline.step(cut).event() instanceof Event.Output)
                || (next.event() instanceof Event.Sync && !timeline.isRemoved(next));
    }

    /** Reversing the bits of a count halves the gaps again and again. The seed turns the whole pattern round. */
    private Stream<Integer> spread(List<Integer> cuts) {
        int turn = new SplittableRandom(seed).nextInt(Math.max(1, cuts.size()));
        return IntStream.range(0, cuts.size())
                .boxed()
                .sorted(Comparator.comparingInt(place -> Integer.reverse(place) >>> 1))
                .map(place -> cuts.get((place + turn) % cuts.size()));
    }

    /** Counts a state as tried. */
    public boolean add(Candidate candidate) {
        visited.set(candidate.cut());
        return seen.add(new Sight(
                candidate.state().fingerprint(),
                timeline.outputAt(candidate.cut()).size()));
    }

    /** Null once there is no more, or no more time to look. */
    public @Nullable Candidate next(BooleanSupplier hasTime) {
        while (hasTime.getAsBoolean()) {
            if (current != null && batch.hasNext()) {
                Candidate candidate = new Candidate(current.number, batch.next());
                if (add(candidate)) {
                    current.gaveNews = true;
                    return candidate;
                }
            } else if (queue.isEmpty()) {
                return null;
            } else {
                current = queue.remove();
                batch = visit(current);
            }
        }
        return null;
    }

    /** A cut's disk is too large to keep between visits. Each visit takes twice as many states, to pay for making it again. */
    private Iterator<CrashState> visit(Cut cut) {
        if (cut.isSampled && !cut.gaveNews && cut.taken > 2 * FEW) {
            return Collections.emptyIterator();
        }
        CrashStates states = timeline.diskAt(cut.number).crashStates();
        int from = cut.taken;
        cut.taken = 2 * from + 1;
        cut.gaveNews = false;
        if (!cut.tellingDone) {
            queue.add(cut);
            return telling(cut, states, from, cut.taken);
        }
        Optional<List<CrashState>> all = cut.isSampled ? Optional.empty() : states.all(FEW);
        if (all.isPresent()) {
            return all.get().iterator();
        }
        sampled = true;
        cut.isSampled = true;
        queue.add(cut);
        return new SplittableRandom(seed + 31L * cut.number + ((long) from << 32))
                .longs(from + 1L)
                .mapToObj(states::seeded)
                .iterator();
    }

    /** The state that loses nothing comes first from the disk, but here second: a kill test would have found its fault. */
    private static Iterator<CrashState> telling(Cut cut, CrashStates states, int from, int to) {
        Iterator<CrashState> all = states.telling().iterator();
        Deque<CrashState> firstTwo = new ArrayDeque<>();
        while (firstTwo.size() < 2 && all.hasNext()) {
            firstTwo.push(all.next());
        }
        Supplier<@Nullable CrashState> next = () -> {
            cut.tellingDone = firstTwo.isEmpty() && !all.hasNext();
            return firstTwo.isEmpty() && all.hasNext() ? all.next() : firstTwo.poll();
        };
        return Stream.generate(next)
                .limit(to)
                .takeWhile(Objects::nonNull)
                .skip(from)
                .iterator();
    }

    public int cutsVisited() {
        return visited.cardinality();
    }

    /** Whether every state that the profile allows has been given out. */
    public boolean isComplete() {
        return queue.isEmpty() && !batch.hasNext() && !sampled;
    }
}
