package dev.miniwal.database.internal.function;

import static dev.miniwal.database.internal.SqlState.INVALID_PARAMETER_VALUE;
import static dev.miniwal.database.internal.SqlState.UNDEFINED_FILE;
import static dev.miniwal.database.internal.function.Routine.Kind.ROWS;

import dev.miniwal.storage.spi.PageView;
import dev.miniwal.wal.BlockReference;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The functions of PostgreSQL's {@code pg_walinspect}, which read the flushed log. */
public final class WalInspection {
    private WalInspection() {}

    public static void define(Library functions) {
        functions.define("""
                pg_get_wal_record_info(in_lsn pg_lsn) (start_lsn pg_lsn, end_lsn pg_lsn, prev_lsn pg_lsn, xid int8, \
                resource_manager text, record_type text, record_length int4, main_data_length int4, fpi_length int4, \
                description text, block_ref text)""", ROWS, WalInspection::oneRecord);
        functions.define(
                """
                pg_get_wal_block_info(start_lsn pg_lsn, end_lsn pg_lsn, show_data bool = true) (start_lsn pg_lsn, \
                end_lsn pg_lsn, prev_lsn pg_lsn, block_id int2, reltablespace oid, reldatabase oid, relfilenode oid, \
                relforknumber int2, relblocknumber int8, xid int8, resource_manager text, record_type text, \
                record_length int4, main_data_length int4, block_data_length int4, block_fpi_length int4, \
                block_fpi_info text[], description text, block_data bytea, block_fpi_data bytea)""",
                ROWS,
                a -> Rows.of(records(a, a.lsn(1))
                        .flatMap(
                                record -> record.blocks().stream().map(block -> blockRow(record, block, a.truth(2))))));
        functions.define("""
                pg_get_wal_records_info(start_lsn pg_lsn, end_lsn pg_lsn) (start_lsn pg_lsn, end_lsn pg_lsn, \
                prev_lsn pg_lsn, xid int8, resource_manager text, record_type text, record_length int4, \
                main_data_length int4, fpi_length int4, description text, block_ref text)""", ROWS, a -> Rows.of(records(a, a.lsn(1)).map(WalInspection::recordRow)));
        functions.define("""
                pg_get_wal_stats(start_lsn pg_lsn, end_lsn pg_lsn, per_record bool = false) \
                (resource_manager/record_type text, count int8, count_percentage float8, record_size int8, \
                record_size_percentage float8, fpi_size int8, fpi_size_percentage float8, combined_size int8, \
                combined_size_percentage float8)""", ROWS, WalInspection::statistics);
    }

    private static Stream<LogRecord> records(Arguments a, Lsn end) {
        Optional<Lsn> replayed = a.engine().replayLsn().filter(lsn -> a.engine().isInRecovery());
        Lsn flushed = replayed.orElseGet(a.engine()::flushLsn);
        if (a.lsn(0).compareTo(replayed.orElseGet(a.engine()::insertLsn)) > 0) {
            throw INVALID_PARAMETER_VALUE.error(
                    "WAL start LSN " + a.lsn(0) + " lies beyond the log, which is flushed to " + flushed);
        } else if (a.lsn(0).compareTo(end) > 0) {
            throw INVALID_PARAMETER_VALUE.error("WAL start LSN must be less than end LSN");
        }
        String first = a.engine().segments().nameOf(a.lsn(0));
        if (a.lsn(0).compareTo(flushed) < 0
                && Files.notExists(a.engine().segments().directory().resolve(first))) {
            throw UNDEFINED_FILE.error("requested WAL segment " + first + " has already been removed");
        }
        return a.engine().read(a.lsn(0), end).map(a.context()::describe);
    }

    /** The first record that starts at the position or after it. */
    private static Rows oneRecord(Arguments a) {
        try (Stream<LogRecord> records = records(a, new Lsn(Long.MAX_VALUE))) {
            return Rows.single(recordRow(records.findFirst()
                    .orElseThrow(
                            () -> INVALID_PARAMETER_VALUE.error("could not find a valid record after " + a.lsn(0)))));
        }
    }

    private static Object[] blockRow(LogRecord record, BlockReference block, boolean showsData) {
        byte[] data = new byte[block.data().remaining()];
        block.data().get(data);
        List<String> flags = new ArrayList<>();
        byte[] page = new byte[PageView.SIZE];
        if (block.holeLength() > 0) {
            flags.add("HAS_HOLE");
        }
        if (block.imageApplies()) {
            flags.add("APPLY");
        }
        block.compression().ifPresent(method -> flags.add("COMPRESS_" + method.toUpperCase(Locale.ROOT)));
        if (showsData && block.hasImage()) {
            block.restoreImage(page);
        }
        return new Object[] {
            record.start().value(),
            record.end().value(),
            record.previous().value(),
            (long) block.id(),
            block.tablespace(),
            block.database(),
            block.relation(),
            (long) block.fork(),
            block.blockNumber(),
            record.xid(),
            record.resourceManagerName(),
            record.typeName(),
            (long) record.totalLength(),
            (long) record.data().remaining(),
            (long) data.length,
            (long) block.imageLength(),
            block.hasImage() ? flags : null,
            record.description(),
            showsData && data.length > 0 ? data : null,
            showsData && block.hasImage() ? page : null
        };
    }

    private static Object[] recordRow(LogRecord record) {
        String blocks = record.blocks().stream().map(BlockReference::details).collect(Collectors.joining(" "));
        String description = record.description();
        return new Object[] {
            record.start().value(),
            record.end().value(),
            record.previous().value(),
            record.xid(),
            record.resourceManagerName(),
            record.typeName(),
            (long) record.totalLength(),
            (long) record.data().remaining(),
            (long) record.imageLength(),
            description.isEmpty() ? null : description,
            blocks.isEmpty() ? null : blocks
        };
    }

    /** Each measure of each kind of record is followed by its share of that measure's total. */
    private static Rows statistics(Arguments a) {
        Map<String, long[]> kinds = new TreeMap<>();
        long[] totals = new long[4];
        try (Stream<LogRecord> records = records(a, a.lsn(1))) {
            records.forEach(record -> {
                a.context().checkCancelled();
                String kind = record.resourceManagerName() + (a.truth(2) ? "/" + record.typeName() : "");
                long[] sums = kinds.computeIfAbsent(kind, unused -> new long[totals.length]);
                int[] measures = {
                    1, record.totalLength() - record.imageLength(), record.imageLength(), record.totalLength()
                };
                for (int i = 0; i < totals.length; i++) {
                    sums[i] += measures[i];
                    totals[i] += measures[i];
                }
            });
        }
        return Rows.of(kinds.entrySet().stream().map(kind -> {
            List<Object> row = new ArrayList<>(List.of(kind.getKey()));
            for (int i = 0; i < totals.length; i++) {
                row.add(kind.getValue()[i]);
                row.add(totals[i] == 0 ? 0.0 : 100.0 * kind.getValue()[i] / totals[i]);
            }
            return row.toArray();
        }));
    }
}
