package dev.miniwal.storage.spi.lock;

import dev.miniwal.wal.host.Scheduler;

/** Whoever runs a session, and decides how long it may wait and how much it may hold. */
public interface Supervisor {
    /** Throws to end the work. It runs when a wait begins, after each wake, and between the pages of a scan or a vacuum. */
    void checkCancelled();

    /** How long a wait for a lock that begins now may take. */
    default long patienceNanos() {
        return Scheduler.FOREVER;
    }

    /** What to throw when it has taken that long. */
    default RuntimeException timedOut() {
        return new IllegalStateException("an endless wait has ended");
    }

    /** Hears of the memory that undoing a savepoint's work takes, or if negative gives back. It may throw. */
    default void hold(long bytes) {}

    /** A commit is in the log, and nobody sees it until this returns or throws. */
    default void awaitStandbys(long commitEndLsn) {}
}
