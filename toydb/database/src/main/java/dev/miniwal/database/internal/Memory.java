package dev.miniwal.database.internal;

import static dev.miniwal.database.internal.SqlState.OUT_OF_MEMORY;

import java.util.concurrent.atomic.AtomicLong;

/**
 * What the statements of one database may fill the heap with, together. The rest is for cached pages, the log and
 * garbage. For any thread.
 */
public final class Memory {
    /** Shares are taken in steps, so that most rows cost no atomic operation. */
    private static final long STEP_BYTES = 64 << 10;

    private final long limit;
    private final AtomicLong taken = new AtomicLong();

    public Memory(long limit) {
        this.limit = limit;
    }

    public Share newShare() {
        return new Share();
    }

    /** What one statement or transaction holds. For one thread at a time. */
    public final class Share {
        private long held;
        private long reserved;

        private Share() {}

        /** Takes more, or if negative gives some back. Returns false, having changed nothing, if it does not fit. */
        public boolean tryHold(long bytes) {
            long lacking = held + bytes - reserved;
            if (lacking > STEP_BYTES || lacking < -STEP_BYTES) {
                if (taken.addAndGet(lacking) > limit && lacking > 0) {
                    taken.addAndGet(-lacking);
                    return false;
                }
                reserved += lacking;
            }
            held += bytes;
            return true;
        }

        public void hold(long bytes, String purpose) {
            if (!tryHold(bytes)) {
                throw OUT_OF_MEMORY
                        .error(purpose + " needs more memory than is left of total_work_mem (" + (limit >> 20)
                                + "MB), which all sessions share")
                        .withHint("Do less in one statement, or give the JVM a larger heap.");
            }
        }

        public void release() {
            if (reserved != 0) {
                taken.addAndGet(-reserved);
            }
            reserved = 0;
            held = 0;
        }
    }
}
