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
import dev.miniwal.cli.internal.experiment.rig.PageCache;
import dev.miniwal.cli.internal.experiment.rig.Stopwatch;
import dev.miniwal.cli.internal.experiment.rig.Testbed;
import dev.miniwal.cli.internal.experiment.rig.Traffic;
import dev.miniwal.engine.Engine;
import dev.miniwal.engine.EngineBuilder;
import dev.miniwal.engine.Segments;
import dev.miniwal.wal.Counter;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** {@code wal_recycle}: overwriting an old segment, against deleting it and making a new one. */
final class Recycle extends Experiment {
    private static final int SEGMENTS = 2;

    private final Optional<PageCache> cache = testbed.isModelled() ? Optional.empty() : PageCache.find();
    private final Workload warm = new Workload(false);
    private final Workload cold = new Workload(true);

    private boolean canEvict = true;

    Recycle(Testbed testbed, int segmentMegabytes) {
        super(testbed, segmentMegabytes);
        if (!testbed.copiesOnWrite()) {
            notes.add(
                    "The case for wal_recycle=off is made on copy-on-write, which this disk is not. Try --disk copy-on-write.");
        }
        if (cache.isEmpty()) {
            notes.add("Old segments out of the page cache are left out: "
                    + (testbed.isModelled() ? "the model has no cache." : "evicting them needs calls that Linux has."));
        }
    }

    @Override
    String question() {
        return "Is it worth reusing old segments, even when they have left the page cache?";
    }

    @Override
    String answer() {
        return "Without recycling the work is " + warm.withoutRecycling().inWords()
                + (cache.isPresent() && canEvict
                        ? ", and " + cold.withoutRecycling().inWords() + " once old segments have left the cache."
                        : "; this disk cannot show what leaving the cache does.");
    }

    @Override
    String method() {
        return "A checkpoint recycles or deletes " + SEGMENTS + " full segments of " + segmentMegabytes
                + " MB. Then one"
                + " client writes as much again in commits of 8 kB, and makes any segment that is missing. The total"
                + " counts both.";
    }

    @Override
    long bytesNeeded() {
        // A copy-on-write file system holds an overwritten segment twice for a while.
        return (2 * SEGMENTS + 2) * segmentBytes;
    }

    @Override
    List<Study> studies() {
        return cache.isEmpty() ? List.of(warm.study()) : List.of(warm.study(), cold.study());
    }

    @Override
    List<Finding> findings() {
        return cache.isEmpty()
                ? List.of(warm.offAgainstOn())
                : List.of(warm.offAgainstOn(), cold.offAgainstOn(), coldAgainstWarm());
    }

    private Finding coldAgainstWarm() {
        Speedup speedup = Speedup.of(cold.recycled, warm.recycled, Metric.TOTAL);
        return new Finding(
                "Recycling evicted segments against cached ones",
                Finding.NOT_REPORTED,
                Figures.sentence(
                        "%s ms against %s: %s.",
                        cold.recycled.median(Metric.TOTAL), warm.recycled.median(Metric.TOTAL), speedup),
                canEvict ? Verdict.of(speedup) : Verdict.CANNOT_SHOW,
                Figures.sentence(
                        "The kernel held %s%% of the evicted ones, and %s%% of the others. The log is written in whole"
                                + " pages of 8 kB, so only a file system with larger blocks must read before it writes.",
                        cold.recycled.median(Metric.CACHED), warm.recycled.median(Metric.CACHED)));
    }

    /** The three things to do with old segments, which are in the page cache or not. */
    private final class Workload {
        private final boolean evict;
        private final Variant recycled = variant("recycled", true, Fill.ZEROS);
        private final Variant zeros = variant("new, zero-filled", false, Fill.ZEROS);
        private final Variant sparse = variant("new, sparse", false, Fill.SPARSE);

        Workload(boolean evict) {
            this.evict = evict;
        }

        Study study() {
            return Study.of("Old segments " + where(), recycled, zeros, sparse);
        }

