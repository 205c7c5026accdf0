package dev.miniwal.testkit.junit.internal;

import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.testkit.spi.explain.Explanation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * The operations of a body's first run, counted from 1. A later run must repeat them, or a cut at each would not have
 * covered the body, and a failure could not be replayed.
 */
public final class Rehearsal {
    private final List<Operation> operations;
    private final List<Shape> shapes;

    /** Paths are numbered as they appear, so that a temporary file may have another name in each run. */
    private record Shape(Operation.Kind kind, int path, int target, long offset, long length) {}

    public Rehearsal(List<Operation> operations) {
        this.operations = operations;
        this.shapes = shapesOf(operations);
    }

    public int size() {
        return operations.size();
    }

    public Operation operation(int place) {
        return operations.get(place - 1);
    }

    /** At most so many places, in order. */
    public List<Integer> sample(int most, long seed) {
        List<Integer> places =
                new ArrayList<>(IntStream.rangeClosed(1, size()).boxed().toList());
        Collections.shuffle(places, new Random(seed));
        return places.stream().limit(most).sorted().toList();
    }

    /** Fails unless another run did the same, up to and including the operation at which it was cut. */
    public void requireRepeated(List<Operation> again, int cut) {
        List<Shape> repeated = shapesOf(again);
        for (int i = 0; i < cut; i++) {
            if (i == again.size()) {
                throw differs(i + 1, "nothing: it had ended");
            }
            if (!alike(shapes.get(i), repeated.get(i), i == cut - 1)) {
                throw differs(i + 1, tell(again.get(i)));
            }
        }
    }

    /** A write that the cut forestalled shows the length that was asked for, and not how much would have fitted. */
    private static boolean alike(Shape first, Shape again, boolean forestalled) {
        return first.equals(
                forestalled ? new Shape(again.kind, again.path, again.target, again.offset, first.length) : again);
    }

    private AssertionError differs(int place, String now) {
        return new AssertionError("The body's disk operations differ between runs, at its operation " + place + ".\n"
                + "  The first run did " + tell(operation(place)) + ".\n"
                + "  This run did " + now + ".\n"
                + "Look for a clock, an unseeded random number, a second thread, or state that outlives a run.");
    }

    private static String tell(Operation operation) {
        return operation.describe().replace(" failed: crashed", "") + ", by " + Explanation.placeOf(operation);
    }

    private static List<Shape> shapesOf(List<Operation> operations) {
        Map<String, Integer> paths = new HashMap<>();
        List<Shape> shapes = new ArrayList<>();
        for (Operation operation : operations) {
            int path = paths.computeIfAbsent(operation.path(), name -> paths.size());
            int target = paths.computeIfAbsent(String.valueOf(operation.target()), name -> paths.size());
            shapes.add(new Shape(operation.kind(), path, target, operation.offset(), operation.length()));
        }
        return shapes;
    }
}
