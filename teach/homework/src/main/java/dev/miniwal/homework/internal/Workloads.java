package dev.miniwal.homework.internal;

import static dev.miniwal.homework.internal.Costs.atMost;
import static dev.miniwal.homework.internal.Life.keys;

import dev.miniwal.homework.Store;
import dev.miniwal.homework.internal.History.Commit;
import dev.miniwal.simdisk.model.Operation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What each stage asks of a store: first that it survives, then that it does so at a fair price. */
final class Workloads {
    private static final int KB = 1024;
    private static final int CLIENTS = 8;
    private static final int MOST_STEPS = 64;

    private final PowerCuts cuts;

    Workloads(PowerCuts cuts) {
        this.cuts = cuts;
    }

    void appendAndReplay() {
        Life first = run(life -> repeat(20, i -> life.commit(life.anyKeys(1))));
        cuts.betweenCalls(first);
        try (Life life = cuts.restart(first, true)) {
            repeat(20, i -> life.commit(life.anyKeys(1)));
            life.verify();
            cuts.betweenCalls(life);
        }
        try (Life life = cuts.newStore(false)) {
            List<Operation> cost = life.cost(() -> repeat(200, i -> life.commit(keys(i, 1))));
            atMost(400 * KB, Costs.bytesWritten(cost), "200 commits of one key wrote %d bytes");
            atMost(250, Costs.syncs(cost).count(), "200 commits of one key took %d syncs");
        }
    }

    void tornTail() {
        cuts.everywhere(run(life -> repeat(60, i -> life.commit(life.anyKeys(1)))), life -> retry(life, 3));
    }

    void transactions() {
        cuts.everywhere(
                run(life -> {
                    repeat(10, i -> life.commit(life.anyKeys(2 + 3 * i)));
                    life.commitTooMuch(Store.KEYS, "a key too far");
                    life.commitTooMuch(1, "x".repeat(Store.LONGEST_VALUE + 1));
                    life.commit(life.anyKeys(Store.MOST_CHANGES));
                }),
                life -> retry(life, 2));
        try (Life life = cuts.newStore(false)) {
            atMost(
                    70,
                    Costs.syncs(life.cost(() -> repeat(40, i -> life.commit(keys(8 * i, 8)))))
                            .count(),
                    "40 commits of 8 keys took %d syncs");
        }
    }

    void groupCommit() {
        Life together = run(life -> repeat(
                6,
                round -> SlowSyncs.together(
                        life,
                        IntStream.range(0, CLIENTS)
                                .<Runnable>mapToObj(client -> () -> life.commit(client, keys(8 * client + round, 2)))
                                .toList())));
        cuts.everywhere(together, life -> retry(life, 1));
        atMost(
                36,
                Costs.syncs(together.tape().since(0)).count(),
                "48 commits, made 8 at a time on a slow disk, took %d syncs with the store's opening");
        cuts.everywhere(
                run(life -> repeat(4, round -> {
                    repeat(4, i -> life.commitAsync(keys(6 * i + round, 6)));
                    life.verify();
                    life.commit(life.anyKeys(2));
                })),
                life -> retry(life, 1));
        try (Life life = cuts.newStore(false)) {
            atMost(
                    10,
                    Costs.syncs(life.cost(() -> repeat(100, i -> life.commitAsync(keys(i, 1)))))
                            .count(),
                    "100 asynchronous commits took %d syncs");
        }
        new SharedKeys(cuts).check();
    }

    void pages() {
        cuts.everywhere(
                run(life -> repeat(4, round -> {
                    life.commit(life.anyKeys(4));
                    repeat(2, i -> life.commitAsync(life.anyKeys(4)));
                    life.writePages();
                })),
                life -> {
                    life.writePages();
                    retry(life, 1);
                });
        try (Life life = cuts.newStore(false)) {
            Set<String> log = Costs.filesWritten(life.cost(() -> fill(life, 8)));
            life.writePages();
            requireOutside(log, life);
            life.commit(keys(7, 1));
            atMost(
                    12 * KB,
                    Costs.bytesWritten(life.cost(life::writePages)),
                    "After a change to one key, writePages wrote %d bytes");
            try (Life next = cuts.restart(life, false)) {
                atMost(
                        KB,
                        Costs.bytesWritten(next.cost(next::writePages)),
                        "The store was killed with every page written. After recovery, writePages wrote %d bytes again");
            }
        }
        new SharedKeys(cuts).check();
    }

