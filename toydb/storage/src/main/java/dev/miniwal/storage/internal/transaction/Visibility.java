package dev.miniwal.storage.internal.transaction;

/** What one statement sees. The statements of a transaction are its commands, numbered in order. */
public final class Visibility implements AutoCloseable {
    /** Which commits it sees, and whether locking a row that the transaction's pinned snapshot has missed is an error. */
    enum Kind {
        LATEST,
        PINNED,
        /** It sees the latest commits, for a transaction that is pinned. */
        LATEST_OF_PINNED
    }

    private final Kind kind;
    private final Participant owner;
    final MvccSnapshot moment;
    private final int command;

    Visibility(Participant owner, MvccSnapshot moment, int command, Kind kind) {
        this.kind = kind;
        this.owner = owner;
        this.moment = moment;
        this.command = command;
    }

    public Participant owner() {
        return owner;
    }

    public boolean isPinned() {
        return kind == Kind.PINNED;
    }

    public boolean failsOnConflict() {
        return kind != Kind.LATEST;
    }

    /** False if it is pinned to a moment before a transaction's commit. */
    public boolean hasAlwaysSeen(long id) {
        return !isPinned() || moment.hasCommitted(id);
    }

    public int command() {
        return command;
    }

    /** Whether it sees what that command of that transaction did. */
    public boolean sees(long id, int byCommand) {
        return owner.is(id) ? byCommand < command : moment.hasCommitted(id);
    }

    @Override
    public void close() {
        owner.close(this);
    }
}
