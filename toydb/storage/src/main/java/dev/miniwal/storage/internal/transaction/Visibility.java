package dev.miniwal.storage.internal.transaction;

/** What one statement sees. The statements of a transaction are its commands, numbered from 0. */
public final class Visibility implements AutoCloseable {
    private final Participant owner;
    final MvccSnapshot moment;
    private final int command;

    Visibility(Participant owner, MvccSnapshot moment, int command) {
        this.owner = owner;
        this.moment = moment;
        this.command = command;
    }

    public Participant owner() {
        return owner;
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
