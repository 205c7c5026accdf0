package dev.miniwal.checkpointer;

import dev.miniwal.wal.Lsn;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * One replication slot at one moment.
 *
 * @param active whether a reader follows it now
 * @param restartLsn the position from which it keeps the log, unless it is unused or lost
 * @param safeBytes how much more can be logged before {@code max_slot_wal_keep_size} endangers it, if that is set
 */
public record SlotStatus(String name, boolean active, Optional<Lsn> restartLsn, State state, OptionalLong safeBytes) {
    /** PostgreSQL's {@code wal_status}. */
    public enum State {
        /** It keeps nothing yet. */
        UNUSED,

        /** What it keeps is within {@code max_wal_size}. */
        RESERVED,

        /** It keeps more than {@code max_wal_size}. */
        EXTENDED,

        /** It wants more than {@code max_slot_wal_keep_size}, and will be lost at the next checkpoint. */
        UNRESERVED,

        /** Log that it needed is gone. It can only be dropped. */
        LOST
    }
}
