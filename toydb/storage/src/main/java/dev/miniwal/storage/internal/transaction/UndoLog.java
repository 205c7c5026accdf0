package dev.miniwal.storage.internal.transaction;

import dev.miniwal.storage.spi.lock.Supervisor;
import java.util.ArrayList;
import java.util.List;

/**
 * What it would take to go back to one transaction's savepoints. It is in memory, and empty while there are none.
 * PostgreSQL gives each savepoint a transaction id instead, which a commit record must then list.
 */
public final class UndoLog {
    private static final int ENTRY_BYTES = 160;

    /** A savepoint: how many there are with it, and how long the log was. */
    public record Mark(int depth, int length, long bytes) {}

    private final List<Runnable> steps = new ArrayList<>();
    private final Supervisor supervisor;
    private int depth;
    private long bytes;
    private long reportedBytes;

    UndoLog(Supervisor supervisor) {
        this.supervisor = supervisor;
    }

    public Mark mark() {
        return new Mark(++depth, steps.size(), bytes);
    }

    /** It never fails, since what is to be undone has been done. See {@link #account}. */
    public void add(int extraBytes, Runnable undo) {
        if (depth > 0) {
            steps.add(undo);
            bytes += ENTRY_BYTES + extraBytes;
        }
    }

    /** Tells the supervisor how the log has grown, which may throw. Called between writes. */
    public void account() {
        if (bytes != reportedBytes) {
            supervisor.hold(bytes - reportedBytes);
            reportedBytes = bytes;
        }
    }

    void rollBackTo(Mark mark) {
        while (steps.size() > mark.length) {
            steps.remove(steps.size() - 1).run();
        }
        depth = mark.depth;
        bytes = Math.min(bytes, mark.bytes);
        giveBack();
    }

    public void release(Mark mark) {
        depth = mark.depth - 1;
        if (depth == 0) {
            clear();
        }
    }

    void clear() {
        steps.clear();
        depth = 0;
        bytes = 0;
        giveBack();
    }

    private void giveBack() {
        if (bytes < reportedBytes) {
            account();
        }
    }
}
