package dev.miniwal.database.internal.operator;

import static java.util.Objects.requireNonNullElse;

import dev.miniwal.database.internal.expression.Cursor;
import dev.miniwal.database.internal.expression.Deparser;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Comparison;
import dev.miniwal.database.internal.expression.Scalar.Junction;
import dev.miniwal.database.internal.type.Comparing;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Joins by putting one side into a hash table, and looking up the rows of the other. With no statistics to say which
 * side is smaller, it reads both in turn, and hashes the one that ends first. With no keys, every pair is tried.
 *
 * @param condition what a pair must meet besides equal keys
 */
public record HashJoin(Side left, Side right, Scalar condition) implements Operator {
    /** If a side is kept, its rows with no match come through, with NULLs. */
    public record Side(Operator input, List<Scalar> keys, Carried slots, boolean kept) {}

    private static final int ENTRY_BYTES = 64;

    @Override
    public Cursor open(Object[] row, Execution run) {
        Execution.Account memory = run.account(this, "a join");
        Cursor leftRows = left.input.open(row, run);
        Cursor rightRows = right.input.open(row, run);
        List<Object[]> lefts = new ArrayList<>();
        List<Object[]> rights = new ArrayList<>();
        while (rightRows.next()) {
            rights.add(right.slots.save(row, memory));
            if (!leftRows.next()) {
                memory.hold((long) ENTRY_BYTES * lefts.size());
                return new Probe(left, lefts, right, resume(right, rights, rightRows, row, run), row, run);
            }
            lefts.add(left.slots.save(row, memory));
        }
        memory.hold((long) ENTRY_BYTES * rights.size());
        return new Probe(right, rights, left, resume(left, lefts, leftRows, row, run), row, run);
    }

    /** The last row that is put back leaves the slots as the input left them, so that it can go on. */
    private static Cursor resume(Side side, List<Object[]> read, Cursor rest, Object[] row, Execution run) {
        Cursor again = side.slots.replay(read, row, run);
        return () -> again.next() || rest.next();
    }

    private final class Probe implements Cursor {
        private final Side hashed;
        private final List<Object[]> saved;
        private final Side probing;
        private final Cursor probes;
        private final Object[] row;
        private final Execution run;
        /** For each key its first row, and for each row the next with its key, or -1. */
        private final Map<Object, Integer> firsts = new HashMap<>();

        private final int[] nexts;
        private final BitSet matched = new BitSet();
        private int candidate = -1;
        private boolean awaitsMatch;
        private int leftover = -1;

        Probe(Side hashed, List<Object[]> saved, Side probing, Cursor probes, Object[] row, Execution run) {
            this.hashed = hashed;
            this.saved = saved;
            this.probing = probing;
            this.probes = saved.isEmpty() && !probing.kept ? Cursor.EMPTY : probes;
            this.row = row;
            this.run = run;
            this.nexts = new int[saved.size()];
            for (int i = saved.size() - 1; i >= 0; i--) {
                hashed.slots.restore(saved.get(i), row);
                Object key = Scalar.hashKey(hashed.keys, false, row, run);
                nexts[i] = key == null ? -1 : requireNonNullElse(firsts.put(key, i), -1);
            }
        }

        @Override
        public boolean next() {
            while (leftover < 0) {
                if (nextMatch()) {
                    return true;
                } else if (awaitsMatch) {
                    awaitsMatch = false;
                    hashed.slots.clear(row);
                    return true;
                } else if (!probes.next()) {
                    leftover = 0;
                } else {
                    Object key = Scalar.hashKey(probing.keys, false, row, run);
                    candidate = key == null ? -1 : firsts.getOrDefault(key, -1);
                    awaitsMatch = probing.kept;
                }
            }
            leftover = matched.nextClearBit(leftover);
            if (!hashed.kept || leftover >= saved.size()) {
                return false;
            }
            probing.slots.clear(row);
            hashed.slots.restore(saved.get(leftover++), row);
            return true;
        }

        private boolean nextMatch() {
            while (candidate >= 0) {
                run.context().checkCancelled();
                int tried = candidate;
                candidate = nexts[tried];
                hashed.slots.restore(saved.get(tried), row);
                if (condition.holds(row, run)) {
                    matched.set(tried);
                    awaitsMatch = false;
                    return true;
                }
            }
            return false;
        }
    }

    @Override
    public String describe(Deparser sql) {
        List<Scalar> terms = new ArrayList<>();
        IntStream.range(0, left.keys.size())
                .forEach(i -> terms.add(new Comparison(Comparing.EQUAL, left.keys.get(i), right.keys.get(i))));
        terms.addAll(Junction.termsOf(condition));
        return (left.keys.isEmpty() ? "Cross " : "Hash ") + (right.kept ? "Full " : left.kept ? "Left " : "") + "Join"
                + (terms.isEmpty() ? "" : ": " + sql.sql(Junction.and(terms)));
    }

    @Override
    public List<Operator> inputs() {
        return List.of(left.input, right.input);
    }
}
