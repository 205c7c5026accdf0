package dev.miniwal.testkit.internal.contract;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What a ledger holds: the numbers on its receipts, and its rows by {@link #key}. */
record Contents(Set<Integer> receipts, Map<String, Cell> rows) {
    /** A row's value. */
    record Cell(int commit, String filler) {}

    static Contents empty() {
        return new Contents(new TreeSet<>(), new TreeMap<>());
    }

    static String key(String owner, int row) {
        return "row " + row + " of " + owner;
    }

    void apply(Commit commit) {
        Posting posting = commit.posting;
        Cell cell = posting.bytes() == Posting.DELETE ? null : new Cell(commit.number, posting.filler(commit.number));
        receipts.add(commit.number);
        for (int row = posting.firstRow(); row <= posting.lastRow(); row++) {
            rows.compute(key(posting.owner(), row), (key, old) -> cell);
        }
    }
}
