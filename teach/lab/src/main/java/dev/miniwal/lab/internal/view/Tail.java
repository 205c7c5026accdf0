package dev.miniwal.lab.internal.view;

import dev.miniwal.lab.internal.fate.Progress;
import dev.miniwal.storage.spi.DescribedRecord;
import dev.miniwal.wal.spi.format.RecordKind;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/** The last records of a log, those that are only in memory too. */
public final class Tail {
    private static final int MOST_RECORDS = 2000;
    private static final int MOST_RUNS = 16;

    /**
     * Neighbouring records that differ only in position.
     *
     * @param survives whether the next recovery would keep them
     */
    public record Run(long start, int count, String type, String owner, Progress.Place place, boolean survives) {
        private boolean isContinuedBy(Run next) {
            return equals(new Run(start, count, next.type, next.owner, next.place, next.survives));
        }
    }

    private record Entry(long start, long end, String type, String owner) {}

    private final NavigableMap<Long, Entry> entries = new TreeMap<>();

    void add(long startLsn, long endLsn, int resourceManager, int type, String owner) {
        entries.putIfAbsent(startLsn, new Entry(startLsn, endLsn, nameOf(resourceManager, type), owner));
        if (entries.size() > MOST_RECORDS) {
            entries.pollFirstEntry();
        }
    }

    /** Forgets what a recovery did not reach, since the log goes on in its place. */
    void cutAt(long lsn) {
        entries.values().removeIf(entry -> entry.end > lsn);
    }

    /** {@code placeOf} takes a record's end, and is empty if it is gone. {@code survives} takes its start and end. */
    List<Run> runs(LongFunction<Optional<Progress.Place>> placeOf, BiPredicate<Long, Long> survives) {
        List<Run> runs = new ArrayList<>();
        for (Entry entry : entries.values()) {
            Optional<Progress.Place> place = placeOf.apply(entry.end);
            if (place.isEmpty()) {
                continue;
            }
            Run run = new Run(
                    entry.start, 1, entry.type, entry.owner, place.get(), survives.test(entry.start, entry.end));
            if (!runs.isEmpty() && runs.get(runs.size() - 1).isContinuedBy(run)) {
                Run last = runs.remove(runs.size() - 1);
                run = new Run(last.start, last.count + 1, run.type, run.owner, run.place, run.survives);
            }
            runs.add(run);
        }
        return runs.subList(Math.max(0, runs.size() - MOST_RUNS), runs.size());
    }

    private static String nameOf(int resourceManager, int type) {
        if (resourceManager == DescribedRecord.RESOURCE_MANAGER) {
            return DescribedRecord.nameOfType(type);
        }
        return Stream.of(RecordKind.values())
                .filter(kind -> kind.resourceManager() == resourceManager && kind.type() == type)
                .map(RecordKind::name)
                .findFirst()
                .orElse("UNKNOWN");
    }
}