        private String where() {
            return evict ? "evicted" : "as they were written";
        }

        private Variant variant(String label, boolean recycle, Fill fill) {
            UnaryOperator<EngineBuilder> setup = builder -> fill.apply(builder)
                    .set("wal_recycle", String.valueOf(recycle))
                    .set("min_wal_size", 2 * SEGMENTS * segmentMegabytes + "MB");
            return new Variant(label, () -> trial(setup, engine -> measure(engine, recycle)));
        }

        private Sample measure(Engine engine, boolean recycle) {
            Optional<Double> cachedShare = finishOldSegments(engine);
            // The checkpoint's own record gets a segment to itself, which neither time counts.
            engine.segments().preallocate(segmentBytes, false);
            double checkpoint = Stopwatch.time(engine, engine::checkpoint);
            requireRecycled(engine, recycle ? SEGMENTS : 0);
            engine.segments().switchNow();

            Traffic traffic = new Traffic(engine);
            Timeline load = Load.smallCommits(engine, 1, SEGMENTS * segmentBytes);
            Sample sample = new Sample()
                    .with(Metric.TOTAL, checkpoint + load.millis())
                    .with(Metric.CHECKPOINT, checkpoint)
                    .with(Metric.STALLED, Figures.millis(engine.count(Counter.SEGMENT_WAIT_NANOS)))
                    .with(Metric.MEDIAN_COMMIT, load.latency(0.5));
            if (evict && cachedShare.orElseThrow() > 0.5) {
                canEvict = false;
                notes.add("This file system kept the evicted segments in the page cache, so eviction was not tested.");
            }
            cachedShare.ifPresent(share -> sample.with(Metric.CACHED, 100 * share));
            return traffic.addTo(sample);
        }

        /** Fills them, evicts them if that is wanted, and says what share of them is then in the cache. */
        private Optional<Double> finishOldSegments(Engine engine) {
            Segments segments = engine.segments();
            segments.preallocate((SEGMENTS - 1) * segmentBytes, false);
            Load.bulk(engine, SEGMENTS * segmentBytes);
            segments.switchNow();
            List<Path> old = segments.list().stream()
                    .map(segment -> segments.directory().resolve(segment.name()))
                    .toList();
            if (evict) {
                old.forEach(cache.orElseThrow()::evict);
            }
            return cache.map(pages ->
                    old.stream().mapToDouble(pages::cachedShare).average().orElseThrow());
        }

        /** Recycling is held against the better way to do without it. */
        private Variant best() {
            return zeros.median(Metric.TOTAL) < sparse.median(Metric.TOTAL) ? zeros : sparse;
        }

        Speedup withoutRecycling() {
            return Speedup.of(best(), recycled, Metric.TOTAL);
        }

        private Verdict verdict(Speedup speedup) {
            if (!testbed.copiesOnWrite() || (evict && !canEvict)) {
                return Verdict.CANNOT_SHOW;
            }
            return Verdict.of(speedup) == Verdict.FASTER ? Verdict.AGREES : Verdict.of(speedup, 1);
        }

        Finding offAgainstOn() {
            Variant off = best();
            Speedup speedup = withoutRecycling();
            return new Finding(
                    "wal_recycle off against on, old segments " + where(),
                    "No loss with it off, on a copy-on-write file system.",
                    Figures.sentence(
                            "%s ms at best (%s) against %s: %s.",
                            off.median(Metric.TOTAL), off.label(), recycled.median(Metric.TOTAL), speedup),
                    verdict(speedup),
                    Figures.sentence(
                            "Without recycling, making segments took %s ms, and a commit %s ms against %s. Old blocks"
                                    + " save work only where they are overwritten in place, which copy-on-write never does.",
                            off.median(Metric.STALLED),
                            off.median(Metric.MEDIAN_COMMIT),
                            recycled.median(Metric.MEDIAN_COMMIT)));
        }
    }
}
