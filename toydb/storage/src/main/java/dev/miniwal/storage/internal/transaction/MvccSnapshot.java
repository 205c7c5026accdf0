package dev.miniwal.storage.internal.transaction;

import java.util.Arrays;
import java.util.function.LongPredicate;

/** Which transactions had ended at one instant. Immutable. */
public final class MvccSnapshot {
    private final CommitLog commits;
    private final long nextId;

    /** Ascending. */
    private final long[] running;

    /** A standby does not know what runs. It knows which commits it has replayed since this instant. */
    private final LongPredicate committedLater;

    /** An instant at which nothing runs. */
    public MvccSnapshot(CommitLog commits, long nextId) {
        this(commits, nextId, new long[0]);
    }

    /** An instant of replay. */
    MvccSnapshot(CommitLog commits, long nextId, LongPredicate committedLater) {
        this(commits, nextId, new long[0], committedLater);
    }

    private MvccSnapshot(CommitLog commits, long nextId, long[] running) {
        this(commits, nextId, running, id -> false);
    }

    private MvccSnapshot(CommitLog commits, long nextId, long[] running, LongPredicate committedLater) {
        this.committedLater = committedLater;
        this.commits = commits;
        this.nextId = nextId;
        this.running = running;
    }

    MvccSnapshot afterBegin(long id) {
        long[] more = Arrays.copyOf(running, running.length + 1);
        more[running.length] = id;
        return new MvccSnapshot(commits, id + 1, more);
    }

    MvccSnapshot afterEnd(long id) {
        int index = Arrays.binarySearch(running, id);
        long[] fewer = Arrays.copyOf(running, running.length - 1);
        System.arraycopy(running, index + 1, fewer, index, fewer.length - index);
        return new MvccSnapshot(commits, nextId, fewer);
    }

    public boolean isRunning(long id) {
        return Arrays.binarySearch(running, id) >= 0;
    }

    public boolean hasEnded(long id) {
        return id < nextId && !isRunning(id);
    }

    public boolean hasCommitted(long id) {
        return hasEnded(id) && commits.isCommitted(id) && !committedLater.test(id);
    }

    /** Whether a transaction has had this id. */
    public boolean hasBegun(long id) {
        return id < nextId;
    }

    /** Only for an id that was given out before this instant. */
    public boolean hasAborted(long id) {
        return !isRunning(id) && !commits.isCommitted(id);
    }
}
