package dev.miniwal.database.internal.session;

import static dev.miniwal.database.internal.SqlState.LOCK_NOT_AVAILABLE;
import static dev.miniwal.database.internal.SqlState.QUERY_CANCELED;

import dev.miniwal.database.internal.function.SqlSettings;
import dev.miniwal.database.sql.SqlException;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.wal.host.Scheduler;
import java.time.Duration;

/** Ends one session's statement: on a cancel, at {@code statement_timeout}, or when a wait reaches {@code lock_timeout}. */
final class Timeouts {
    /** The clock is slower to read than the flag. */
    private static final int CHECKS_PER_LOOK = 64;

    private final Scheduler scheduler;
    private volatile boolean cancelled;
    /** What is left to the statement, which only counts while it works, or {@link Scheduler#FOREVER}. */
    private long leftNanos = Scheduler.FOREVER;

    private long lockNanos = Scheduler.FOREVER;
    private long lookedAt;
    private int checks;

    Timeouts(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    void cancel() {
        cancelled = true;
    }

    /** Also forgets a cancel that came between statements. */
    void reset() {
        cancelled = false;
        leftNanos = Scheduler.FOREVER;
    }

    void start(Settings settings) {
        leftNanos = nanosOf(settings.get(SqlSettings.STATEMENT_TIMEOUT));
        lockNanos = nanosOf(settings.get(SqlSettings.LOCK_TIMEOUT));
        resume();
    }

    private static long nanosOf(Duration timeout) {
        return timeout.isZero() ? Scheduler.FOREVER : timeout.toNanos();
    }

    /** The time since the statement last worked was its client's. */
    void resume() {
        lookedAt = leftNanos == Scheduler.FOREVER ? 0 : scheduler.nanoTime();
    }

    /** Counts the time since the last look, and returns what is left. */
    long look() {
        if (leftNanos != Scheduler.FOREVER) {
            long now = scheduler.nanoTime();
            leftNanos -= now - lookedAt;
            lookedAt = now;
        }
        return leftNanos;
    }

    boolean isCancelled() {
        return cancelled;
    }

    boolean isOver() {
        return cancelled || look() <= 0;
    }

    void check() {
        if (cancelled
                || (leftNanos != Scheduler.FOREVER && (++checks % CHECKS_PER_LOOK == 0 ? look() : leftNanos) <= 0)) {
            throw failure();
        }
    }

    long patienceNanos() {
        return Math.max(0, Math.min(lockNanos, look()));
    }

    SqlException failure() {
        return cancelled
                ? Failures.cancelled()
                : look() <= 0
                        ? QUERY_CANCELED.error("canceling statement due to statement timeout")
                        : LOCK_NOT_AVAILABLE.error("canceling statement due to lock timeout");
    }
}