    private static void requireOutside(Set<String> log, Life life) {
        Map<String, String> files = Costs.files(life);
        files.keySet().removeAll(log);
        life.tape()
                .history()
                .commits()
                .forEach(commit -> commit.changes().forEach((key, value) -> {
                    if (files.values().stream().noneMatch(bytes -> bytes.contains(value))) {
                        throw new Flaw("After writePages, the value of key " + key
                                + " is in no file but the log, which is what commits write to: " + new TreeSet<>(log)
                                + ".");
                    }
                }));
    }

    void checkpoints() {
        cuts.everywhere(
                run(life -> repeat(3, round -> {
                    repeat(2, i -> life.commit(life.anyKeys(4)));
                    life.commitAsync(life.anyKeys(3));
                    life.checkpoint();
                })),
                life -> {
                    life.checkpoint();
                    retry(life, 1);
                });
        try (Life life = cuts.newStore(false)) {
            cycle(life, 32);
            life.commit(keys(7, 1));
            atMost(
                    12 * KB,
                    Costs.bytesWritten(life.cost(life::checkpoint)),
                    "After a change to one key, a checkpoint wrote %d bytes");
            fill(life, 2);
            try (Life next = cuts.restart(life, false)) {
                atMost(
                        256 * KB,
                        Costs.bytesRead(next.tape().since(0), Costs.files(life)),
                        "Two commits after a checkpoint, recovery and a get of each key read %d bytes");
            }
        }
        commitsBesideCheckpoints();
    }

    /** Holds a checkpoint at each of its operations in turn, while a commit changes a dirty page and a clean one. */
    private void commitsBesideCheckpoints() {
        boolean held = true;
        for (int step = 0; held && step < MOST_STEPS; step++) {
            try (Life life = cuts.newStore(true)) {
                life.commit(keys(0, 6));
                held = SlowSyncs.overtake(
                        life,
                        step,
                        hook -> life.checkpoint(),
                        () -> life.commit(Map.of(1, Store.LONGEST_VALUE, 200, Store.LONGEST_VALUE)));
                life.verify();
                cuts.now(life);
            } catch (Flaw flaw) {
                throw held ? flaw.after("Commit 2 ran on another thread, in the middle of a checkpoint.") : flaw;
            }
        }
    }

    void recycling() {
        cuts.everywhere(
                run(life -> repeat(3, round -> {
                    repeat(6, i -> life.commit(keys(i, 28)));
                    life.checkpoint();
                })),
                life -> repeat(3, i -> life.commit(keys(i, 28))));
        try (Life life = cuts.newStore(false)) {
            cycle(life, 8);
            long space = Costs.space(life);
            List<Operation> cost = life.cost(() -> cycle(life, 24));
            atMost(
                    160 * KB,
                    Costs.space(life),
                    "With a checkpoint after every 26 kB of changes, the files came to %d bytes");
            atMost(
                    2 * Store.SEGMENT_BYTES,
                    Costs.space(life) - space,
                    "In 24 more rounds of commits and a checkpoint, the files grew by %d bytes");
            atMost(
                    30,
                    Costs.only(cost, Operation.Kind.CREATE, Operation.Kind.TRUNCATE)
                            .count(),
                    "24 rounds of commits and a checkpoint made or truncated %d files, where old ones could have served");
            Set<String> log = Costs.filesWritten(life.cost(() -> fill(life, 8)));
            Costs.files(life)
                    .forEach((file, bytes) -> atMost(
                            Store.SEGMENT_BYTES,
                            log.contains(file) ? bytes.length() : 0,
                            "Commits write to " + file + ", which has %d bytes"));
        }
        oldRecordsStayDead();
        // A record that is torn in its second segment leaves whole ones there, beyond the segment where the log ends.
        cuts.afterEachHole(
                run(life -> repeat(7, i -> life.commitAsync(keys(i * Store.MOST_CHANGES, Store.MOST_CHANGES)))),
                life -> retry(life, 1));
        cuts.afterEachKill(run(Workloads::fillOneSegment), life -> life.commit(keys(200, 1)));
    }

