package dev.miniwal.cli.internal.experiment;

import dev.miniwal.cli.internal.experiment.result.Figures;
import dev.miniwal.cli.internal.experiment.result.Finding;
import dev.miniwal.cli.internal.experiment.result.Metric;
import dev.miniwal.cli.internal.experiment.result.Sample;
import dev.miniwal.cli.internal.experiment.result.Speedup;
import dev.miniwal.cli.internal.experiment.result.Study;
import dev.miniwal.cli.internal.experiment.result.Variant;
import dev.miniwal.cli.internal.experiment.result.Verdict;
import dev.miniwal.cli.internal.experiment.rig.Load;
import dev.miniwal.cli.internal.experiment.rig.Stopwatch;
import dev.miniwal.cli.internal.experiment.rig.Testbed;
import dev.miniwal.engine.Engine;
import dev.miniwal.wal.Counter;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.WalListener;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code wal_recycle_batch}: one sync for all of a checkpoint's renames, against three for each. */
final class RecycleBatch extends Experiment {
    private static final int SEGMENTS = 44;
    private static final double REPORTED_ONE_BY_ONE_MILLIS = 138.6;
    private static final double REPORTED_BATCHED_MILLIS = 27.3;
    private static final double REPORTED_SPEEDUP = REPORTED_ONE_BY_ONE_MILLIS / REPORTED_BATCHED_MILLIS;

    private final Variant oneByOne = new Variant("one by one", () -> measure("off"));
    private final Variant batched = new Variant("batched", () -> measure("on"));

    /** A rename costs the same at any size, so the segments are always the smallest. */
    RecycleBatch(Testbed testbed) {
        super(testbed, 1);
    }

    @Override
    String question() {
        return "How much sooner does a checkpoint recycle its segments if it syncs pg_wal only once?";
    }

    @Override
    String answer() {
        return Figures.sentence(
                "With one sync it is %s: %s ms against %s for %s segments.",
                Speedup.of(batched, oneByOne, Metric.RECYCLING).inWords(),
                batched.median(Metric.RECYCLING),
                oneByOne.median(Metric.RECYCLING),
                SEGMENTS);
    }

    @Override
    String method() {
        return SEGMENTS
                + " segments of 1 MB are finished, and a checkpoint renames them all, with wal_recycle_batch off"
                + " and on. Recycling is the time from the update of the control file to the checkpoint's end.";
    }

    @Override
    long bytesNeeded() {
        return (SEGMENTS + 2) * segmentBytes;
    }

    @Override
    List<Study> studies() {
        return List.of(Study.of("Recycling " + SEGMENTS + " segments", oneByOne, batched));
    }

    private Sample measure(String batch) {
        Recycling recycling = new Recycling();
        return trial(
                builder -> builder.set("wal_recycle_batch", batch)
                        .set("min_wal_size", 2 * SEGMENTS + "MB")
                        .listener(recycling),
                recycling::measure);
    }

    @Override
    List<Finding> findings() {
        Speedup speedup = Speedup.of(batched, oneByOne, Metric.RECYCLING);
        double slow = oneByOne.median(Metric.RECYCLING);
        double quick = batched.median(Metric.RECYCLING);
        return List.of(new Finding(
                "Batched against one by one",
                Figures.sentence("27.3 ms against 138.6 for 44 segments: %s times as fast.", REPORTED_SPEEDUP),
                Figures.sentence("%s ms against %s: %s.", quick, slow, speedup),
                Verdict.of(speedup, REPORTED_SPEEDUP),
                Figures.sentence(
                        "The gain is the cost of a segment's three syncs over that of its rename. Here the syncs took"
                                + " %s ms a segment and the rest %s ms; in the report, %s ms and %s ms.",
                        (slow - quick) / SEGMENTS,
                        quick / SEGMENTS,
                        (REPORTED_ONE_BY_ONE_MILLIS - REPORTED_BATCHED_MILLIS) / SEGMENTS,
                        REPORTED_BATCHED_MILLIS / SEGMENTS)));
    }

    /** Hears when the checkpoint counts, which is where its recycling begins. */
    private static final class Recycling implements WalListener {
        private volatile @Nullable Stopwatch checkpoint;
        private volatile double beginMillis;

        @Override
        public void checkpointed(Lsn redo) {
            Stopwatch watch = checkpoint;
            if (watch != null) {
                beginMillis = watch.millis();
            }
        }

        Sample measure(Engine engine) {
            for (int i = 0; i < SEGMENTS; i++) {
                engine.segments().switchNow();
                Load.smallCommits(engine, 1, 16 << 10);
            }
            long syncsBefore = engine.count(Counter.DIRECTORY_SYNCS);
            Stopwatch watch = new Stopwatch(engine);
            checkpoint = watch;
            engine.checkpoint();
            double endMillis = watch.millis();
            requireRecycled(engine, SEGMENTS);
            return new Sample()
                    .with(Metric.RECYCLING, endMillis - beginMillis)
                    .with(Metric.CHECKPOINT, endMillis)
                    .with(Metric.DIRECTORY_SYNCS, (double) (engine.count(Counter.DIRECTORY_SYNCS) - syncsBefore));
        }
    }
}
