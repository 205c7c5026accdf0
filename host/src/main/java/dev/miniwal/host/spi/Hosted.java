package dev.miniwal.host.spi;

/**
 * The engine's {@code StateContext} is one of these. That is how the database comes to share the engine's disk, locks
 * and fate, which it must do to run under a seeded scheduler, and which the API does not offer.
 */
public interface Hosted {
    Host host();
}
