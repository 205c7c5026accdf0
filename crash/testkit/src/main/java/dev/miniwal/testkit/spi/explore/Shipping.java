package dev.miniwal.testkit.spi.explore;

import dev.miniwal.testkit.spi.step.CheckArchive;
import dev.miniwal.testkit.spi.step.Grammar;
import dev.miniwal.testkit.spi.step.ServerSteps;
import dev.miniwal.testkit.spi.step.Step;
import java.util.Map;
import java.util.TreeMap;

/**
 * Makes up what a run does with its log besides recovering from it: an archive, a slot, and a standby that is made from
 * a backup, follows through every crash, and in the end takes over.
 */
final class Shipping {
    static final Step CREATE_SLOT = Grammar.parse("admin> select pg_create_physical_replication_slot('reader', true)");
    static final Step START_BACKUP = Grammar.parse("admin> select pg_backup_start('standby')");

    private final Trial trial;
    private final boolean archiving;
    private boolean slot;
    private boolean standby;
    private boolean ended;

    Shipping(Trial trial, Dice dice, boolean wanted) {
        this.trial = trial;
        this.archiving = dice.oneIn(3) && wanted;
        this.slot = dice.oneIn(5) && wanted;
        this.standby = archiving && dice.oneIn(3);
    }

    Map<String, String> settings() {
        return archiving ? new TreeMap<>(Map.of("archive_mode", "on", "archive_directory", "/archive")) : Map.of();
    }

    /** The ledger is there, and no fault is set. */
    void begin(Workload workload, Map<String, String> settings) {
        if (slot) {
            trial.play(CREATE_SLOT);
            workload.addChore("> select pg_replication_slot_advance('reader', pg_current_wal_flush_lsn())");
        }
        standby &= isArchiving();
        if (standby) {
            trial.play(START_BACKUP);
            workload.sideBySide();
            trial.play("copy data to standby");
            trial.play("admin> select pg_backup_stop()");
            trial.play("create standby/standby.signal");
            trial.play("use standby");
            settings.forEach((name, value) -> trial.play(new ServerSteps.Assign(name, value)));
            trial.play("set wal_retrieve_retry_interval = 100ms");
            trial.play("start");
            trial.play("use data");
        }
    }

    /** The database has recovered, and no fault is set. */
    void check() {
        if (isArchiving() && !ended) {
            trial.play(new CheckArchive());
        }
        if (slot) {
            trial.play("admin> select restart_lsn from pg_replication_slots");
            trial.play("remember restart_lsn");
            trial.play(
                    "admin> select count(*) from pg_get_wal_records_info('${restart_lsn}', pg_current_wal_flush_lsn())");
            trial.count("log read from a slot");
        }
        if (standby) {
            trial.play("use standby");
            trial.play(trial.isUp() ? "wait 250ms" : "recover");
            trial.play("use data");
        }
    }

    /** Damage may leave a gap in the archive, and lose the slot. Neither is checked from now on. */
    void end(Workload workload) {
        workload.dropChores();
        slot = false;
        ended = true;
    }

    boolean hasStandby() {
        return standby;
    }

    /** Ships all of the log, ends the primary, and turns to the standby, which has yet to be promoted. */
    void failOver(Workload workload) {
        trial.play("admin> select pg_switch_wal()");
        trial.play("admin> checkpoint");
        trial.play(new CheckArchive());
        trial.play("kill");
        trial.play("use standby");
        workload.dropChores();
        standby = false;
        slot = false;
    }

    /** Settings given from outside may have turned it off, or on. */
    boolean isArchiving() {
        Map<String, String> set = trial.stage().server().settings();
        return "on".equals(set.get("archive_mode"))
                && !set.getOrDefault("archive_directory", "").isEmpty();
    }
}
