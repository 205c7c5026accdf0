package dev.miniwal.wal.spi.read;

import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.spi.format.BackupEndPayload;
import dev.miniwal.wal.spi.format.ChangePayload;
import dev.miniwal.wal.spi.format.CheckpointPayload;
import dev.miniwal.wal.spi.format.CommitPayload;
import dev.miniwal.wal.spi.format.MessagePayload;
import dev.miniwal.wal.spi.format.OverwritePayload;
import dev.miniwal.wal.spi.format.RecordKind;
import dev.miniwal.wal.spi.format.RecordTime;
import dev.miniwal.wal.spi.format.RestorePointPayload;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/**
 * Puts the engine's own records into words, in the manner of {@code pg_waldump}.
 *
 * <p>PostgreSQL has {@code xlog_desc} and {@code xact_desc} for this, and one such function for every other resource
 * manager.
 */
final class RecordDescriptions {
    /** {@code pg_waldump} prints every byte of a message. For 64 MB, that helps nobody. */
    private static final int MAX_SHOWN_BYTES = 64;

    private static final HexFormat HEX = HexFormat.ofDelimiter(" ").withUpperCase();
    private static final List<String> WAL_LEVELS = List.of("minimal", "replica", "logical");

    private RecordDescriptions() {}

    static String describe(LogRecord record) {
        try {
            return RecordKind.of(record).map(kind -> describe(kind, record)).orElse("");
        } catch (IndexOutOfBoundsException | BufferUnderflowException e) {
            // An extension of PostgreSQL may use our custom id for records of its own.
            return "";
        }
    }

    private static String describe(RecordKind kind, LogRecord record) {
        return switch (kind) {
            case CHECKPOINT_SHUTDOWN -> checkpoint(CheckpointPayload.decode(record.data())) + "; shutdown";
            case CHECKPOINT_ONLINE -> checkpoint(CheckpointPayload.decode(record.data())) + "; online";
            case CHECKPOINT_REDO -> "wal_level " + WAL_LEVELS.get(record.data().getInt());
            case SWITCH -> "";
            case BACKUP_END -> Lsn.format(BackupEndPayload.decode(record.data()).startLsn());
            case RESTORE_POINT -> RestorePointPayload.decode(record.data()).name();
            case OVERWRITE_CONTRECORD -> overwrite(OverwritePayload.decode(record.data()));
            case COMMIT, ABORT -> outcome(record);
            case MESSAGE -> message(MessagePayload.decode(record.data()));
            case CHANGE -> change(ChangePayload.decode(record.data()));
        };
    }

    private static String checkpoint(CheckpointPayload checkpoint) {
        return String.format(
                Locale.ROOT,
                "redo %s; tli %d; prev tli %d; fpw %b; xid %d:%d",
                Lsn.format(checkpoint.redoLsn()),
                checkpoint.timeline(),
                checkpoint.previousTimeline(),
                checkpoint.fullPageWrites(),
                checkpoint.nextXid() >>> Integer.SIZE,
                Integer.toUnsignedLong((int) checkpoint.nextXid()));
    }

    private static String overwrite(OverwritePayload overwrite) {
        return "lsn " + Lsn.format(overwrite.tornLsn()) + "; time " + RecordTime.format(overwrite.timestamp());
    }

    private static String outcome(LogRecord record) {
        long witnessLsn = CommitPayload.witnessLsn(record.bytes().array());
        return RecordTime.format(CommitPayload.timestamp(record))
                + (witnessLsn == 0 ? "" : "; witness " + Lsn.format(witnessLsn));
    }

    private static String message(MessagePayload message) {
        return (message.transactional() ? "transactional" : "non-transactional") + ", prefix \"" + message.prefix()
                + "\"; " + payload(message.content());
    }

    private static String change(ChangePayload change) {
        return "type \"" + change.typeName() + "\"; " + payload(change.content());
    }

    private static String payload(ByteBuffer content) {
        byte[] shown = new byte[Math.min(content.remaining(), MAX_SHOWN_BYTES)];
        content.get(0, shown);
        String ellipsis = shown.length < content.remaining() ? " ..." : "";
        return "payload (" + content.remaining() + " bytes): " + HEX.formatHex(shown) + ellipsis;
    }
}
