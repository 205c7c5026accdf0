package dev.miniwal.wal.spi.format;

import dev.miniwal.wal.LogRecord;
import java.util.Arrays;
import java.util.Optional;

/**
 * The records that the engine itself writes. All but the last are PostgreSQL's, payloads included.
 *
 * <p>PostgreSQL has its numbers in {@code pg_control.h} and {@code xact.h}, with many more that miniwal never writes.
 */
public enum RecordKind {
    CHECKPOINT_SHUTDOWN(ResourceManagers.XLOG, 0x00),
    CHECKPOINT_ONLINE(ResourceManagers.XLOG, 0x10),
    SWITCH(ResourceManagers.XLOG, 0x40),
    BACKUP_END(ResourceManagers.XLOG, 0x50),
    RESTORE_POINT(ResourceManagers.XLOG, 0x70),
    OVERWRITE_CONTRECORD(ResourceManagers.XLOG, 0xD0),
    CHECKPOINT_REDO(ResourceManagers.XLOG, 0xE0),
    COMMIT(ResourceManagers.TRANSACTION, 0x00),
    ABORT(ResourceManagers.TRANSACTION, 0x20),
    MESSAGE(ResourceManagers.LOGICAL_MESSAGE, 0x00),
    CHANGE(ResourceManagers.NAMED, 0x00);

    /** PostgreSQL spends the top bit of a transaction record's type on a flag. */
    private static final int TRANSACTION_TYPE_MASK = 0x70;

    private final int resourceManager;
    private final int type;

    RecordKind(int resourceManager, int type) {
        this.resourceManager = resourceManager;
        this.type = type;
    }

    public static Optional<RecordKind> of(LogRecord record) {
        return Arrays.stream(values()).filter(kind -> kind.matches(record)).findFirst();
    }

    public boolean matches(LogRecord record) {
        int mask = resourceManager == ResourceManagers.TRANSACTION ? TRANSACTION_TYPE_MASK : RecordHeader.TYPE_MASK;
        return record.resourceManager() == resourceManager && (record.type() & mask) == type;
    }

    public int resourceManager() {
        return resourceManager;
    }

    public int type() {
        return type;
    }
}
