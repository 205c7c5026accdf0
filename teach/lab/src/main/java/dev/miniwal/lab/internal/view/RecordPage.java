package dev.miniwal.lab.internal.view;

import dev.miniwal.database.spi.TableRecords;
import dev.miniwal.engine.ControlInfo;
import dev.miniwal.engine.DataDirectory;
import dev.miniwal.host.spi.Host;
import dev.miniwal.testkit.spi.step.RecordPart;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.host.Environment;
import dev.miniwal.wal.spi.format.LogIdentity;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.read.DirectorySource;
import dev.miniwal.wal.spi.read.LogReader;
import dev.miniwal.wal.spi.read.SegmentSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Some records with their bytes, as read from the files.
 *
 * @param next where the following page starts, if the log goes on
 * @param endReason why it does not
 */
public record RecordPage(List<Item> records, @Nullable Long next, String endReason) {
    private static final int MOST_RECORDS = 100;

    public record Item(RecordView line, List<RecordPart> parts) {}

    /** Starts with the first record at or after a position. If its segment has been recycled, the next one will do. */
    public static RecordPage read(Path directory, int timeline, long fromLsn) {
        ControlInfo control = DataDirectory.at(directory).control();
        LogIdentity identity = new LogIdentity(control.systemId(), timeline, new LogLayout(control.segmentSize()));
        Host host = new Host(Environment.system());
        try (SegmentSource source = new DirectorySource(host.disk(), directory.resolve("pg_wal"))) {
            LogReader reader = new LogReader(source, identity);
            long wanted = identity.layout().segmentOf(fromLsn);
            long first = firstSegmentFrom(directory, identity, wanted);
            reader.seekFirstRecordFrom(first == wanted ? fromLsn : first * control.segmentSize());
            List<Item> items = new ArrayList<>();
            for (LogRecord record = reader.next(); record != null; record = reader.next()) {
                if (items.size() == MOST_RECORDS) {
                    return new RecordPage(items, record.start().value(), "");
                }
                items.add(new Item(RecordView.of(record), RecordPart.of(TableRecords.describe(record))));
            }
            return new RecordPage(items, null, DiskView.plainly(reader.end().reason()));
        }
    }

    private static long firstSegmentFrom(Path directory, LogIdentity log, long wanted) {
        try (Stream<Path> files = Files.list(directory.resolve("pg_wal"))) {
            return files.map(file -> String.valueOf(file.getFileName()))
                    .filter(name -> LogLayout.isSegmentOrPartial(name) && LogLayout.timelineOf(name) == log.timeline())
                    .mapToLong(log.layout()::segmentOf)
                    .filter(segment -> segment >= wanted)
                    .min()
                    .orElse(wanted);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
