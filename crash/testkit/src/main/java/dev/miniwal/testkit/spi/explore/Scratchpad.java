package dev.miniwal.testkit.spi.explore;

/** An unlogged table that clients fill beside the ledger. A crash must leave it empty, and a stop whole or empty. */
final class Scratchpad {
    private static final int BATCH = 150;

    private final Trial trial;
    private boolean exists;
    private boolean wasStopped;

    Scratchpad(Trial trial) {
        this.trial = trial;
    }

    void create(Workload workload) {
        trial.play("admin> create unlogged table scratch (id serial primary key, filler text)");
        workload.addChore(
                "> insert into scratch (filler) select repeat('x', 500) from generate_series(1, " + BATCH + ")");
        exists = true;
    }

    /** The database was told to stop cleanly, which a fault may have cut short. */
    void stopped() {
        wasStopped = true;
    }

    /** After a recovery. The query fails if the table is not as it must be. */
    void check() {
        if (exists) {
            trial.play("admin> select 1 / (count(*)" + (wasStopped ? " % " + BATCH : "") + " = 0)::int from scratch");
            trial.count("unlogged table read after a recovery");
        }
        wasStopped = false;
    }
}
