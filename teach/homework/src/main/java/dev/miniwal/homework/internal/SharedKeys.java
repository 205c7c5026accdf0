package dev.miniwal.homework.internal;

import dev.miniwal.homework.Store;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Has threads change the same keys. Any order of their commits is right, but memory and the log must have the same one,
 * so no timing can fail a right design.
 */
final class SharedKeys {
    private static final int KEYS_APART = 8;
    private static final int LAST_KEY = Store.KEYS - 1;
    private static final int THREADS = 8;
    private static final int CROWDS = 60;

    private final PowerCuts cuts;

    SharedKeys(PowerCuts cuts) {
        this.cuts = cuts;
    }

    void check() {
        overtake(true);
        overtake(false);
        for (int round = 0; round < CROWDS; round++) {
            crowd();
        }
    }

    /** Holds a commit at each operation on the disk and each look at its changes in turn, while another goes by. */
    private void overtake(boolean synchronous) {
        try (Life life = cuts.newStore(false)) {
            boolean held = true;
            for (int step = 0; held && step < Store.KEYS / KEYS_APART; step++) {
                Map<Integer, String> first = pair(2 * step + 1, step * KEYS_APART);
                Map<Integer, String> second = pair(2 * step + 2, step * KEYS_APART + 1);
                held = SlowSyncs.overtake(
                        life,
                        step,
                        pause -> life.commitUnjudged(watched(first, pause), synchronous),
                        () -> life.commitUnjudged(second, false));
            }
            compare(life);
        }
    }

    /**
     * A gap between two locks has no step at which to hold a thread, so many commits try it. Each shares a key with the
     * next, and no third one hides which of the two won.
     */
    private void crowd() {
        try (Life life = cuts.newStore(false)) {
            AtomicInteger next = new AtomicInteger();
            SlowSyncs.jostle(life, Collections.nCopies(THREADS, () -> {
                for (int key = next.getAndIncrement(); key + 1 < LAST_KEY; key = next.getAndIncrement()) {
                    life.commitUnjudged(pair(key + 1, key), key % 16 == 0);
                }
            }));
            compare(life);
        }
    }

    private void compare(Life life) {
        life.commitUnjudged(Map.of(LAST_KEY, "makes all before it durable"), true);
        Map<Integer, String> before = life.readAll();
        Map<Integer, String> after = cuts.readAfterKill(life);
        for (int key = 0; key < Store.KEYS; key++) {
            if (!Objects.equals(before.get(key), after.get(key))) {
                throw new Flaw(
                        "Threads changed the same keys at once. When all their commits were durable, get(" + key
                                + ") gave " + History.quote(before.get(key))
                                + ".\nThe store was killed, which loses no write, and opened again. Then it gave "
                                + History.quote(after.get(key))
                                + ".\nMemory and the log disagree on the order of commits. Append and change memory under one hold of one lock.");
            }
        }
    }

    /** Neighbours, so that a page which skips a late change loses the key that is not shared. */
    private static Map<Integer, String> pair(int number, int key) {
        return new TreeMap<>(Map.of(key, "commit " + number + " left", key + 1, "commit " + number + " right"));
    }

    private static Map<Integer, String> watched(Map<Integer, String> changes, Runnable onLook) {
        return new AbstractMap<>() {
            @Override
            public Set<Map.Entry<Integer, String>> entrySet() {
                onLook.run();
                return changes.entrySet();
            }
        };
    }
}
