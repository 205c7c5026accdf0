package dev.miniwal.cli.internal.experiment;

import dev.miniwal.cli.internal.experiment.result.Figures;
import dev.miniwal.cli.internal.experiment.result.Finding;
import dev.miniwal.cli.internal.experiment.result.Metric;
import dev.miniwal.cli.internal.experiment.result.Sample;
import dev.miniwal.cli.internal.experiment.result.Speedup;
import dev.miniwal.cli.internal.experiment.result.Spread;
import dev.miniwal.cli.internal.experiment.result.Study;
import dev.miniwal.cli.internal.experiment.result.Variant;
import dev.miniwal.cli.internal.experiment.result.Verdict;
import dev.miniwal.cli.internal.experiment.rig.Load;
import dev.miniwal.cli.internal.experiment.rig.Stopwatch;
import dev.miniwal.cli.internal.experiment.rig.Testbed;
import dev.miniwal.engine.Engine;
import dev.miniwal.engine.Segments;
import dev.miniwal.wal.Counter;
import dev.miniwal.wal.DiskException;
import dev.miniwal.wal.Lsn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** {@code pg_wal_preallocate}: what a bulk load gains from it, and what its files cost every checkpoint. */
final class Preallocate extends Experiment {
    private static final int LOAD_SEGMENTS = 16;
    private static final int MOST_FUTURE_SEGMENTS = 10_000;
    private static final int CHECKPOINTS = 3;

    private final Variant zerosInline = load("zero-filled, as needed", Fill.ZEROS, false);
    private final Variant zerosAhead = load("zero-filled, preallocated", Fill.ZEROS, true);
    private final Variant sparseInline = load("sparse, as needed", Fill.SPARSE, false);
    private final Variant sparseAhead = load("sparse, preallocated", Fill.SPARSE, true);
    private final Variant noFuture = checkpoint(0);
    private final Variant longFuture = checkpoint(MOST_FUTURE_SEGMENTS);

    Preallocate(Testbed testbed, int segmentMegabytes) {
        super(testbed, segmentMegabytes);
        if (testbed.isModelled()) {
            notes.add("The checkpoint's cost is left out: the model puts no price on reading a directory.");
        }
    }

    @Override
    String question() {
        return "What does a bulk load gain from pg_wal_preallocate, and what do future segments cost a checkpoint?";
    }

    @Override
    String answer() {
        String cost = testbed.isModelled()
                ? "this disk cannot show the cost to a checkpoint"
                : Figures.sentence(
                        "%s take a checkpoint from %s ms to %s",
                        longFuture.label(), noFuture.median(Metric.CHECKPOINT), longFuture.median(Metric.CHECKPOINT));
        return Figures.sentence(
                "After the call the load is %s, and counting the call %s; %s.",
                Speedup.of(zerosAhead, zerosInline, Metric.LOAD).inWords(),
                Speedup.of(zerosAhead, zerosInline, Metric.TOTAL).inWords(),
                cost);
    }

    @Override
    String method() {
        return "One transaction logs " + LOAD_SEGMENTS * segmentMegabytes + " MB of messages, with and without the call"
                + " before it. For the checkpoints, empty files stand in for future segments, since a checkpoint reads"
                + " only their names.";
    }

    @Override
    long bytesNeeded() {
        return (LOAD_SEGMENTS + 2) * segmentBytes;
    }

    @Override
    List<Study> studies() {
        Study load = Study.of("A bulk load", zerosInline, zerosAhead, sparseInline, sparseAhead);
        Study checkpoint = Study.of("An idle checkpoint", noFuture, checkpoint(100), checkpoint(1000), longFuture);
        return testbed.isModelled() ? List.of(load) : List.of(load, checkpoint);
    }

    private Variant load(String label, Fill fill, boolean preallocate) {
        return new Variant(label, () -> trial(fill::apply, engine -> timeLoad(engine, preallocate)));
    }

    private Sample timeLoad(Engine engine, boolean preallocate) {
        long bytes = LOAD_SEGMENTS * segmentBytes;
        Segments segments = engine.segments();
        segments.switchNow();
        double call = preallocate ? Stopwatch.time(engine, () -> segments.preallocate(bytes, false)) : 0;
        double load = Load.bulk(engine, bytes).millis();
        return new Sample()
                .with(Metric.LOAD, load)
                .with(Metric.CALL, call)
                .with(Metric.TOTAL, call + load)
                .with(Metric.STALLED, Figures.millis(engine.count(Counter.SEGMENT_WAIT_NANOS)));
    }

    private Variant checkpoint(int future) {
        return new Variant(
                String.format("%,d future segments", future),
                () -> trial(Fill.SPARSE::apply, engine -> timeCheckpoints(engine, future)));
    }

    private Sample timeCheckpoints(Engine engine, int future) {
        Segments segments = engine.segments();
        for (int i = 1; i <= future; i++) {
            Path file = segments.directory()
                    .resolve(segments.nameOf(new Lsn(engine.insertLsn().value() + i * segmentBytes)));
            try {
                Files.createFile(file);
            } catch (IOException e) {
                throw new DiskException("create", file, e);
            }
        }
        // The first finds the new names, and syncs them.
        engine.checkpoint();
        List<Double> times = Stream.generate(() -> Stopwatch.time(engine, engine::checkpoint))
                .limit(CHECKPOINTS)
                .toList();
        return new Sample().with(Metric.CHECKPOINT, new Spread(times).median());
    }

    @Override
    List<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        findings.add(gain(
                "The load after the call, zero-filled",
                "25% faster on a network SSD, 12% on NVMe, 11% on ZFS.",
                zerosAhead,
                zerosInline,
                ours -> Verdict.of(ours, 1.11, 1.25)));
        findings.add(gain(
                "The load after the call, sparse",
                "No gain on ZFS without zero-fill.",
                sparseAhead,
                sparseInline,
                ours -> testbed.copiesOnWrite() ? Verdict.of(ours, 1) : Verdict.CANNOT_SHOW));
        if (!testbed.isModelled()) {
            findings.add(checkpointCost());
        }
        return findings;
    }

    private static Finding gain(
            String topic, String reported, Variant ahead, Variant inline, Function<Speedup, Verdict> judge) {
        Speedup speedup = Speedup.of(ahead, inline, Metric.LOAD);
        return new Finding(
                topic,
                reported,
                Figures.sentence(
                        "%s ms against %s: %s. With the call's own %s ms, %s.",
                        ahead.median(Metric.LOAD),
                        inline.median(Metric.LOAD),
                        speedup,
                        ahead.median(Metric.CALL),
                        Speedup.of(ahead, inline, Metric.TOTAL)),
                judge.apply(speedup),
                Figures.sentence(
                        "The call takes the making of segments out of the load, where it was %s of the time. This"
                                + " load writes nothing but log; in one that also builds tables, the share is smaller.",
                        Figures.percent(inline.median(Metric.STALLED) / inline.median(Metric.LOAD))));
    }

    private Finding checkpointCost() {
        double without = noFuture.median(Metric.CHECKPOINT);
        double with = longFuture.median(Metric.CHECKPOINT);
        return new Finding(
                "A checkpoint with " + longFuture.label(),
                "Asked for, and not measured.",
                Figures.sentence("%s ms, against %s with none.", with, without),
                Verdict.of(Speedup.of(longFuture, noFuture, Metric.CHECKPOINT)),
                Figures.sentence(
                        "A checkpoint lists pg_wal to find the old segments. That came to %s microseconds a name.",
                        (with - without) * 1000 / MOST_FUTURE_SEGMENTS));
    }
}
