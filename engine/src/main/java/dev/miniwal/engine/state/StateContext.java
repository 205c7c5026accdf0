package dev.miniwal.engine.state;

import dev.miniwal.engine.settings.Settings;
import java.nio.file.Path;
import java.util.Optional;

/** What a {@link DurableState} may use of the engine, from before recovery until the engine stops. Safe for any thread. */
public interface StateContext {
    /** The data directory. The names {@code pg_*}, {@code backup_label*}, {@code *.signal}, {@code salvaged} and {@code miniwal.*} are the engine's. */
    Path directory();

    /** The settings as they are now. */
    Settings settings();

    /** Whether a checkpoint has saved this state, so that missing files mean damage and not a first start. */
    boolean wasSaved();

    /** What a salvage has given up, if this is the start that recovers from it. No later start is told. */
    default Optional<LogGap> gap() {
        return Optional.empty();
    }

    /** An id above that of every transaction so far. It is known once replay is over. */
    long nextTransactionId();

    /**
     * The safeguard {@code wal_before_data}: call it before writing anything that a record changed, with that record's
     * end. Otherwise a crash could leave the change on disk and no trace of it in the log. The call also leaves a
     * witness, so that a log which is later damaged before that position is refused.
     */
    void flushLogBeforeWriting(long lsn);
}