    /** Learns from two commits how long their records are, and sizes a third to end at a segment's last byte. */
    private static void fillOneSegment(Life life) {
        int characters = 78 * Store.MOST_CHANGES;
        long firstEnd = Costs.only(life.cost(() -> life.commit(spread(0, characters))), Operation.Kind.WRITE)
                .mapToLong(write -> write.offset() + write.length())
                .reduce(0, (earlier, later) -> later);
        long record = Costs.bytesWritten(life.cost(() -> life.commit(spread(Store.MOST_CHANGES, characters))));
        long room = Store.SEGMENT_BYTES - firstEnd - record;
        life.commit(spread(2 * Store.MOST_CHANGES, (int) (room - (record - characters))));
    }

    /** The most keys, whose values have so many characters in all, or as near to that as they can. */
    private static Map<Integer, Integer> spread(int first, int characters) {
        Map<Integer, Integer> lengths = new TreeMap<>();
        repeat(
                Store.MOST_CHANGES,
                i -> lengths.put(
                        first + i,
                        Math.max(
                                Life.SHORTEST_VALUE,
                                Math.min(Store.LONGEST_VALUE, (characters + i) / Store.MOST_CHANGES))));
        return lengths;
    }

    /** One of these sizes is likely to make records of 256 bytes, so that new ones end where old ones begin. */
    private void oldRecordsStayDead() {
        for (int header = 0; header <= 60; header++) {
            Map<Integer, Integer> lengths = Map.of(0, Store.LONGEST_VALUE, 1, 78, 2, 78 - header);
            try (Life life = cuts.newStore(false)) {
                repeat(2, round -> {
                    repeat(Store.SEGMENT_BYTES / 200, i -> life.commitAsync(lengths));
                    life.checkpoint();
                });
                life.commit(lengths);
                cuts.restart(life, false).close();
            }
        }
    }

    void frontier() {
        cuts.everywhere(
                run(life -> repeat(2, round -> {
                    Set<String> log = Costs.filesWritten(life.cost(() -> fill(life, 6)));
                    SlowSyncs.duringCheckpoint(
                            life, log, () -> repeat(7, i -> life.commit(keys(i, Store.MOST_CHANGES))));
                })),
                life -> repeat(3, i -> life.commit(keys(i, 28))));
        try (Life life = cuts.newStore(false)) {
            fill(life, 40);
            atMost(
                    8,
                    Costs.syncs(life.cost(life::checkpoint)).count(),
                    "A checkpoint after 16 segments of commits took %d syncs");
            Map<String, String> before = Costs.files(life);
            List<Operation> cost = life.cost(() -> fill(life, 20));
            Set<String> log = Costs.filesWritten(cost);
            atMost(
                    1,
                    log.stream().filter(file -> !before.containsKey(file)).count(),
                    "After that checkpoint, 8 segments of commits needed %d new files");
            atMost(
                    1,
                    Costs.syncs(cost).filter(sync -> !log.contains(sync.path())).count(),
                    "Commits into 8 segments whose names were already durable took %d syncs of other things than those segments");
        }
    }

    /** Runs a workload on a new store, keeping what is needed to cut its power. */
    private Life run(Consumer<Life> workload) {
        try (Life life = cuts.newStore(true)) {
            workload.accept(life);
            life.verify();
            return life;
        }
    }

    /** Commits again in the shape of the first commit that was lost, so that the new record ends where that one did. */
    private static void retry(Life life, int times) {
        History history = life.tape().history();
        Optional<Commit> model = Stream.concat(history.dropped().stream(), history.commits().stream())
                .findFirst();
        Map<Integer, Integer> lengths = new TreeMap<>();
        model.ifPresentOrElse(
                commit -> commit.changes().forEach((key, value) -> lengths.put(key, value.length())),
                () -> lengths.putAll(keys(0, 1)));
        repeat(times, i -> life.commit(model.map(Commit::client).orElse(0), lengths));
    }

    /** The largest commits. Eight of them change every key. */
    private static void fill(Life life, int commits) {
        repeat(commits, i -> life.commit(keys(i * Store.MOST_CHANGES, Store.MOST_CHANGES)));
    }

    private static void cycle(Life life, int rounds) {
        repeat(rounds, round -> {
            fill(life, 8);
            life.checkpoint();
        });
    }

    private static void repeat(int times, IntConsumer step) {
        IntStream.range(0, times).forEach(step);
    }
}
