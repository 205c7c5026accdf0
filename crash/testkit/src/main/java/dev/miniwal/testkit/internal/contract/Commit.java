package dev.miniwal.testkit.internal.contract;

/** What the model knows of one transaction: only what its client could. */
public final class Commit {
    /** What must be true of it at a check. */
    enum Standing {
        /** It has not returned, or it failed with "outcome unknown". */
        IN_DOUBT,
        /** It returned without waiting for the disk, so a crash may take it. */
        UNPROMISED,
        ACKNOWLEDGED,
        /** It was promised, and then its log was damaged where nothing can prove that, or was given up by a salvage. */
        FORFEIT,
        /** Nobody was promised it, but a recovery kept it and a check saw that. */
        RECOVERED,
        ROLLED_BACK,
        /** A recovery left it out, and a check saw that. */
        DROPPED
    }

    final int number;
    final Posting posting;
    /** Which run of the database it was in. */
    final int life;

    final long beganAt;
    long returnedAt = Long.MAX_VALUE;
    /** The serial number that it was given, or 0. */
    long ticket;

    Standing standing = Standing.IN_DOUBT;

    Commit(int number, Posting posting, int life, long beganAt) {
        this.number = number;
        this.posting = posting;
        this.life = life;
        this.beganAt = beganAt;
    }

    Commit copy() {
        Commit copy = new Commit(number, posting, life, beganAt);
        copy.returnedAt = returnedAt;
        copy.ticket = ticket;
        copy.standing = standing;
        return copy;
    }

    public int number() {
        return number;
    }

    /** Whether its client had been told that it is durable before another began. */
    public boolean wasAcknowledgedBefore(Commit other) {
        return standing == Standing.ACKNOWLEDGED && returnedAt < other.beganAt;
    }

    public boolean isAcknowledged() {
        return standing == Standing.ACKNOWLEDGED;
    }

    @Override
    public String toString() {
        return "commit " + number + " by " + posting.owner();
    }
}
