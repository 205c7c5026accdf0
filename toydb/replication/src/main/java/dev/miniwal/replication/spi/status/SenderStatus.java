package dev.miniwal.replication.spi.status;

import dev.miniwal.replication.spi.link.StandbyReport;

/** A row of {@code pg_stat_replication}. A position of 0 is not known yet. */
public record SenderStatus(
        int id,
        String applicationName,
        State state,
        long sentLsn,
        StandbyReport progress,
        int priority,
        SyncState syncState) {
    public enum State {
        STARTUP,
        BACKUP,
        CATCHUP,
        STREAMING
    }

    public enum SyncState {
        ASYNC,
        POTENTIAL,
        SYNC,
        QUORUM
    }
}
