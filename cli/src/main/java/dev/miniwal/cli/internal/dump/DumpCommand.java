package dev.miniwal.cli.internal.dump;

import dev.miniwal.cli.internal.Progress;
import dev.miniwal.cli.internal.Refusal;
import dev.miniwal.cli.internal.Subcommand;
import dev.miniwal.database.spi.TableRecords;
import dev.miniwal.host.spi.Host;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.host.Environment;
import dev.miniwal.wal.spi.format.LogIdentity;
import dev.miniwal.wal.spi.format.ResourceManagers;
import dev.miniwal.wal.spi.read.DirectorySource;
import dev.miniwal.wal.spi.read.SegmentSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Stack;
import java.util.function.Predicate;
import java.util.function.Supplier;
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

    @Option(
            names = {"-f", "--follow"},
            description = "At the end of the log, wait for more. Only what is durable is printed.")
    boolean follow;

    @Option(
            names = "--slot",
            paramLabel = "NAME",
            description = "With --follow: start at this slot, and stop if it is lost. It is not advanced.")
    @Nullable
    String slot;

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
        if (slot != null && !follow) {
            throw wrongUsage("--slot goes with --follow");
        }
        Host host = new Host(Environment.system());
        Predicate<LogRecord> wanted = filter();
        RecordPrinter printer = printer();
        try (SegmentSource source = new DirectorySource(host.disk(), range.directory())) {
            LogIdentity identity = range.identify(source);
            Supplier<@Nullable LogRecord> walk = follow
                    ? new Follower(host, range, source, identity, slot, this::flushOrGiveUp)::next
                    : new LogWalk(range, source, identity, this::note)::next;
            try {
                print(walk, wanted, printer);
            } finally {
                printer.finish();
            }
            return DONE;
        }
    }

    private void print(Supplier<@Nullable LogRecord> walk, Predicate<LogRecord> wanted, RecordPrinter printer)
            throws IOException {
        Progress progress = new Progress(err());
        long printed = 0;
        LogRecord record;
        while (printed < limit && (record = walk.get()) != null) {
            if (statistics != null) {
                progress.accept(record);
            }
            if (wanted.test(record)) {
                printer.print(TableRecords.describe(record));
                if (++printed % RECORDS_BETWEEN_FLUSHES == 0 && out().checkError()) {
                    return;
                }
            }
        }
    }

    private Predicate<LogRecord> filter() {
        Set<Integer> managers = managerNames.stream().map(this::managerId).collect(Collectors.toSet());
        return record -> (managers.isEmpty() || managers.contains(record.resourceManager()))
                && (xid == null || xid == record.xid());
    }

    private void flushOrGiveUp() {
        if (out().checkError()) {
            throw new Refusal("nobody reads the output any more");
        }
    }

    private void note(String text) {
        out().flush();
        err().println(text);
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
