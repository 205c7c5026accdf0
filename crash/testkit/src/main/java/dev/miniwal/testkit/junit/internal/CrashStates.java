package dev.miniwal.testkit.junit.internal;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Survival;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;

/** Chooses which of the states that a power cut could leave are checked. */
public final class CrashStates {
    private CrashStates() {}

    /** Those that lost least come first, so that the first to fail has the shortest explanation. */
    public static List<SimDisk> of(SimDisk disk, int most, long seed) {
        return allOrSample(disk, most, seed).stream()
                .sorted(Comparator.comparingInt(state -> state.dropped().size()))
                .toList();
    }

    private static List<SimDisk> allOrSample(SimDisk disk, int most, long seed) {
        try {
            return disk.crashStates(most);
        } catch (IllegalStateException tooMany) {
            SplittableRandom seeds = new SplittableRandom(seed);
            List<SimDisk> states = new ArrayList<>();
            states.add(cut(disk.fork(), Survival.EVERYTHING));
            states.add(cut(disk.fork(), Survival.NOTHING));
            while (states.size() < most) {
                states.add(cut(disk.fork(seeds.nextLong()), Survival.SEEDED));
            }
            return states;
        }
    }

    private static SimDisk cut(SimDisk fork, Survival survival) {
        fork.cutPower(survival);
        return fork;
    }
}
