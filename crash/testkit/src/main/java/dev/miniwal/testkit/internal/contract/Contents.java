package dev.miniwal.testkit.internal.contract;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** What a ledger holds: the numbers on its receipts, and the rows of its other tables. */
record Contents(Set<Integer> receipts, Map<Key, Cell> rows) {
    static final Key COUNTER = new Key("counter", "", 1);

    /** A row's place. Only the rows of the table {@code ledger} have an owner. */
    record Key(String table, String owner, int row) {
        static final Comparator<Key> ORDER = Comparator.comparing(Key::toString);

        @Override
        public String toString() {
            return "row " + row + " of " + (owner.isEmpty() ? table : owner);
        }
    }

    /** A row's value. In the counter it is a count, and not a commit. */
    record Cell(int commit, String filler) {}

    static Contents empty() {
        return new Contents(new TreeSet<>(), new HashMap<>());
    }

    void apply(Commit commit) {
        Posting posting = commit.posting;
        receipts.add(commit.number);
        if (posting.kind() == Posting.Kind.TICKET) {
            rows.put(new Key(posting.table(), "", commit.number), new Cell(commit.number, ""));
            rows.merge(COUNTER, new Cell(1, ""), (old, one) -> new Cell(old.commit + 1, ""));
            return;
        }
        if (posting.kind() != Posting.Kind.ROWS) {
            rows.keySet().removeIf(key -> key.table.equals(posting.table()));
        }
        Cell cell = posting.bytes() == Posting.DELETE ? null : new Cell(commit.number, posting.filler(commit.number));
        String owner = posting.kind() == Posting.Kind.ROWS ? posting.owner() : "";
        for (int row = posting.firstRow(); row <= posting.lastRow(); row++) {
            rows.compute(new Key(posting.table(), owner, row), (key, old) -> cell);
        }
    }
}
