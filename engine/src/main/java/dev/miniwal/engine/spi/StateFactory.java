package dev.miniwal.engine.spi;

import dev.miniwal.engine.state.DurableState;
import dev.miniwal.host.spi.Host;

/**
 * Makes a state that shares the engine's disk, locks and fate. The toy database must, to run under a seeded scheduler.
 * The API does not offer that.
 */
@FunctionalInterface
public interface StateFactory {
    DurableState create(Host host);
}
