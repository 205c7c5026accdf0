package dev.miniwal.testkit.spi.explore;

import dev.miniwal.simdisk.model.Profile;
import dev.miniwal.testkit.spi.stage.Journal;
import dev.miniwal.testkit.spi.step.CheckDamage;
import dev.miniwal.testkit.spi.step.DamageSteps;
import dev.miniwal.testkit.spi.step.FaultSteps;
import dev.miniwal.testkit.spi.step.LedgerSteps;
import dev.miniwal.testkit.spi.step.Moment;
import dev.miniwal.testkit.spi.step.ServerSteps;
import dev.miniwal.testkit.spi.step.SetupSteps;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Makes up one run from a seed: a world, settings, and then several lives of a database, each of which ends badly and is
 * followed by a recovery and a check. It plays each step as it makes it, so it knows what has crashed and who is busy.
 * It does not know which safeguards are off.
 */
final class Generator implements Streaming.Troubles {
    static final String STATES = "crash state";

    private static final int LIVES_AFTER_PROMOTION = 3;
    private static final String LATE_CHECKPOINT = "recovery_checkpoint_threshold";

    /** The first value of each is the one that it has if nobody sets it. */
    private static final List<List<String>> SETTINGS = Stream.of(
                    "wal_preallocate auto off off checkpoint",
                    "wal_recycle on on on off",
                    "wal_recycle_batch on on off",
                    "wal_init_zero on on off",
                    "wal_init_fallocate off off off on",
                    "wal_sync_method fdatasync fdatasync fdatasync fsync open_datasync open_sync",
                    "wal_writer_delay 200ms 200ms 5ms",
                    "wal_writer_flush_after 1MB 1MB 0",
                    "commit_delay 0 0 1000",
                    "wal_compression off off off lz4",
                    "wal_keep_size 0 0 0 2MB",
                    "wal_buffers -1 32kB 64kB 256kB 256kB",
                    "shared_buffers 128MB 128kB 128kB 1MB",
                    "min_wal_size 80MB 2MB 2MB 3MB",
                    "max_wal_size 1GB 3MB 4MB 8MB")
            .map(line -> List.of(line.split(" ", -1)))
            .toList();

    private final Trial trial;
    private final Dice dice;
    private final Workload workload;
    private final Shipping shipping;
    private final Scratchpad scratchpad;
    private final boolean streams;
    private final Map<String, String> settings = new LinkedHashMap<>();
    private int pagesToFill;
    private long cutsAtLastStart;

    /** What a run came to. */
    record Result(Optional<Finding> finding, Map<String, Long> tally) {}

    private Generator(Trial trial, Dice dice, boolean streams) {
        this.streams = streams;
        this.trial = trial;
        this.dice = dice;
        this.workload = new Workload(trial, dice);
        this.scratchpad = new Scratchpad(trial);
        this.shipping = new Shipping(trial, dice, !streams);
    }

    static Result run(long seed, Map<String, String> overrides) {
        Dice dice = new Dice(seed);
        Profile profile = dice.pick(List.of(Profile.STRICT, Profile.STRICT, Profile.STRICT, Profile.EXT4, Profile.COW));
        Trial trial = new Trial(
                List.of(new SetupSteps.Seed(dice.between(1, 9999)), new SetupSteps.DiskProfile(profile)), false);
        try (trial) {
            Generator generator = new Generator(
                    trial, dice, "on".equals(overrides.get("hot_standby")) || Math.floorMod(seed, 6) == 0);
            generator.configure(overrides, Math.floorMod(seed, 5) == 0);
            generator.live();
        }
        return new Result(trial.finding(), trial.stage().tally());
    }

    private void configure(Map<String, String> overrides, boolean checkpointsLate) {
        if (checkpointsLate) {
            settings.put(LATE_CHECKPOINT, "0");
        }

        for (List<String> setting : SETTINGS) {
            String value = dice.pick(setting.subList(1, setting.size()));
            if (!value.equals(setting.get(1))) {
                settings.put(setting.get(0), value);
            }
        }
        settings.putAll(shipping.settings());
        settings.putAll(overrides);
        settings.forEach((name, value) -> trial.play(new ServerSteps.Assign(name, value)));
        if (dice.oneIn(4)) {
            trial.play("disk speed " + dice.pick(List.of("local-nvme", "network-ssd")));
        }
    }

