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
import dev.miniwal.cli.internal.experiment.rig.Testbed;
import dev.miniwal.cli.internal.experiment.rig.Traffic;
import dev.miniwal.engine.Engine;
import dev.miniwal.wal.Counter;
import java.util.List;
import java.util.stream.Stream;

/** {@code wal_init_zero}: one long stall for each segment, against a little more work in every commit. */
final class InitZero extends Experiment {
    private static final int MANY_CLIENTS = 64;
    private static final int LARGE_SEGMENT_FACTOR = 4;

    /** Room for the longest load and for segments made ahead, such that no checkpoint falls due. */
    private static final int MAX_WAL_SEGMENTS = 32;

    private final Workload alone = new Workload(1, segmentMegabytes, 2);
    private final Workload aloneLarge = new Workload(1, segmentMegabytes * LARGE_SEGMENT_FACTOR, 1);
    private final Workload crowd = new Workload(MANY_CLIENTS, segmentMegabytes, 8);
    private final Workload crowdLarge = new Workload(MANY_CLIENTS, segmentMegabytes * LARGE_SEGMENT_FACTOR, 2);

    InitZero(Testbed testbed, int segmentMegabytes) {
        super(testbed, segmentMegabytes);
    }

    @Override
    String question() {
        return "Is it worth filling new segments with zeros, and who should do it?";
    }

    @Override
    String answer() {
        return Figures.sentence(
                "Against sparse files, zeros are %s for 1 client and %s for %s; made in the background, they take the slowest commit from %s ms to %s.",
                Speedup.of(alone.inline, alone.sparse, Metric.RATE).inWords(),
                Speedup.of(crowd.inline, crowd.sparse, Metric.RATE).inWords(),
                MANY_CLIENTS,
                aloneLarge.inline.median(Metric.SLOWEST_COMMIT),
                aloneLarge.background.median(Metric.SLOWEST_COMMIT));
    }

    @Override
    String method() {
        return "Clients commit messages of 8 kB in a new directory, so every segment has to be made: zero-filled by the"
                + " committer that needs it, left sparse (wal_init_zero=off), or zero-filled in the background"
                + " (wal_preallocate=auto).";
    }

    @Override
    long bytesNeeded() {
        return (MAX_WAL_SEGMENTS + 2 * LARGE_SEGMENT_FACTOR) * segmentBytes;
    }

    @Override
    List<Study> studies() {
        return Stream.of(alone, aloneLarge, crowd, crowdLarge)
                .map(Workload::study)
                .toList();
    }

    @Override
    List<Finding> findings() {
        return List.of(
                alone.zerosAgainstSparse(1589, 858),
                crowd.zerosAgainstSparse(9390, 12_080),
                aloneLarge.stall(),
                aloneLarge.backgroundAgainstInline(),
                crowd.backgroundAgainstInline());
    }

    /** So many clients writing so many segments of one size, in each of the three ways. */
    private final class Workload {
        private final int clients;
        private final int megabytes;
        private final int segments;
        private final Variant inline = new Variant("zero-filled", () -> measure(Fill.ZEROS, "off"));
        private final Variant sparse = new Variant("sparse", () -> measure(Fill.SPARSE, "off"));
        private final Variant background = new Variant("in the background", () -> measure(Fill.ZEROS, "auto"));

        Workload(int clients, int megabytes, int segments) {
            this.clients = clients;
            this.megabytes = megabytes;
            this.segments = segments;
        }

        Study study() {
            return Study.of(who() + ", " + segments + " × " + megabytes + " MB of log", inline, sparse, background);
        }

        private String who() {
            return clients == 1 ? "1 client" : clients + " clients";
        }

        private Sample measure(Fill fill, String preallocate) {
            return trial(
                    builder -> fill.apply(builder)
                            .segmentMegabytes(megabytes)
                            .set("wal_preallocate", preallocate)
                            .set("max_wal_size", MAX_WAL_SEGMENTS * segmentMegabytes + "MB"),
                    this::commit);
        }

        private Sample commit(Engine engine) {
            long bytes = (long) megabytes << 20;
            // Starting a little way in, the load needs exactly as many new segments as it fills.
            Load.smallCommits(engine, clients, bytes / 8);
            Traffic traffic = new Traffic(engine);
            Timeline load = Load.smallCommits(engine, clients, segments * bytes);
            return traffic.addTo(new Sample()
                    .with(Metric.RATE, load.commitsPerSecond())
                    .with(Metric.MEDIAN_COMMIT, load.latency(0.5))
                    .with(Metric.P99_COMMIT, load.latency(0.99))
                    .with(Metric.SLOWEST_COMMIT, load.latency(1))
                    .with(Metric.STALLED, Figures.millis(engine.count(Counter.SEGMENT_WAIT_NANOS)))
                    .with(load));
        }

        Finding zerosAgainstSparse(int reportedOn, int reportedOff) {
            Speedup speedup = Speedup.of(inline, sparse, Metric.RATE);
            double reported = (double) reportedOn / reportedOff;
            return new Finding(
                    "Zero-filled against sparse, " + who(),
                    String.format(
                            "%,d commits a second against %,d: %.2f times as fast.", reportedOn, reportedOff, reported),
                    Figures.sentence(
                            "%s against %s: %s.", inline.median(Metric.RATE), sparse.median(Metric.RATE), speedup),
                    Verdict.of(speedup, reported),
                    Figures.sentence(
                            "Zeros pay if the commits gain more than the fill costs. Here a segment took %s ms to make"
                                    + " and %s ms to commit into with zeros, and %s ms and %s ms without.",
                            makingMillis(inline),
                            committingMillis(inline),
                            makingMillis(sparse),
                            committingMillis(sparse)));
        }

        private double makingMillis(Variant variant) {
            return variant.median(Metric.STALLED) / segments;
        }

        private double committingMillis(Variant variant) {
            return Load.messagesIn((long) megabytes << 20) * 1000.0 / variant.median(Metric.RATE)
                    - makingMillis(variant);
        }

        Finding stall() {
            double seconds = makingMillis(inline) / 1000;
            double reportedSeconds = 13.0 * megabytes / 64;
            return new Finding(
                    "The stall of one fill",
                    "A 64 MB fill stalls all commits for 13 s at 5 MiB/s.",
                    Figures.sentence("A fill of %s MB stalled them for %s s.", megabytes, seconds),
                    // The report is of a disk of one speed, and a disk of another neither bears it out nor refutes it.
                    Verdict.ofSize(seconds, reportedSeconds, reportedSeconds) == Verdict.AGREES
                            ? Verdict.AGREES
                            : Verdict.CANNOT_SHOW,
                    Figures.sentence(
                            "The stall is the segment's size over the disk's speed, and this disk took zeros at %s MiB/s.",
                            megabytes / seconds));
        }

        Finding backgroundAgainstInline() {
            Speedup speedup = Speedup.of(background, inline, Metric.RATE);
            return new Finding(
                    "Zeros in the background against inline, " + who(),
                    Finding.NOT_REPORTED,
                    Figures.sentence(
                            "%s commits a second against %s: %s. The slowest took %s ms against %s.",
                            background.median(Metric.RATE),
                            inline.median(Metric.RATE),
                            speedup,
                            background.median(Metric.SLOWEST_COMMIT),
                            inline.median(Metric.SLOWEST_COMMIT)),
                    Verdict.of(speedup),
                    Figures.sentence(
                            "Committers stalled for segments for %s ms against %s. The zeros still share the disk with"
                                    + " them, and some go into segments that this short load never reaches.",
                            background.median(Metric.STALLED), inline.median(Metric.STALLED)));
        }
    }
}
