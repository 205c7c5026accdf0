package dev.miniwal.database.internal.function;

import static dev.miniwal.database.internal.function.Routine.Kind.ROWS;
import static dev.miniwal.database.internal.function.Routine.Kind.VOLATILE;

import dev.miniwal.database.internal.type.Timestamps;
import dev.miniwal.engine.ControlInfo;
import dev.miniwal.wal.Counter;
import dev.miniwal.wal.DiskException;
import dev.miniwal.wal.Lsn;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** PostgreSQL's functions and views for the log and its checkpoints. */
public final class WalFunctions {
    private WalFunctions() {}

    public static void define(Library functions, Library views) {
        for (String type : List.of("text", "bytea")) {
            functions.define(
                    "pg_logical_emit_message(transactional bool, prefix text, message " + type
                            + ", flush bool = false) pg_lsn",
                    VOLATILE,
                    WalFunctions::emitMessage);
        }
        functions.define(
                "pg_switch_wal() pg_lsn",
                VOLATILE,
                a -> a.engine().segments().switchNow().value());
        functions.define(
                "pg_current_wal_lsn() pg_lsn",
                VOLATILE,
                a -> a.engine().writeLsn().value());
        functions.define(
                "pg_current_wal_insert_lsn() pg_lsn",
                VOLATILE,
                a -> a.engine().insertLsn().value());
        functions.define(
                "pg_current_wal_flush_lsn() pg_lsn",
                VOLATILE,
                a -> a.engine().flushLsn().value());
        functions.define(
                "pg_walfile_name(lsn pg_lsn) text",
                VOLATILE,
                a -> a.engine().segments().nameOf(a.lsn(0)));
        functions.define(
                "pg_walfile_name_offset(lsn pg_lsn) (file_name text, file_offset int4)",
                ROWS,
                a -> Rows.single(
                        a.engine().segments().nameOf(a.lsn(0)),
                        Long.remainderUnsigned(
                                a.integer(0), a.engine().control().segmentSize())));
        functions.define(
                "pg_ls_waldir() (name text, size int8, modification timestamptz)",
                ROWS,
                a -> listFiles(a.engine().segments().directory()));
        functions.define("""
                pg_control_checkpoint() (checkpoint_lsn pg_lsn, redo_lsn pg_lsn, redo_wal_file text, timeline_id int4, \
                prev_timeline_id int4, full_page_writes bool, next_xid text, checkpoint_time timestamptz)""", ROWS, a -> checkpoint(a.engine().control()));
        views.define(
                """
                pg_stat_wal() (wal_records int8, wal_fpi int8, wal_bytes numeric, wal_buffers_full int8, \
                wal_write int8, wal_sync int8, stats_reset timestamptz)""",
                ROWS,
                a -> Rows.single(
                        a.count(Counter.RECORDS),
                        a.count(Counter.PAGE_IMAGES),
                        BigDecimal.valueOf(a.count(Counter.RECORD_BYTES)),
                        a.count(Counter.BUFFERS_FULL),
                        a.count(Counter.WRITES),
                        a.count(Counter.SYNCS),
                        Timestamps.of(CounterResets.lastOf("wal", a.context()))));
        views.define(
                """
                pg_stat_checkpointer() (num_timed int8, num_requested int8, num_done int8, write_time float8, \
                sync_time float8, buffers_written int8, stats_reset timestamptz)""",
                ROWS,
                a -> Rows.single(
                        a.count(Counter.CHECKPOINTS_TIMED),
                        a.count(Counter.CHECKPOINTS_REQUESTED),
                        a.count(Counter.CHECKPOINTS_DONE),
                        a.millis(Counter.CHECKPOINT_WRITE_NANOS),
                        a.millis(Counter.CHECKPOINT_SYNC_NANOS),
                        a.count(Counter.CHECKPOINT_BUFFERS),
                        Timestamps.of(CounterResets.lastOf("checkpointer", a.context()))));
    }

    /** A transactional message is flushed by its commit, so only the other kind heeds {@code flush}. */
    private static long emitMessage(Arguments a) {
        long endLsn = a.context().storage().emitMessage(a.truth(0), a.text(1), a.bytes(2));
        if (!a.truth(0) && a.truth(3)) {
            a.engine().flush(new Lsn(endLsn));
        }
        return endLsn;
    }

    static Rows listFiles(Path directory) {
        List<Object[]> rows = new ArrayList<>();
        try (Stream<Path> files = Files.list(directory)) {
            for (Path file : files.sorted().toList()) {
                String name = file.getFileName().toString();
                attributes(file)
                        .filter(found -> found.isRegularFile() && !name.startsWith("."))
                        .ifPresent(found -> rows.add(new Object[] {
                            name,
                            found.size(),
                            Timestamps.of(found.lastModifiedTime().toInstant())
                        }));
            }
        } catch (IOException e) {
            throw new DiskException("list", directory, e);
        }
        return Rows.of(rows);
    }

    private static Optional<BasicFileAttributes> attributes(Path file) throws IOException {
        try {
            return Optional.of(Files.readAttributes(file, BasicFileAttributes.class));
        } catch (NoSuchFileException recycledMeanwhile) {
            return Optional.empty();
        }
    }

    private static Rows checkpoint(ControlInfo control) {
        long xid = control.nextTransactionId();
        return Rows.single(
                control.checkpoint().value(),
                control.redo().value(),
                control.redoSegment(),
                (long) control.timeline(),
                (long) control.previousTimeline(),
                control.fullPageWrites(),
                (xid >>> 32) + ":" + (xid & 0xFFFF_FFFFL),
                Timestamps.of(control.checkpointTime()));
    }
}
