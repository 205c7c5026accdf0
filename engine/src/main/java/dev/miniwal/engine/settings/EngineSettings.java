package dev.miniwal.engine.settings;

import static dev.miniwal.engine.settings.Setting.Context.READ_ONLY;
import static dev.miniwal.engine.settings.Setting.Context.RELOAD;
import static dev.miniwal.engine.settings.Setting.Context.SESSION;
import static dev.miniwal.engine.settings.Setting.Context.START;
import static java.lang.Integer.MAX_VALUE;

import dev.miniwal.wal.Preallocation;
import dev.miniwal.wal.Safeguard;
import dev.miniwal.wal.SyncMethod;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The settings that every engine has. Sizes are given in bytes, whatever unit a bare number counts in a file. */
public final class EngineSettings {
    public static final Setting<Boolean> FSYNC =
            Setting.bool("fsync", RELOAD, true, "Syncs files and directories. Off, a power cut can lose anything.");

    public static final Setting<SynchronousCommit> SYNCHRONOUS_COMMIT = Setting.choice(
            "synchronous_commit",
            SESSION,
            SynchronousCommit.ON,
            "Unless off, a commit waits until its record is flushed.");

    public static final Setting<Boolean> FULL_PAGE_WRITES =
            Setting.bool("full_page_writes", RELOAD, true, "Logs a whole page at its first change after a checkpoint.");

    public static final Setting<WalCompression> WAL_COMPRESSION =
            Setting.choice("wal_compression", RELOAD, WalCompression.OFF, "How page images are compressed.");

    public static final Setting<SyncMethod> WAL_SYNC_METHOD =
            Setting.choice("wal_sync_method", RELOAD, SyncMethod.FDATASYNC, "How the log is forced to disk.");

    public static final Setting<WalLevel> WAL_LEVEL = Setting.choice(
            "wal_level", START, WalLevel.REPLICA, "Recorded in checkpoints. It does not change what is logged.");

    /** -1 leaves the size to the engine. The value in force is then the size that it chose. */
    public static final Setting<Long> WAL_BUFFERS = Setting.size(
            "wal_buffers",
            START,
            "-1",
            Unit.PAGES,
            -1,
            262_143,
            "Size of the ring of log pages in memory, at least 32kB. -1 lets the engine choose.");

    public static final Setting<Duration> WAL_WRITER_DELAY = Setting.time(
            "wal_writer_delay",
            RELOAD,
            "200ms",
            Unit.MILLISECONDS,
            1,
            10_000,
            "Pause between rounds of the WAL writer.");

    public static final Setting<Long> WAL_WRITER_FLUSH_AFTER = Setting.size(
            "wal_writer_flush_after",
            RELOAD,
            "1MB",
            Unit.PAGES,
            0,
            MAX_VALUE,
            "Amount of unflushed log that makes the WAL writer sync early.");

    /** PostgreSQL takes this one as a bare number of microseconds, and refuses a unit. */
    public static final Setting<Duration> COMMIT_DELAY = Setting.of(
            "commit_delay",
            SESSION,
            Notation.counted(
                    Unit.NONE,
                    0,
                    100_000,
                    micros -> Duration.of(micros, ChronoUnit.MICROS),
                    TimeUnit.MICROSECONDS::convert),
            "0",
            "Microseconds that a flush waits for more commits to join it.");

    public static final Setting<Integer> COMMIT_SIBLINGS = Setting.integer(
            "commit_siblings", SESSION, 5, 0, 1000, "Other open transactions needed before commit_delay applies.");

    public static final Setting<Boolean> WAL_INIT_ZERO =
            Setting.bool("wal_init_zero", RELOAD, true, "Fills a new segment with zeros before it is used.");

    public static final Setting<Boolean> WAL_INIT_FALLOCATE =
            Setting.bool("wal_init_fallocate", RELOAD, false, "Reserves a new segment's space with fallocate.");

    public static final Setting<Preallocation> WAL_PREALLOCATE = Setting.choice(
            "wal_preallocate",
            RELOAD,
            Preallocation.AUTO,
            "Who makes segments ahead of need. PostgreSQL's way is checkpoint.");

    public static final Setting<Boolean> WAL_RECYCLE =
            Setting.bool("wal_recycle", RELOAD, true, "Renames old segments for reuse instead of removing them.");

