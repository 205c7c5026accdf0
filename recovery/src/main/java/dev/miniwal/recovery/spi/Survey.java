package dev.miniwal.recovery.spi;

import dev.miniwal.wal.DamagedLogException;
import dev.miniwal.wal.spi.read.LogEnd;
import java.util.List;
import java.util.Optional;

/**
 * What the first reading of the log found.
 *
 * <p>PostgreSQL knows some of this only after replay, as {@code EndOfWalRecoveryInfo}.
 *
 * @param resumeAt where new records will go, which is mostly the end
 * @param nextXid an id above that of every transaction seen
 * @param shutDown whether the engine stopped cleanly, so that there is nothing to replay
 * @param foreignSegments files, from the redo point's on, that belong to some other log
 * @param provedLsn how far the log is known to have gone: to its end, or further if a witness says so
 * @param damage set if the log must be refused
 */
public record Survey(
        LogEnd end,
        LogEnd resumeAt,
        long records,
        long nextXid,
        boolean shutDown,
        TailScan tail,
        List<Long> foreignSegments,
        long provedLsn,
        Optional<DamagedLogException> damage) {

    public Survey requireUndamaged() {
        if (damage.isPresent()) {
            throw damage.get();
        }
        return this;
    }
}
