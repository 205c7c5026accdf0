package dev.miniwal.engine.spi.standby;

import dev.miniwal.wal.Lsn;
import java.time.Instant;
import java.util.Optional;

/** Looks at a standby's replay, and pauses it. Safe for any thread. */
public interface ReplayControl {
    /** PostgreSQL's three answers to whether replay is paused. */
    enum Pause {
        NOT_PAUSED,
        PAUSE_REQUESTED,
        PAUSED
    }

    /** Resuming a recovery that has reached its target ends it. */
    void pause(boolean wanted);

    Pause pauseState();

    /** How far log has been streamed and flushed since the engine opened, if any has. */
    Optional<Lsn> receivedLsn();

    /** When the last commit that was replayed had been made. */
    Optional<Instant> lastCommitTime();
}
