package dev.miniwal.cli.internal.experiment;

import dev.miniwal.cli.internal.Refusal;
import dev.miniwal.cli.internal.experiment.result.Finding;
import dev.miniwal.cli.internal.experiment.result.Sample;
import dev.miniwal.cli.internal.experiment.result.Study;
import dev.miniwal.cli.internal.experiment.rig.Testbed;
import dev.miniwal.engine.Engine;
import dev.miniwal.engine.EngineBuilder;
import dev.miniwal.wal.Counter;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** One question about segments: the variants that answer it, and what to make of their samples. */
abstract class Experiment {
    final Testbed testbed;
    final int segmentMegabytes;
    final long segmentBytes;

    /** What was left out, or did not work as it was meant to. */
    final Set<String> notes = new LinkedHashSet<>();

    Experiment(Testbed testbed, int segmentMegabytes) {
        this.testbed = testbed;
        this.segmentMegabytes = segmentMegabytes;
        this.segmentBytes = (long) segmentMegabytes << 20;
    }

    abstract String question();

    /** One sentence that answers the question. Called once the studies have been measured. */
    abstract String answer();

    abstract String method();

    /** The most that one trial has on the disk. */
    abstract long bytesNeeded();

    abstract List<Study> studies();

    /** Called once the studies have been measured. */
    abstract List<Finding> findings();

    /** Runs a trial in which nothing happens unasked: no checkpoint falls due, and no segment is made ahead. */
    final Sample trial(UnaryOperator<EngineBuilder> setup, Function<Engine, Sample> work) {
        return testbed.run(
                builder -> setup.apply(builder.segmentMegabytes(segmentMegabytes)
                        .set("wal_preallocate", "off")
                        .set("checkpoint_timeout", "1d")
                        .set("max_wal_size", "1TB")),
                work);
    }

    /** A checkpoint passes over a rename that fails, and the trial would then have timed something else. */
    static void requireRecycled(Engine engine, int expected) {
        long recycled = engine.count(Counter.SEGMENTS_RECYCLED);
        if (recycled != expected) {
            throw new Refusal("a checkpoint recycled " + recycled + " segments, and not " + expected);
        }
    }
}
