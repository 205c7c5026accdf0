package dev.miniwal.cli.internal.experiment;

import dev.miniwal.cli.internal.experiment.result.Figures;
import dev.miniwal.cli.internal.experiment.result.Finding;
import dev.miniwal.cli.internal.experiment.result.Metric;
import dev.miniwal.cli.internal.experiment.result.Sample;
import dev.miniwal.cli.internal.experiment.result.Speedup;
import dev.miniwal.cli.internal.experiment.result.Study;
import dev.miniwal.cli.internal.experiment.result.Timeline;
import dev.miniwal.cli.internal.experiment.result.Variant;
import dev.miniwal.cli.internal.experiment.result.Verdict;
import dev.miniwal.cli.internal.experiment.rig.Load;
import dev.miniwal.cli.internal.experiment.rig.Stopwatch;
import dev.miniwal.cli.internal.experiment.rig.Testbed;
import dev.miniwal.cli.internal.experiment.rig.Traffic;
import dev.miniwal.engine.Engine;
import dev.miniwal.engine.Segments;
import dev.miniwal.wal.SegmentStatus.Origin;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** {@code wal_init_fallocate}: a reserved segment is made at once, and its first commits finish the job. */
final class FallocateExperiment extends Experiment {
    private static final double A_FEW_PERCENT = 1.03;

    private final Workload small =
            new Workload("commits of 8 kB", engine -> Load.smallCommits(engine, 1, segmentBytes));
    private final Workload large = new Workload("one large commit", engine -> Load.bulk(engine, segmentBytes));

    private boolean canReserve = true;

    FallocateExperiment(Testbed testbed, int segmentMegabytes) {
        super(testbed, segmentMegabytes);
    }

    @Override
    String question() {
        return "Which way of making a segment is quickest, once the first commits into it are counted?";
    }

    @Override
    String answer() {
        return "For " + small.quickest() + "; for " + large.quickest() + ".";
    }

    @Override
    String method() {
        return "One segment of " + segmentMegabytes + " MB is made in each of the four ways that wal_init_zero and"
                + " wal_init_fallocate allow. Then one client fills it.";
    }

    @Override
    long bytesNeeded() {
        return 3 * segmentBytes;
    }

    @Override
    List<Study> studies() {
        return List.of(small.study(), large.study());
    }

    @Override
    List<Finding> findings() {
        return List.of(small.reservedAgainstZeros(), large.reservedAgainstZeros());
    }

    /** One way to fill a segment, after each of the ways to make it. */
    private final class Workload {
        private final String name;
        private final Function<Engine, Timeline> load;
        private final Variant zeros = variant(Fill.ZEROS);
        private final Variant sparse = variant(Fill.SPARSE);
        private final Variant reserved = variant(Fill.RESERVED);
        private final Variant both = variant(Fill.RESERVED_ZEROS);

        Workload(String name, Function<Engine, Timeline> load) {
            this.name = name;
            this.load = load;
        }

        Study study() {
            return Study.of("A segment filled by " + name, zeros, sparse, reserved, both);
        }

        private Variant variant(Fill fill) {
            return new Variant(fill.label, () -> trial(fill::apply, engine -> makeAndFill(engine, fill)));
        }

        private Sample makeAndFill(Engine engine, Fill fill) {
            Segments segments = engine.segments();
            segments.switchNow();
            Traffic traffic = new Traffic(engine);
            double making = Stopwatch.time(engine, () -> segments.preallocate(segmentBytes, false));
            if (fill == Fill.RESERVED && segments.list().get(1).origin() != Origin.FALLOCATED) {
                canReserve = false;
                notes.add("fallocate does not work on this disk, so its segments were zero-filled instead.");
            }
            double filling = load.apply(engine).millis();
            return traffic.addTo(new Sample()
                    .with(Metric.TOTAL, making + filling)
                    .with(Metric.MAKING, making)
                    .with(Metric.LOAD, filling));
        }

        String quickest() {
            Variant best = (canReserve ? Stream.of(zeros, sparse, reserved, both) : Stream.of(zeros, sparse))
                    .min(Comparator.comparingDouble(variant -> variant.median(Metric.TOTAL)))
                    .orElseThrow();
            Speedup gain = Speedup.of(best, zeros, Metric.TOTAL);
            return name + ", "
                    + (best.equals(zeros) || !gain.isClear()
                            ? "nothing is clearly quicker than zeros"
                            : best.label() + " is quickest, " + gain + " as zeros");
        }

        Finding reservedAgainstZeros() {
            Speedup speedup = Speedup.of(reserved, zeros, Metric.TOTAL);
            return new Finding(
                    "fallocate against zeros, with " + name,
                    "From a few percent to 15% faster.",
                    Figures.sentence(
                            "%s ms to make and fill against %s: %s.",
                            reserved.median(Metric.TOTAL), zeros.median(Metric.TOTAL), speedup),
                    canReserve ? Verdict.of(speedup, A_FEW_PERCENT, 1.15) : Verdict.CANNOT_SHOW,
                    Figures.sentence(
                            "Making took %s ms against %s, and filling %s ms against %s. fallocate saves the zeros once,"
                                    + " and then every sync has newly written blocks to record, so few large commits"
                                    + " suit it best.",
                            reserved.median(Metric.MAKING),
                            zeros.median(Metric.MAKING),
                            reserved.median(Metric.LOAD),
                            zeros.median(Metric.LOAD)));
        }
    }
}
