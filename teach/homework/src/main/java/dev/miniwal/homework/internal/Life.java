package dev.miniwal.homework.internal;

import dev.miniwal.homework.Store;
import dev.miniwal.homework.internal.History.Commit;
import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.simdisk.spi.Gate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** One life of a store: it is opened, checked against the history, and given work. */
final class Life implements AutoCloseable {
    static final String DIRECTORY = "/store";
    static final int SHORTEST_VALUE = 16;

    private final Student student;
    private final Tape tape;
    private final RandomGenerator random;
    private final Store store;

    /** Opens the store, which recovers, and judges what it then holds. */
    Life(Student student, Tape tape, RandomGenerator random) {
        this.student = student;
        this.tape = tape;
        this.random = random;
        Gate.install(tape.disk(), tape);
        this.store = student.open(tape.disk().root().resolve(DIRECTORY));
        Map<Integer, String> found = readAll(student, store);
        tape.update(history -> history.judge(found, true));
        tape.markIdle();
    }

    static Map<Integer, String> readAll(Student student, Store store) {
        return student.call("get", () -> {
            Map<Integer, String> found = new HashMap<>();
            for (int key = 0; key < Store.KEYS; key++) {
                String value = store.get(key);
                if (value != null) {
                    found.put(key, value);
                }
            }
            return found;
        });
    }

    Map<Integer, String> readAll() {
        return readAll(student, store);
    }

    Tape tape() {
        return tape;
    }

    /** So many keys, each with the length of a value for it. Half the time they are neighbours, and so share pages. */
    Map<Integer, Integer> anyKeys(int count) {
        Map<Integer, Integer> lengths = new TreeMap<>();
        int range = random.nextBoolean() ? Store.KEYS : Store.MOST_CHANGES;
        while (lengths.size() < count) {
            lengths.put(random.nextInt(range), random.nextInt(SHORTEST_VALUE, Store.LONGEST_VALUE + 1));
        }
        return lengths;
    }

    /** A run of keys, all with the longest values. */
    static Map<Integer, Integer> keys(int first, int count) {
        Map<Integer, Integer> lengths = new TreeMap<>();
        IntStream.range(first, first + count).forEach(key -> lengths.put(key % Store.KEYS, Store.LONGEST_VALUE));
        return lengths;
    }

    void commit(Map<Integer, Integer> lengths) {
        commit(0, lengths);
    }

    void commit(int client, Map<Integer, Integer> lengths) {
        Commit commit = begin(client, lengths);
        student.run("commit", () -> store.commit(new TreeMap<>(commit.changes())));
        tape.update(history -> history.returned(commit));
        tape.markIdle();
    }

    void commitAsync(Map<Integer, Integer> lengths) {
        Commit commit = begin(0, lengths);
        student.run("commitAsync", () -> store.commitAsync(new TreeMap<>(commit.changes())));
    }

    /** Leaves the commit out of the history, which cannot judge clients that share keys. */
    void commitUnjudged(Map<Integer, String> changes, boolean synchronous) {
        if (synchronous) {
            student.run("commit", () -> store.commit(changes));
        } else {
            student.run("commitAsync", () -> store.commitAsync(changes));
        }
    }

    /** A commit whose last change is beyond the limits must be refused, and leave no trace. */
    void commitTooMuch(int key, String value) {
        Map<Integer, String> changes = new TreeMap<>(Map.of(0, "part of a commit that had to be refused", key, value));
        boolean refused = student.call("commit", () -> {
            try {
                store.commit(changes);
                return false;
            } catch (IllegalArgumentException expected) {
                return true;
            }
        });
        if (!refused) {
            throw new Flaw("A commit gave key " + key + " a value of " + value.length()
                    + " characters. That is beyond the limits, so it must throw IllegalArgumentException.");
        }
        verify();
    }

    private synchronized Commit begin(int client, Map<Integer, Integer> lengths) {
        int number = tape.history().nextNumber();
        Map<Integer, String> changes = new TreeMap<>();
        lengths.forEach((key, length) -> {
            StringBuilder value = new StringBuilder("commit " + number + " ");
            while (value.length() < length) {
                value.append((char) random.nextInt('a', 'z' + 1));
            }
            changes.put(key, value.toString());
        });
        Commit commit = new Commit(number, client, changes);
        tape.update(history -> history.begun(commit));
        return commit;
    }

    void writePages() {
        student.run("writePages", store::writePages);
    }

    void checkpoint() {
        student.run("checkpoint", store::checkpoint);
    }

    /** With no crash, the store must show every commit. */
    void verify() {
        try {
            tape.history().judge(readAll(student, store), false);
        } catch (Flaw flaw) {
            throw flaw.after("There was no crash, and the store was still open.");
        }
    }

    /** The operations that some work took. */
    List<Operation> cost(Runnable work) {
        int start = tape.length();
        work.run();
        return tape.since(start);
    }

    @Override
    public void close() {
        student.run("close", store::close);
    }
}
