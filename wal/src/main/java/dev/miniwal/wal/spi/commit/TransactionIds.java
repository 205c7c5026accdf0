package dev.miniwal.wal.spi.commit;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Gives out 64-bit transaction ids. A record holds the low half, of which 0, 1 and 2 are reserved.
 *
 * <p>In PostgreSQL: {@code GetNewTransactionId}. Here the state sees full ids, so nothing is ever frozen.
 */
public final class TransactionIds {
    public static final long FIRST = 3;

    private final AtomicLong next = new AtomicLong(FIRST);
    private final AtomicInteger active = new AtomicInteger();

    /** The full id with this low half that is nearest to a known one. A low half of 0 means none, and stays 0. */
    public static long widen(long lowHalf, long near) {
        return lowHalf == 0 ? 0 : near + ((int) lowHalf - (int) near);
    }

    public void continueFrom(long id) {
        next.set(id);
    }

    public long next() {
        return next.get();
    }

    long begin() {
        active.incrementAndGet();
        long id = next.getAndIncrement();
        while (Integer.toUnsignedLong((int) id) < FIRST) {
            id = next.getAndIncrement();
        }
        return id;
    }

    void end() {
        active.decrementAndGet();
    }

    public int active() {
        return active.get();
    }
}