    public static final Setting<Boolean> WAL_RECYCLE_BATCH = Setting.bool(
            "wal_recycle_batch",
            RELOAD,
            true,
            "Syncs pg_wal once per checkpoint. Off, each rename is synced, as in PostgreSQL.");

    public static final Setting<Duration> CHECKPOINT_TIMEOUT = Setting.time(
            "checkpoint_timeout", RELOAD, "5min", Unit.SECONDS, 30, 86_400, "Longest time between checkpoints.");

    public static final Setting<Double> CHECKPOINT_COMPLETION_TARGET = Setting.real(
            "checkpoint_completion_target",
            RELOAD,
            0.9,
            0,
            1,
            "Share of the interval between checkpoints that one checkpoint may take.");

    public static final Setting<Duration> CHECKPOINT_WARNING = Setting.time(
            "checkpoint_warning",
            RELOAD,
            "30s",
            Unit.SECONDS,
            0,
            MAX_VALUE,
            "Warns when log volume forces checkpoints closer together than this. 0 never warns.");

    public static final Setting<Boolean> LOG_CHECKPOINTS =
            Setting.bool("log_checkpoints", RELOAD, true, "Reports the start and end of each checkpoint.");

    public static final Setting<Long> MAX_WAL_SIZE = Setting.size(
            "max_wal_size",
            RELOAD,
            "1GB",
            Unit.MEGABYTES,
            2,
            MAX_VALUE,
            "Size of pg_wal that checkpoints aim to stay under. At least two segments.");

    public static final Setting<Long> MIN_WAL_SIZE = Setting.size(
            "min_wal_size",
            RELOAD,
            "80MB",
            Unit.MEGABYTES,
            2,
            MAX_VALUE,
            "Size of pg_wal below which old segments are always recycled. At least two segments.");

    public static final Setting<Long> WAL_KEEP_SIZE = Setting.size(
            "wal_keep_size",
            RELOAD,
            "0",
            Unit.MEGABYTES,
            0,
            MAX_VALUE,
            "Amount of past log to keep though recovery no longer needs it.");

    public static final Setting<Set<Safeguard>> DISABLE_SAFEGUARDS = Setting.choices(
                    "disable_safeguards",
                    START,
                    Safeguard.class,
                    "Safeguards to turn off, with commas between them. Each one off can lose data.")
            .localOnly();

    public static final Setting<Long> WAL_SEGMENT_SIZE = Setting.size(
            "wal_segment_size",
            READ_ONLY,
            "16MB",
            Unit.BYTES,
            1 << 20,
            1 << 30,
            "Size of a segment file, fixed when the directory is made.");

    public static final Setting<Integer> WAL_BLOCK_SIZE =
            Setting.integer("wal_block_size", READ_ONLY, 8192, 8192, 8192, "Size of a log page in bytes.");

    private static final List<Setting<?>> ABOVE = List.of(
            FSYNC,
            SYNCHRONOUS_COMMIT,
            FULL_PAGE_WRITES,
            WAL_COMPRESSION,
            WAL_SYNC_METHOD,
            WAL_LEVEL,
            WAL_BUFFERS,
            WAL_WRITER_DELAY,
            WAL_WRITER_FLUSH_AFTER,
            COMMIT_DELAY,
            COMMIT_SIBLINGS,
            WAL_INIT_ZERO,
            WAL_INIT_FALLOCATE,
            WAL_PREALLOCATE,
            WAL_RECYCLE,
            WAL_RECYCLE_BATCH,
            CHECKPOINT_TIMEOUT,
            CHECKPOINT_COMPLETION_TARGET,
            CHECKPOINT_WARNING,
            LOG_CHECKPOINTS,
            MAX_WAL_SIZE,
            MIN_WAL_SIZE,
            WAL_KEEP_SIZE,
            DISABLE_SAFEGUARDS,
            WAL_SEGMENT_SIZE,
            WAL_BLOCK_SIZE);

    /** All of the above and of {@link ArchiveSettings}, in the order of a new {@code miniwal.conf}. */
    public static final List<Setting<?>> ALL =
            Stream.concat(ABOVE.stream(), ArchiveSettings.ALL.stream()).toList();

    private EngineSettings() {}
}
