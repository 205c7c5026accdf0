package dev.miniwal.wal.host;

/** Starts threads, blocks them and tells the time. Every wait in an engine, locks and spins too, ends up here. */
public interface Scheduler {
    /** A timeout that never expires. */
    long FOREVER = Long.MAX_VALUE;

    /** Real threads, on the real clock. */
    static Scheduler system() {
        return SystemScheduler.INSTANCE;
    }

    /** A monotonic clock, for timers. */
    long nanoTime();

    /** Runs {@code body} on a new daemon thread. */
    Thread start(String name, Runnable body);

    /** Waits until a thread from {@link #start} has ended. */
    void join(Thread thread);

    /**
     * Blocks until {@link #unpark}, until the timeout, or for no reason at all, so call it in a loop. An unpark that
     * comes first is remembered. An interrupt stays set, and does not make the loop spin.
     */
    void park(long timeoutNanos);

    /** Ends the thread's current or next {@link #park}. */
    void unpark(Thread thread);

    /** Gives way while polling for something that is usually quick. {@code attempt} counts the polls so far. */
    void spin(int attempt);

    /** Marks a place where it matters which thread goes first. A test scheduler may switch threads here. */
    void switchPoint();

    /** Blocks for the whole duration. */
    default void sleep(long nanos) {
        long start = nanoTime();
        for (long left = nanos; left > 0; left = nanos - (nanoTime() - start)) {
            park(left);
        }
    }
}
