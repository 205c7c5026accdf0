package dev.miniwal.cli.internal.dump;

import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Counts and sizes in the table of {@code pg_waldump --stats}, less the rows that would be all zeros. */
final class StatisticsPrinter implements RecordPrinter {
    private static final String HEADING = "%-27s %20s %8s %20s %8s %20s %8s %20s %8s%n";
    private static final String RULE = "--------";

    private final PrintWriter out;
    private final boolean perType;
    private final Map<Integer, Tally> tallies = new TreeMap<>();
    private final Tally total = new Tally("Total");
    private @Nullable Lsn start;
    private @Nullable Lsn end;

    private static final class Tally {
        final String name;
        long count;
        long imageBytes;
        long allBytes;

        Tally(String name) {
            this.name = name;
        }

        void add(LogRecord record) {
            count++;
            imageBytes += record.imageLength();
            allBytes += record.totalLength();
        }

        long recordBytes() {
            return allBytes - imageBytes;
        }
    }

    StatisticsPrinter(PrintWriter out, boolean perType) {
        this.out = out;
        this.perType = perType;
    }

    @Override
    public void print(LogRecord record) {
        int key = record.resourceManager() << Byte.SIZE | (perType ? record.type() : 0);
        tallies.computeIfAbsent(
                        key,
                        unused -> new Tally(record.resourceManagerName() + (perType ? "/" + record.typeName() : "")))
                .add(record);
        total.add(record);
        start = start == null ? record.start() : start;
        end = record.end();
    }

    @Override
    public void finish() {
        if (total.count == 0) {
            return;
        }
        out.println("WAL statistics between " + start + " and " + end + ":");
        out.format(HEADING, "Type", "N", "(%)", "Record size", "(%)", "FPI size", "(%)", "Combined size", "(%)");
        out.format(HEADING, "----", "-", "---", "-----------", "---", RULE, "---", "-------------", "---");
        for (Tally tally : tallies.values()) {
            out.format(
                    "%-27s%s%s%s%s%n",
                    tally.name,
                    share(tally.count, total.count),
                    share(tally.recordBytes(), total.recordBytes()),
                    share(tally.imageBytes, total.imageBytes),
                    share(tally.allBytes, total.allBytes));
        }
        out.format("%48s%30s%30s%30s%n", RULE, RULE, RULE, RULE);
        out.format(
                Locale.ROOT,
                "%-27s %20d %29d %-9s%20d %-9s%20d [100%%]%n",
                total.name,
                total.count,
                total.recordBytes(),
                shareOfAll(total.recordBytes()),
                total.imageBytes,
                shareOfAll(total.imageBytes),
                total.allBytes);
    }

    private static String share(long part, long whole) {
        return String.format(Locale.ROOT, " %20d (%6.2f)", part, 100.0 * part / Math.max(1, whole));
    }

    private String shareOfAll(long bytes) {
        return String.format(Locale.ROOT, "[%.2f%%]", 100.0 * bytes / total.allBytes);
    }
}
