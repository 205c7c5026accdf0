package dev.miniwal.testkit.spi.cut;

import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.simdisk.spi.CrashStates;
import dev.miniwal.testkit.spi.relay.Switchboard;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A program that is held where its power was cut. It is good only until the examiner that was given it returns. */
public final class CutPoint {
    /** A cut at an operation has two sides, and the program has not run between them. */
    record Side(String words, CrashStates states, List<Operation> trace) {}

    final int place;
    final List<Side> sides;
    final Narrative story;
    final Watch watch;
    private final List<String> lines;
    private final Switchboard.Hold hold;
    private final AtomicInteger trespasses = new AtomicInteger();

    CutPoint(int place, List<Side> sides, Narrative story, List<String> threads, Watch watch, Switchboard.Hold hold) {
        this.place = place;
        this.sides = sides;
        this.story = story;
        this.lines = Stream.concat(story.lines().stream(), threads.stream()).toList();
        this.watch = watch;
        this.hold = hold;
    }

    /** Its number among the run's cut points, from 1. The end of the run comes after the last. */
    public int place() {
        return place;
    }

    /** The latest statements and effects, and how far each thread had got. */
    public List<String> story() {
        return lines;
    }

    /** Does some work while the program's JDBC connections lead to another server. */
    public <T> T divert(IntSupplier port, Supplier<T> work) {
        return hold.divert(port, work);
    }

    /** How often checks have tried to use the held program's own disk or database. */
    public int trespasses() {
        return trespasses.get();
    }

    void trespass() {
        trespasses.incrementAndGet();
    }
}