    private void live() {
        if (dice.oneIn(8)) {
            startAmidFaults("start");
        }
        trial.play(new LedgerSteps.Create());
        if (dice.oneIn(2)) {
            trial.play(new LedgerSteps.CreateTickets());
            workload.allowTicketsAndTables();
            if (dice.oneIn(2)) {
                trial.play(new LedgerSteps.CreateIndexes());
                trial.count("run with indexes");
            }
        }
        if (streams) {
            new Streaming(trial, dice, workload, this).live(settings);
        }
        shipping.begin(workload, settings);
        boolean decays = dice.oneIn(2) && !streams;
        if (!decays && !streams && dice.oneIn(3)) {
            scratchpad.create(workload);
        }
        boolean checkpointed = false;
        for (int lives = streams ? 1 : dice.between(6, 16); lives > 0 && !trial.isOver(); lives--) {
            if (lives == LIVES_AFTER_PROMOTION && shipping.hasStandby()) {
                shipping.failOver(workload);
                promote();
            }
            workload.restarted();
            // The ledger itself must not be lost with the log, so a checkpoint comes first.
            if (decays && checkpointed && !shipping.hasStandby() && (lives == 1 || dice.oneIn(5))) {
                if (!survivesDamage()) {
                    return;
                }
                continue;
            }
            if (pagesToFill == 0 && dice.oneIn(8)) {
                pagesToFill = 4;
            }
            if (pagesToFill > 0) {
                dieAtThePageBoundary(--pagesToFill % 2 == 1);
            } else if (dice.oneIn(shipping.isArchiving() ? 3 : 20)) {
                dieClearingOldSegments();
            } else {
                work(dice.upTo(8) - 1);
                die();
            }
            startAmidFaults("recover");
            trial.play(new LedgerSteps.Check());
            shipping.check();
            scratchpad.check();
            trial.count(STATES);
            checkpointed = true;
        }
    }

    /** A life that ends in damage at rest. Says whether the directory is sound afterwards, so that the run can go on. */
    private boolean survivesDamage() {
        if (settings.containsKey(LATE_CHECKPOINT)) {
            // The model takes what a recovery showed to be saved, and so out of the damage's reach.
            trial.play("admin> checkpoint");
        }
        work(dice.between(1, 8));
        if (dice.oneIn(2)) {
            workload.saveAhead();
        } else {
            die();
        }
        crashIfUp();
        shipping.end(workload);
        trial.count(STATES);
        Decay decay = new Decay(trial, dice);
        boolean inTheLog = !trial.isOver() && !dice.oneIn(3);
        boolean keptItsSize = inTheLog && decay.strikeTheLog();
        if (!inTheLog && !trial.isOver()) {
            decay.strikeAnyFile();
        }
        trial.play(new CheckDamage());
        trial.count(trial.isUp() ? "damage recovered from" : "damage refused");
        if (!inTheLog || trial.isUp()) {
            return keptItsSize;
        }
        if (dice.oneIn(4)) {
            trial.play(anyFault(20));
            trial.play(new DamageSteps.Salvage());
            trial.play(crash(""));
            heal();
        }
        trial.play(new DamageSteps.Salvage());
        trial.count(trial.stage().quarantined().isEmpty() ? "salvage" : "salvage with a table ahead");
        startAmidFaults("recover");
        trial.play(new DamageSteps.CheckSalvage());
        return true;
    }

    @Override
    public void promote() {
        while (!trial.isOver() && trial.stage().server().database().engine().isInRecovery()) {
            boolean faulty = dice.oneIn(2);
            if (faulty) {
                trial.play(anyFault(60));
            }
            trial.play("admin> select pg_promote()");
            if (faulty) {
                trial.count(trial.isUp() ? "crash just after promotion" : "promotion interrupted");
                crashIfUp();
                startAmidFaults("recover");
            }
        }
        trial.play(new LedgerSteps.Check());
        trial.count("promotion");
    }

    @Override
    public void work(int amount) {
        for (int i = 0; i < amount && trial.isUp(); i++) {
            workload.someWork();
        }
    }

