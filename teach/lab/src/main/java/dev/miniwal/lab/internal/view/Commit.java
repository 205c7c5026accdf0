package dev.miniwal.lab.internal.view;

/** A COMMIT record, and what its client has been told. */
final class Commit {
    final String owner;
    final long startLsn;
    final long endLsn;
    final long insertedNanos;
    Fates.Told told = Fates.Told.NOTHING;
    boolean stalled;

    Commit(String owner, long startLsn, long endLsn, long insertedNanos) {
        this.owner = owner;
        this.startLsn = startLsn;
        this.endLsn = endLsn;
        this.insertedNanos = insertedNanos;
    }
}
