package dev.miniwal.simdisk.internal.store;

import dev.miniwal.simdisk.model.Operation;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Answers the questions that a power cut asks about each unsynced change. The rules carry a list of possible states
 * from question to question, so the same code can pick one state or find them all.
 */
public interface Fate {
    /** Turns to the next file, or to the directories. */
    default void nextSubject(int changes) {}

    /** The states that follow from keeping, or from losing, one change. */
    <S> List<S> decide(Piece piece, List<S> states, UnaryOperator<S> keep, UnaryOperator<S> lose);

    /** How many of the sectors that remain of a write share the next decision. */
    long nextRun(Piece rest);

    /** How many may survive, of changes that survive in order. */
    List<Integer> prefixes(List<Operation> changes);

    /** Stops a search that has outgrown its limit. */
    default void checkCount(long states) {}

    record Always(boolean keeps) implements Fate {
        @Override
        public <S> List<S> decide(Piece piece, List<S> states, UnaryOperator<S> keep, UnaryOperator<S> lose) {
            return states.stream().map(keeps ? keep : lose).toList();
        }

        @Override
        public long nextRun(Piece rest) {
            return rest.sectors();
        }

        @Override
        public List<Integer> prefixes(List<Operation> changes) {
            return List.of(keeps ? changes.size() : 0);
        }
    }

    /** Keeps and loses by turns. */
    final class Half implements Fate {
        private boolean keeps;

        @Override
        public void nextSubject(int changes) {
            keeps = false;
        }

        @Override
        public <S> List<S> decide(Piece piece, List<S> states, UnaryOperator<S> keep, UnaryOperator<S> lose) {
            keeps = !keeps;
            return new Always(keeps).decide(piece, states, keep, lose);
        }

        @Override
        public long nextRun(Piece rest) {
            return 1;
        }

        @Override
        public List<Integer> prefixes(List<Operation> changes) {
            return List.of(changes.size() / 2);
        }
    }

    /**
     * Fair coins would hardly ever keep a whole file, lose it, or lose all its later changes. So each subject draws its
     * own odds first, and perhaps a point after which nothing survives.
     */
    final class Seeded implements Fate {
        private static final double[] ODDS = {0, 0.2, 0.5, 0.5, 0.8, 0.95, 1};

        private final SplittableRandom random;
        private double odds;
        private long decisionsLeft;

        public Seeded(SplittableRandom random) {
            this.random = random;
        }

        @Override
        public void nextSubject(int changes) {
            odds = ODDS[random.nextInt(ODDS.length)];
            decisionsLeft = random.nextInt(3) == 0 ? 1 + random.nextLong(2L * changes + 1) : Long.MAX_VALUE;
        }

        @Override
        public <S> List<S> decide(Piece piece, List<S> states, UnaryOperator<S> keep, UnaryOperator<S> lose) {
            return new Always(decisionsLeft-- > 0 && random.nextDouble() < odds).decide(piece, states, keep, lose);
        }

        /** Runs of every order of magnitude are as likely, so a huge write is settled in a few steps. */
        @Override
        public long nextRun(Piece rest) {
            return Math.min(rest.sectors(), (long) Math.pow(2.0 * rest.sectors(), random.nextDouble()));
        }

        @Override
        public List<Integer> prefixes(List<Operation> changes) {
            return List.of(odds == 0 ? 0 : odds == 1 ? changes.size() : random.nextInt(changes.size() + 1));
        }
    }

    /** Loses the given pieces, and what the profile does not let survive without them. */
    final class Chosen implements Fate {
        private final Map<Long, List<Piece>> lost;

        public Chosen(List<Piece> pieces) {
            lost = pieces.stream()
                    .collect(Collectors.groupingBy(piece -> piece.operation().number()));
        }

        @Override
        public <S> List<S> decide(Piece piece, List<S> states, UnaryOperator<S> keep, UnaryOperator<S> lose) {
            return new Always(lostOf(piece).noneMatch(other -> other.covers(piece))).decide(piece, states, keep, lose);
        }

        @Override
        public long nextRun(Piece rest) {
            return lostOf(rest)
                            .flatMapToLong(piece -> LongStream.of(piece.from(), piece.to()))
                            .filter(edge -> edge > rest.from())
                            .min()
                            .orElse(rest.to())
                    - rest.from();
        }

        @Override
        public List<Integer> prefixes(List<Operation> changes) {
            return List.of((int) changes.stream()
                    .takeWhile(change -> !lost.containsKey(change.number()))
                    .count());
        }

        private Stream<Piece> lostOf(Piece piece) {
            return lost.getOrDefault(piece.operation().number(), List.of()).stream();
        }
    }

    /** Takes both ways at every question. */
    record Every(int limit) implements Fate {
        /** States that differ only in what a later decision hides, such as data past the end, merge late. */
        static final int SLACK = 16;

        @Override
        public <S> List<S> decide(Piece piece, List<S> states, UnaryOperator<S> keep, UnaryOperator<S> lose) {
            Set<S> next = new LinkedHashSet<>();
            for (S state : states) {
                next.add(lose.apply(state));
                next.add(keep.apply(state));
            }
            checkCount(next.size() / SLACK);
            return new ArrayList<>(next);
        }

        @Override
        public long nextRun(Piece rest) {
            return 1;
        }

        @Override
        public List<Integer> prefixes(List<Operation> changes) {
            return IntStream.rangeClosed(0, changes.size()).boxed().toList();
        }

        @Override
        public void checkCount(long states) {
            if (states > limit) {
                throw new IllegalStateException("too much is unsynced to list the crash states within a limit of "
                        + limit + ": raise it, or sample them with fork(seed) and cutPower()");
            }
        }
    }
}
