package dev.miniwal.homework.internal;

import dev.miniwal.homework.Store;
import dev.miniwal.homework.internal.Tape.Still;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.spi.CrashState;
import dev.miniwal.simdisk.spi.CrashStates;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Cuts the power after every change that a workload made, and recovers from what each cut can leave. Some of those
 * stores, and some that were only killed, get a second life, in which the power is cut again.
 */
final class PowerCuts {
    private static final int TELLING_STATES = 12;
    private static final int RANDOM_STATES = 3;
    private static final int TELLING_STATES_OF_SECOND_CUT = 5;
    private static final int TELLING_STATES_OF_A_TAIL = 24;
    private static final int SECOND_LIVES_OF_A_KIND = 2;

    /** A crash that a store got over. With no state, it was a kill. */
    private record Survivor(Still still, @Nullable CrashState state) {}

    private final Student student;
    private final SplittableRandom random;
    private final Set<List<Object>> checked = new HashSet<>();
    private int cuts;

    PowerCuts(Student student, SplittableRandom random) {
        this.student = student;
        this.random = random;
    }

    Life newStore(boolean toBeCut) {
        SimDisk disk = SimDisk.create(random.nextLong());
        try {
            Files.createDirectory(disk.root().resolve(Life.DIRECTORY));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        disk.syncEverything();
        return new Life(student, new Tape(disk, student, History.EMPTY, toBeCut), random.split());
    }

    /** Opens the store again, as after a kill that came while it was idle. */
    Life restart(Life life, boolean toBeCut) {
        Tape tape = life.tape();
        try {
            return new Life(student, new Tape(tape.disk().fork(), student, tape.history(), toBeCut), random.split());
        } catch (Flaw flaw) {
            throw flaw.after("The store was killed between two calls, which loses no write, and opened again.");
        }
    }

    /** What the store holds if it is killed now, and opened again. */
    Map<Integer, String> readAfterKill(Life life) {
        return read(life.tape().disk().fork());
    }

    /** Cuts once, after all that the store has done so far. */
    void now(Life life) {
        List<Still> stills = life.tape().stills();
        cut(life.tape(), stills.get(stills.size() - 1), TELLING_STATES, RANDOM_STATES, (state, lost) -> {});
    }

    /** Gives a second life to every store that a kill can leave. */
    void afterEachKill(Life life, Consumer<Life> secondLife) {
        life.tape().stills().forEach(still -> liveAgain(life.tape(), new Survivor(still, null), secondLife));
    }

    /** Gives a second life to each store that lost one operation and several commits, whose records may lie there still. */
    void afterEachHole(Life life, Consumer<Life> secondLife) {
        for (Still still : life.tape().stills()) {
            List<Survivor> survivors = new ArrayList<>();
            cut(life.tape(), still, TELLING_STATES_OF_A_TAIL, 0, (state, lost) -> {
                if (lost > 1 && state.losses().size() == 1) {
                    survivors.add(new Survivor(still, state));
                }
            });
            survivors.forEach(survivor -> liveAgain(life.tape(), survivor, secondLife));
        }
    }

    /** Cuts only while the store is in no call, so that no write of a commit is torn. */
    void betweenCalls(Life life) {
        life.tape().stills().stream()
                .filter(Still::idle)
                .forEach(still -> cut(life.tape(), still, TELLING_STATES, RANDOM_STATES, (state, lost) -> {}));
    }

    void everywhere(Life life, Consumer<Life> secondLife) {
        Tape tape = life.tape();
        // Crashes are of a kind if they follow the same line of code and lose alike. Rare kinds matter as much as
        // common ones.
        Map<List<Object>, List<Survivor>> kinds = new LinkedHashMap<>();
        for (Still still : tape.stills()) {
            String place = tape.lastChange(still).map(tape::placeOf).orElse("");
            kinds.computeIfAbsent(List.of(place), kind -> new ArrayList<>()).add(new Survivor(still, null));
            cut(tape, still, TELLING_STATES, RANDOM_STATES, (state, lost) -> {
                if (lost > 0 || state.losses().size() == 1) {
                    kinds.computeIfAbsent(
                                    List.of(
                                            place,
                                            Math.min(lost, 2),
                                            state.losses().size() == 1),
                                    kind -> new ArrayList<>())
                            .add(new Survivor(still, state));
                }
            });
        }
        for (List<Survivor> kind : kinds.values()) {
            for (int i = 0; i < SECOND_LIVES_OF_A_KIND && !kind.isEmpty(); i++) {
                liveAgain(tape, kind.remove(random.nextInt(kind.size())), secondLife);
            }
        }
    }

    private void liveAgain(Tape first, Survivor survivor, Consumer<Life> work) {
        Still still = survivor.still();
        CrashState state = survivor.state();
        Tape tape = first.resume(still, state == null ? still.disk().fork() : state.disk());
        try {
            try (Life life = new Life(student, tape, random.split())) {
                work.accept(life);
            }
            tape.stills().forEach(later -> cut(tape, later, TELLING_STATES_OF_SECOND_CUT, 1, (left, lost) -> {}));
        } catch (Flaw flaw) {
            String crash = state == null
                    ? "First the store was killed, with all that was unsynced left so, " + first.when(still)
                    : "First the power was cut " + story(first, still, state);
            throw flaw.after(crash + "\nThe store was opened again, and given more work.\n");
        }
    }

    /** Tells of each new state that passes, with the number of commits that it lost. */
    private void cut(Tape tape, Still still, int telling, int seeded, ObjIntConsumer<CrashState> passed) {
        cuts++;
        History history = still.history();
        CrashStates states = CrashStates.of(still.disk());
        List<CrashState> chosen =
                new ArrayList<>(states.telling().limit(telling).toList());
        random.longs(chosen.size() > 1 ? seeded : 0).forEach(seed -> chosen.add(states.seeded(seed)));
        for (CrashState state : chosen) {
            if (!checked.add(List.of(
                    state.fingerprint(),
                    history.owed().size(),
                    history.dropped().size()))) {
                continue;
            }
            try {
                passed.accept(
                        state,
                        history.commits().size()
                                - recover(state, history).commits().size());
            } catch (Flaw flaw) {
                CrashState least =
                        state.fewestLosses(fewer -> flawOf(fewer, history).isPresent());
                throw flawOf(least, history)
                        .orElse(flaw)
                        .after("The power was cut " + story(tape, still, least) + "\nThen the store was opened again.");
            }
        }
    }

    private History recover(CrashState state, History history) {
        return history.judge(read(state.disk()), true);
    }

    private Map<Integer, String> read(SimDisk disk) {
        Store store = student.open(disk.root().resolve(Life.DIRECTORY));
        Map<Integer, String> found = Life.readAll(student, store);
        student.run("close", store::close);
        return found;
    }

    private Optional<Flaw> flawOf(CrashState state, History history) {
        try {
            recover(state, history);
            return Optional.empty();
        } catch (Flaw flaw) {
            return Optional.of(flaw);
        }
    }

    private static String story(Tape tape, Still still, CrashState state) {
        List<String> losses = tape.explain(still, state);
        return tape.when(still) + "\n"
                + (losses.isEmpty() ? "All that had been written reached the disk." : String.join("\n", losses));
    }

    String summary() {
        return "It survived " + cuts + " power cuts, which left " + checked.size() + " different disks.";
    }
}