    /** One life tears a flush that spans two pages. The next writes just up to what that left, and no further. */
    private void dieAtThePageBoundary(boolean crossing) {
        workload.fillThePage();
        if (crossing) {
            trial.play("cut power before the next sync of pg_wal/*");
            workload.commit();
        } else {
            trial.play("wait 1s");
        }
        crashIfUp();
    }

    /** A checkpoint changes many names, in two directories if it archives, and any of them may be lost. */
    private void dieClearingOldSegments() {
        for (int segments = dice.between(1, 3); segments > 0; segments--) {
            workload.moveOnASegment();
        }
        trial.play("wait 100ms");
        trial.play("cut power before the next sync of pg_wal");
        trial.play("admin> checkpoint");
        crashIfUp();
    }

    @Override
    public void die() {
        switch (dice.between(1, 15)) {
            case 1, 2, 3, 4 -> workInto(crash(timing(12)));
            case 5, 6 -> workInto("fail " + failingMoment(4));
            case 7 -> workInto("fill disk, leaving " + dice.pick(List.of("0", "8kB", "100kB", "1100kB")));
            case 8, 9, 10, 11 -> {
                workload.race();
                trial.play(dice.pick(List.of("cut power", "cut power, keeping nothing")));
            }
            case 12 -> shutDown();
            case 13, 14 -> {
                trial.play(dice.pick(List.of("fail", "kill before")) + " the next sync of pg_wal/*");
                workload.commit();
            }
            default -> workload.commit();
        }
        crashIfUp();
    }

    private void workInto(String fault) {
        trial.play(fault);
        work(dice.between(2, 6));
        if (dice.oneIn(3)) {
            heal();
            workload.commit();
        }
    }

    private void shutDown() {
        if (dice.oneIn(2)) {
            trial.play(anyFault(20));
        }
        if (trial.isUp()) {
            trial.play(new ServerSteps.Stop());
            trial.count("shutdown");
            scratchpad.stopped();
        }
    }

    /** A database that has stopped itself may be started again as it is, with its page cache as the failure left it. */
    @Override
    public void crashIfUp() {
        if (trial.isUp() || dice.oneIn(8)) {
            trial.play(crash(""));
        }
        heal();
    }

    @Override
    public void startAmidFaults(String start) {
        // Without a power cut, recovery reads from the page cache what the disk may not have. That is the time to cut.
        while (dice.oneIn(cutsSoFar() == cutsAtLastStart ? 2 : 8) && !trial.isOver()) {
            cutsAtLastStart = cutsSoFar();
            trial.play(anyFault(30));
            trial.play(start);
            trial.count(trial.isUp() ? "crash just after recovery" : "recovery interrupted");
            crashIfUp();
        }
        cutsAtLastStart = cutsSoFar();
        trial.play(start);
    }

    private long cutsSoFar() {
        return trial.stage().journal().tally().getOrDefault(Journal.POWER_CUTS, 0L);
    }

    private void heal() {
        if (!trial.stage().mishaps().isCalm()) {
            trial.play(new FaultSteps.Heal());
        }
    }

    @Override
    public String anyFault(int reach) {
        return dice.oneIn(3) ? dice.oneIn(4) ? "fill disk" : "fail " + failingMoment(reach / 2) : crash(timing(reach));
    }

    private String crash(String timing) {
        return dice.oneIn(4)
                ? "kill" + timing
                : "cut power" + timing
                        + dice.pick(List.of("", "", "", "", ", keeping nothing", ", keeping everything"));
    }

    private String timing(int reach) {
        return dice.oneIn(2)
                ? " before " + new Moment(dice.between(1, reach / 3), Moment.Call.SYNC, "")
                : " after " + new Moment(dice.between(1, reach), Moment.Call.CHANGE, "");
    }

    private Moment failingMoment(int reach) {
        return switch (dice.between(1, 6)) {
            case 1, 2 -> new Moment(dice.upTo(2), Moment.Call.SYNC, "pg_wal/*");
            case 3 -> new Moment(1, Moment.Call.SYNC, "pg_wal");
            case 4 -> new Moment(dice.between(1, 4 * reach), Moment.Call.OPERATION, "");
            default -> new Moment(dice.between(1, reach), Moment.Call.SYNC, "");
        };
    }
}
