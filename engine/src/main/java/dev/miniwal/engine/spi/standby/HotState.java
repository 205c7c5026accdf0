package dev.miniwal.engine.spi.standby;

import java.util.function.LongSupplier;

/** A state that answers queries while it is being replayed. */
@FunctionalInterface
public interface HotState {
    /**
     * From now on the state is that of one moment of the log. Called between two records, on the thread that replays.
     *
     * @param behindNanos for that thread: how long it is since replay had nothing to do
     */
    void consistent(LongSupplier behindNanos);
}
