package dev.miniwal.testkit.junit.internal;

import dev.miniwal.testkit.spi.cut.Cutter;
import dev.miniwal.testkit.spi.cut.Examiner;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;

/** The cuts that a crash test has still to make. Its first run tells how many points there are; later runs may have more. */
public final class Plan {
    private final List<String> first;
    private final Deque<Integer> left = new ArrayDeque<>();
    private final int most;
    private int points;
    private boolean differed;
    private boolean threaded;

    /** At most so many cuts, which a seed picks if the body has more points. */
    public Plan(List<String> first, int most, long seed) {
        this.first = first;
        this.most = most;
        this.points = first.size();
        List<Integer> places =
                new ArrayList<>(IntStream.rangeClosed(1, points).boxed().toList());
        Collections.shuffle(places, new Random(seed));
        places.stream().limit(most).sorted().forEach(left::add);
    }

    public Optional<Integer> next() {
        return Optional.ofNullable(left.poll());
    }

    /** Takes note of another run. A body that grows with each would never be done, so the plan at most doubles. */
    public void ran(Cutter run) {
        List<String> again = run.points();
        threaded |= run.hadThreads();
        differed |= !kindsOf(again).equals(kindsOf(first));
        while (points < Math.min(again.size(), 2 * first.size())) {
            if (++points <= most) {
                left.add(points);
            }
        }
    }

    /** With what the first run did there. */
    public String nameOf(int cut) {
        return "cut " + cut + " of " + points + (cut <= first.size() ? ": " + first.get(cut - 1) : "");
    }

    /** What a pass covered. */
    public String coverage(Examiner examiner) {
        List<String> gaps = new ArrayList<>();
        if (examiner.cuts() <= points) {
            gaps.add("the body has " + (points + 1) + " places to cut");
        }
        if (examiner.sampledCuts() > 0) {
            gaps.add(examiner.sampledCuts() + " of the cuts can leave more states");
        }
        if (threaded) {
            gaps.add("its threads can run in other orders");
        } else if (differed) {
            gaps.add("the body's runs differ");
        }
        return count(examiner.cuts(), "cut") + ", " + count(examiner.states(), "state") + ". "
                + (gaps.isEmpty()
                        ? "That was all of them."
                        : "That was a sample: " + String.join(", and ", gaps) + ".");
    }

    private static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    private static List<String> kindsOf(List<String> points) {
        return points.stream().map(words -> words.split(" ", 2)[0]).toList();
    }
}
