package dev.miniwal.testkit.spi.explore;

import dev.miniwal.testkit.spi.step.WaitSteps;
import dev.miniwal.wal.InjectionPoint;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Makes up what the clients do: alone, side by side, or while one thread is held in the middle of a protocol. */
final class Workload {
    private static final List<String> CLIENTS = List.of("alice", "bob", "carol", "dave");
    private static final String CHECKPOINT = "> checkpoint";
    private static final String SWITCH = "> select pg_switch_wal()";
    private static final String PREALLOCATE = "> select pg_wal_preallocate('2MB')";
    private static final String TRIM = "> select pg_wal_trim()";

    /** Where a change has been made and is not yet safe, and yet others may work on. */
    private static final List<InjectionPoint> WIDEST_WINDOWS = List.of(
            InjectionPoint.RECYCLE_BEFORE_SYNC, InjectionPoint.CREATE_BEFORE_SYNC, InjectionPoint.COMMIT_BEFORE_MARK);

    private final Trial trial;
    private final Dice dice;
    /** Records of equal size line up with those that a crash left behind, so a run has a favourite. */
    private final int usualBytes;

    private final List<String> chores = new ArrayList<>();
    private final Set<InjectionPoint> held = EnumSet.noneOf(InjectionPoint.class);

    /** Who took the last chore. Two at once could overtake each other, and a slot rightly refuses to go back. */
    private String caretaker = CLIENTS.get(0);

    private boolean ticketsAndTables;

    Workload(Trial trial, Dice dice) {
        this.trial = trial;
        this.dice = dice;
        this.usualBytes = dice.pick(List.of(20, 100, 100, 1500, 1500, 7000));
    }

    /** The database has started, so nothing is held. */
    void restarted() {
        held.clear();
    }

    /** Adds to the upkeep that clients do now and then. */
    void addChore(String work) {
        chores.add(work);
    }

    void dropChores() {
        chores.clear();
    }

    /** From now on clients also contend for one row, and make, empty and drop tables. */
    void allowTicketsAndTables() {
        ticketsAndTables = true;
    }

    /** Has a checkpoint save the state and then stay short of the control file, so that the state is ahead of it. */
    void saveAhead() {
        if (trial.isUp()) {
            trial.play(new WaitSteps.Hold(InjectionPoint.CHECKPOINT_BEFORE_CONTROL));
            held.add(InjectionPoint.CHECKPOINT_BEFORE_CONTROL);
            assign(CHECKPOINT, true);
        }
    }

    /** Has a commit's log written, and then stay short of its sync. */
    void holdAFlush() {
        if (trial.isUp()) {
            trial.play(new WaitSteps.Hold(InjectionPoint.FLUSH_BEFORE_SYNC));
            held.add(InjectionPoint.FLUSH_BEFORE_SYNC);
            commit();
        }
    }

    void someWork() {
        switch (dice.between(1, 8)) {
            case 1 -> {
                race();
                release();
            }
            case 2 -> sideBySide();
            case 3 -> pause();
            default -> assign(anything(), false);
        }
    }

    void commit() {
        assign(posting(), false);
    }

    /** Work whose records start a page, with unflushed log before them. */
    void fillThePage() {
        assign(" fills the page", false);
    }

    void pause() {
        trial.play("wait " + dice.pick(List.of("1ms", "10ms", "250ms", "1s")));
    }

    void sideBySide() {
        for (int clients = dice.between(2, CLIENTS.size()); clients > 0; clients--) {
            assign(anything(), true);
        }
        trial.play("wait " + dice.upTo(30) + "ms");
    }

    /** Holds a thread at a point and lets others work around it. It stays held until the crash, or a release. */
    void race() {
        InjectionPoint point = dice.pick(dice.oneIn(2) ? List.of(InjectionPoint.values()) : WIDEST_WINDOWS);
        String way = wayTo(point);
        if (way.equals(CHECKPOINT)) {
            // Give the checkpoint something to clear away, and an archiver the time to let go of it.
            moveOnASegment();
            trial.play("wait 100ms");
        }
        if (trial.isUp()) {
            trial.play(new WaitSteps.Hold(point));
            held.add(point);
        }
        assign(way, true);
        for (int rivals = dice.between(2, 4); rivals > 0; rivals--) {
            if (dice.oneIn(4)) {
                assign(anything(), true);
            } else if (way.startsWith(">")) {
                moveOnASegment();
            } else {
                assign(CHECKPOINT, true);
            }
        }
    }

    void moveOnASegment() {
        assign(SWITCH, false);
        commit();
    }

    private void release() {
        if (trial.isUp()) {
            held.forEach(point -> trial.play(new WaitSteps.Release(point)));
        }
        held.clear();
    }

    private String wayTo(InjectionPoint point) {
        return switch (point.toString().split("-", -1)[0]) {
            case "checkpoint", "recycle" -> CHECKPOINT;
            case "create", "fallback" -> PREALLOCATE;
            case "trim" -> TRIM;
            case "archive" -> SWITCH;
            default -> posting();
        };
    }

    /** While a thread is held anything may block, so work goes to the background and gets a while to do what it can. */
    private void assign(String work, boolean background) {
        List<String> idle = CLIENTS.stream()
                .filter(name -> !trial.stage().server().isBusy(name))
                .toList();
        boolean isChore = chores.contains(work);
        if (trial.isUp() && !idle.isEmpty() && (!isChore || idle.contains(caretaker))) {
            String client = dice.oneIn(4) ? dice.pick(idle) : idle.get(0);
            caretaker = isChore ? client : caretaker;
            trial.play(client + work + (background || !held.isEmpty() ? " &" : ""));
            if (!held.isEmpty()) {
                trial.play("wait 100ms");
            }
        }
    }

    private String anything() {
        return switch (dice.between(1, 24)) {
            case 1, 2, 3 -> CHECKPOINT;
            case 4, 5, 6 -> SWITCH;
            case 7 -> dice.pick(List.of(PREALLOCATE, PREALLOCATE, TRIM));
            case 8 -> dice.pick(List.of("> vacuum", "> vacuum", "> alter system set commit_siblings = 0"));
            case 9 ->
                " fills the " + dice.pick(List.of("page", "page", "segment")) + ", leaving "
                        + dice.pick(List.of(8, 16, 24, 32, 200)) + " bytes";
            case 10, 11, 12 -> chores.isEmpty() ? posting() : dice.pick(chores);
            default -> posting();
        };
    }

    private String posting() {
        int first = dice.upTo(40);
        int count = dice.oneIn(3) ? dice.upTo(30) : 1;
        String rows = count == 1 ? "row " + first : "rows " + first + " to " + (first + count - 1);
        int bytes = dice.oneIn(5) ? dice.upTo(60_000 / count) : Math.min(usualBytes, 60_000 / count);
        String change = dice.oneIn(10) ? " deletes " + rows : " puts " + rows + " of " + bytes + " bytes";
        if (ticketsAndTables && dice.oneIn(3)) {
            String puts = " puts " + rows + " of " + bytes + " bytes in ";
            String ticket = " takes a ticket";
            change = dice.pick(List.of(
                    ticket, ticket, ticket, puts + "a new table", puts + "an emptied table", " deletes a table"));
        }
        return change + (dice.oneIn(4) ? ", asynchronously" : dice.oneIn(12) ? ", then rolls back" : "");
    }
}
