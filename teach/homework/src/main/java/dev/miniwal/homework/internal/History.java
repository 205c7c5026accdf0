package dev.miniwal.homework.internal;

import dev.miniwal.homework.Store;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The commits that a store was given, and the judge of what it may hold. Clients have keys of their own, and of each
 * client's commits the store must hold a prefix that takes in all those it owes. No value is written twice.
 *
 * @param owed the numbers of the commits that were synchronous, and have returned
 * @param dropped those that an earlier recovery did not find, and that must stay lost
 */
record History(List<Commit> commits, Set<Integer> owed, List<Commit> dropped) {
    static final History EMPTY = new History(List.of(), Set.of(), List.of());

    record Commit(int number, int client, Map<Integer, String> changes) {
        boolean wrote(int key, @Nullable String value) {
            return value != null && value.equals(changes.get(key));
        }
    }

    int nextNumber() {
        return commits.size() + dropped.size() + 1;
    }

    History begun(Commit commit) {
        return new History(Stream.concat(commits.stream(), Stream.of(commit)).toList(), owed, dropped);
    }

    History returned(Commit commit) {
        Set<Integer> more = new HashSet<>(owed);
        more.add(commit.number());
        return new History(commits, more, dropped);
    }

    /** Judges what a store holds, and gives the history without the commits that it has rightly lost. */
    History judge(Map<Integer, String> found, boolean mayHaveLost) {
        Map<Integer, Commit> lastOfClient = new HashMap<>();
        for (Commit commit : commits) {
            if (!mayHaveLost
                    || owed.contains(commit.number())
                    || commit.changes().keySet().stream().anyMatch(key -> commit.wrote(key, found.get(key)))) {
                lastOfClient.put(commit.client(), commit);
            }
        }
        List<Commit> kept = new ArrayList<>();
        List<Commit> lost = new ArrayList<>(dropped);
        Map<Integer, Commit> writers = new HashMap<>();
        for (Commit commit : commits) {
            Commit last = lastOfClient.get(commit.client());
            if (last != null && commit.number() <= last.number()) {
                kept.add(commit);
                commit.changes().keySet().forEach(key -> writers.put(key, commit));
            } else {
                lost.add(commit);
            }
        }
        for (int key = 0; key < Store.KEYS; key++) {
            Commit writer = writers.get(key);
            String value = found.get(key);
            if (writer == null ? value != null : !writer.wrote(key, value)) {
                throw new Flaw(
                        "get(" + key + ") gave " + quote(value) + ".\n" + fault(key, found, writer, mayHaveLost));
            }
        }
        return new History(kept, owed, lost);
    }

    private String fault(int key, Map<Integer, String> found, @Nullable Commit writer, boolean mayHaveLost) {
        String value = found.get(key);
        if (dropped.stream().anyMatch(commit -> commit.wrote(key, value))) {
            return "That commit was lost in the earlier crash, and has come back to life.";
        } else if (writer == null
                || (value != null && commits.stream().noneMatch(commit -> commit.wrote(key, value)))) {
            return "No commit wrote that there.";
        }
        String expected =
                "Commit " + writer.number() + " wrote " + quote(writer.changes().get(key)) + " there";
        if (!mayHaveLost || owed.contains(writer.number())) {
            return expected + ", and had returned.";
        }
        return expected
                + (writer.changes().keySet().stream().anyMatch(other -> writer.wrote(other, found.get(other)))
                        ? ". Other changes of that commit survived, so it is not atomic."
                        : ". A later commit survived, so this one must too.");
    }

    static String quote(@Nullable String value) {
        return value == null
                ? "null"
                : '"'
                        + value.replace("\0", "\\0")
                                .replaceAll("[^ -~]", "?")
                                .replaceFirst("(\\\\0){4,}", "\\\\0\\\\0...")
                        + '"';
    }
}
