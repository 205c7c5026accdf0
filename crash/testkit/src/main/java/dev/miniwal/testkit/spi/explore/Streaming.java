package dev.miniwal.testkit.spi.explore;

import dev.miniwal.testkit.spi.step.LedgerSteps;
import dev.miniwal.testkit.spi.step.ServerSteps;
import java.util.List;
import java.util.Map;

/**
 * Makes up a run with a synchronous standby on a machine of its own. Either machine dies, or both, or the link falters;
 * and in the end the primary's disk is lost, and the standby must have every commit that was acknowledged.
 */
final class Streaming {
    /** What a run without standbys does to the machine in use. */
    interface Troubles {
        void work(int amount);

        void die();

        String anyFault(int reach);

        void crashIfUp();

        void startAmidFaults(String start);

        void promote();
    }

    private static final String STANDBY = "use machine east";
    private static final String PRIMARY = "use machine main";

    private final Trial trial;
    private final Dice dice;
    private final Workload workload;
    private final Troubles troubles;

    Streaming(Trial trial, Dice dice, Workload workload, Troubles troubles) {
        this.trial = trial;
        this.dice = dice;
        this.workload = workload;
        this.troubles = troubles;
    }

    /** The ledger is there, and no fault is set. It ends with the standby promoted and in use. */
    void live(Map<String, String> settings) {
        begin(settings);
        for (int lives = dice.between(2, 8); lives > 0 && !trial.isOver(); lives--) {
            switch (dice.between(1, 5)) {
                case 1, 2 -> primaryDies();
                case 3, 4 -> standbyDies();
                default -> linkFalters();
            }
            trial.play("check standby east");
            trial.play(new LedgerSteps.Check());
            countState();
        }
        failOver();
        countState();
    }

    private void countState() {
        trial.count(Generator.STATES);
        trial.count("state with a streaming standby");
    }

    private void begin(Map<String, String> settings) {
        trial.play("admin> select pg_create_physical_replication_slot('east', true)");
        trial.play(STANDBY);
        settings.forEach((name, value) -> trial.play(new ServerSteps.Assign(name, value)));
        trial.play("set primary_slot_name = east");
        trial.play("set wal_receiver_timeout = 2s");
        trial.play("set wal_retrieve_retry_interval = 100ms");
        trial.play("set max_standby_streaming_delay = " + dice.pick(List.of("0", "10ms", "30s")));
        trial.play("clone main");
        trial.play("start");
        trial.play(PRIMARY);
        trial.play("admin> alter system set synchronous_standby_names = 'east'");
        if (dice.oneIn(4)) {
            trial.play("admin> alter system set synchronous_commit = remote_apply");
        }
        trial.play("admin> alter system set wal_sender_timeout = '3s'");
        trial.play("admin> select pg_reload_conf()");
    }

    private void audit() {
        if (dice.oneIn(2)) {
            trial.play(STANDBY);
            trial.play("auditor audits the ledger &");
            trial.play(PRIMARY);
        }
    }

    private void primaryDies() {
        audit();
        troubles.work(dice.upTo(8) - 1);
        if (dice.oneIn(3)) {
            workload.holdAFlush();
            troubles.crashIfUp();
        } else {
            troubles.die();
        }
        troubles.startAmidFaults("recover");
        workload.restarted();
    }

    /** Commits wait while the standby is down, so they are made in the background. */
    private void standbyDies() {
        audit();
        troubles.work(dice.upTo(4));
        trial.play(STANDBY);
        trial.play(troubles.anyFault(30));
        trial.play(PRIMARY);
        workload.sideBySide();
        workload.sideBySide();
        trial.play(STANDBY);
        troubles.crashIfUp();
        troubles.startAmidFaults("recover");
        trial.play(PRIMARY);
    }

    private void linkFalters() {
        audit();
        trial.play(dice.pick(List.of("cut link to east", "delay link to east by 3ms", "delay link to east by 200ms")));
        workload.sideBySide();
        trial.play("wait " + dice.pick(List.of("10ms", "1s", "5s")));
        trial.play("heal link to east");
    }

    private void failOver() {
        audit();
        troubles.work(dice.upTo(4));
        if (dice.oneIn(3)) {
            trial.play("delay link to east by 3ms");
        }
        workload.sideBySide();
        trial.play("cut power");
        trial.play(STANDBY);
        if (dice.oneIn(2)) {
            troubles.crashIfUp();
            troubles.startAmidFaults("recover");
        }
        troubles.promote();
        trial.count("failover");
    }
}
