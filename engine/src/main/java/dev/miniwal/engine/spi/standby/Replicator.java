package dev.miniwal.engine.spi.standby;

import dev.miniwal.archive.spi.restore.IncomingLog;
import dev.miniwal.host.spi.Host;
import java.util.Optional;

/** Ships an engine's log to standbys, and fetches it from a primary. This one does neither. */
public interface Replicator {
    /** A stream from a primary, on a thread of its own. */
    interface Receiver {
        /** Whether it has ended by itself. */
        boolean isOver();

        /** Replay has come this far. */
        void replayed(long lsn);

        /** Ends it, and waits until all that it wrote is flushed. */
        void stop();
    }

    /** Comes before recovery. */
    default void attach(Host host, ShippedLog log) {}

    /** Whom to stream from, in any form that changes when that does. Empty for nobody. */
    default String primary() {
        return "";
    }

    /** Starts to fill {@code incoming}, unless a reload has just taken the primary away. It runs {@code ended} when it is over. */
    default Optional<Receiver> receive(IncomingLog incoming, Runnable ended) {
        return Optional.empty();
    }

    /** The settings have been read again. */
    default void reloaded() {}

    /** The last record has been written, at a clean stop. This is the time to hand it over. */
    default void drain(long endLsn) {}

    /** The engine has stopped. Returns when the threads that this started have ended. */
    default void stop() {}
}
