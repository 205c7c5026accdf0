package dev.miniwal.cli.internal.dump;

import dev.miniwal.cli.internal.Refusal;
import dev.miniwal.cli.internal.Subcommand;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.host.Environment;
import dev.miniwal.wal.host.Host;
import dev.miniwal.wal.internal.format.LogIdentity;
import dev.miniwal.wal.internal.format.ResourceManagers;
import dev.miniwal.wal.internal.read.DirectorySource;
import dev.miniwal.wal.internal.read.LogEnd;
import dev.miniwal.wal.internal.read.LogReader;
import dev.miniwal.wal.internal.read.SegmentSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Stack;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

@Command(
        name = "dump",
        header = "Print the records of a log, as pg_waldump does.",
        description = "Reads a log of miniwal or of PostgreSQL 15 to 18, even while it is being written.",
        abbreviateSynopsis = true,
        sortOptions = false)
public final class DumpCommand extends Subcommand {
    private static final int RECORDS_BETWEEN_FLUSHES = 4096;

    @Mixin
    Range range = new Range();

    @Option(
            names = {"-n", "--limit"},
            paramLabel = "N",
            description = "Stop after N records.")
    long limit = Long.MAX_VALUE;

    @Option(
            names = {"-r", "--rmgr"},
            paramLabel = "NAME",
            description = "Only this resource manager's records. May be repeated; \"list\" lists the names.")
    List<String> managerNames = new ArrayList<>();

    @Option(
            names = {"-x", "--xid"},
            paramLabel = "XID",
            description = "Only this transaction's records.")
    @Nullable
    Long xid;

    @Option(
            names = {"-b", "--bkp-details"},
            description = "Give each block reference a line of its own.")
    boolean blockDetails;

    @Option(
            names = {"-z", "--stats"},
            arity = "0..1",
            paramLabel = "record",
            preprocessor = AttachedValueOnly.class,
            description = "Print counts and sizes instead: by resource manager, or by type of record.")
    @Nullable
    String statistics;

    @Option(names = "--json", description = "Print one JSON object for each record.")
    boolean json;

    @Option(names = "--hex", description = "Add each record's bytes, field by field.")
    boolean hex;

    /** Keeps {@code -z STARTSEG} from taking the segment as the option's value. */
    static final class AttachedValueOnly implements IParameterPreprocessor {
        @Override
        public boolean preprocess(Stack<String> args, CommandSpec command, ArgSpec option, Map<String, Object> info) {
            if (!"=".equals(info.get("separator"))) {
                args.push("rmgr");
            }
            return false;
        }
    }

    @Override
    public Integer call() throws IOException {
        if (managerNames.contains("list")) {
            builtInManagers().forEach(out()::println);
            return DONE;
        }
        if (limit < 0) {
            throw wrongUsage("the limit cannot be negative");
        }
        Set<Integer> managers = managerNames.stream().map(this::managerId).collect(Collectors.toSet());
        RecordPrinter printer = printer();
        try (SegmentSource source = new DirectorySource(new Host(Environment.system()).disk(), range.directory())) {
            LogIdentity log = range.identify(source);
            long startLsn = range.startLsn(source, log);
            long endLsn = range.endLsn(log.layout());
            if (endLsn < startLsn) {
                throw wrongUsage(
                        "the range ends at " + Lsn.format(endLsn) + ", before its start " + Lsn.format(startLsn));
            }
            LogReader reader = new LogReader(source, log);
            reader.seekFirstRecordFrom(startLsn);
            boolean reachedEndOfLog = print(reader, endLsn, managers, printer);
            printer.finish();
            if (reachedEndOfLog && log.layout().recordStart(reader.end().failedAtLsn()) < endLsn) {
                reportEnd(reader.end(), log);
            }
            return DONE;
        }
    }

    /** Returns whether it was the log that ended, rather than the range or the limit. */
    private boolean print(LogReader reader, long endLsn, Set<Integer> managers, RecordPrinter printer)
            throws IOException {
        long printed = 0;
        while (printed < limit) {
            LogRecord record = reader.next();
            if (record == null || record.end().value() > endLsn) {
                return record == null;
            }
            if ((managers.isEmpty() || managers.contains(record.resourceManager()))
                    && (xid == null || xid == record.xid())) {
                printer.print(record);
                if (++printed % RECORDS_BETWEEN_FLUSHES == 0 && out().checkError()) {
                    break;
                }
            }
        }
        return false;
    }

    private void reportEnd(LogEnd end, LogIdentity log) {
        String where =
                Lsn.format(end.goodUpToLsn()) + " (" + log.fileNameAt(end.failedAtLsn()) + ": " + end.reason() + ")";
        if (range.end != null || end.lastRecordLsn() == 0) {
            throw new Refusal("no record can be read at " + where);
        }
        out().flush();
        err().println("The log ends at " + where + ".");
    }

    private RecordPrinter printer() throws IOException {
        if (statistics == null) {
            return json ? new JsonPrinter(out(), hex) : new LinePrinter(out(), blockDetails, hex);
        }
        if (json || hex) {
            throw wrongUsage("--stats prints no records, so it goes with neither --json nor --hex");
        }
        if (!List.of("rmgr", "record").contains(statistics)) {
            throw wrongUsage("write --stats or --stats=record, not --stats=" + statistics);
        }
        return new StatisticsPrinter(out(), statistics.equals("record"));
    }

    private int managerId(String name) {
        return IntStream.rangeClosed(0, ResourceManagers.LAST_CUSTOM)
                .filter(id -> ResourceManagers.isValid(id)
                        && ResourceManagers.name(id).equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> wrongUsage("unknown resource manager \"" + name + "\"; the names are "
                        + String.join(", ", builtInManagers()) + ", and custom128 to custom255"));
    }

    private static List<String> builtInManagers() {
        return IntStream.range(0, ResourceManagers.NAMED)
                .filter(ResourceManagers::isValid)
                .mapToObj(ResourceManagers::name)
                .toList();
    }
}
