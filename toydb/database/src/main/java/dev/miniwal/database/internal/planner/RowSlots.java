package dev.miniwal.database.internal.planner;

import static dev.miniwal.database.internal.SqlState.STATEMENT_TOO_COMPLEX;

import dev.miniwal.database.internal.expression.Deparser;
import dev.miniwal.database.internal.operator.Carried;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** The layout of one statement's row. Each column of each relation, and each computed value, has a slot. */
public final class RowSlots {
    private static final int MAX_SLOTS = 200_000;

    private final List<Function<Deparser, String>> names = new ArrayList<>();
    private final BitSet used = new BitSet();

    /** A slot that is only filled if something {@link #use}s it. The name is for {@code EXPLAIN}. */
    public int add(Function<Deparser, String> name) {
        if (names.size() == MAX_SLOTS) {
            throw STATEMENT_TOO_COMPLEX.error("the statement, with its views, has more than " + MAX_SLOTS + " columns");
        }
        names.add(name);
        return names.size() - 1;
    }

    public int addUsed(Function<Deparser, String> name) {
        int slot = add(name);
        use(slot);
        return slot;
    }

    public void use(int slot) {
        used.set(slot);
    }

    /** The number of slots, which is also the next one. */
    public int size() {
        return names.size();
    }

    BitSet used() {
        return used;
    }

    /** Those of some slots that are used. */
    public Carried carried(BitSet slots) {
        BitSet both = (BitSet) slots.clone();
        both.and(used);
        return new Carried(both);
    }

    /** For a message. */
    public String name(int slot) {
        return name(slot, new Deparser(this::name, subplan -> "subquery", ZoneOffset.UTC, true));
    }

    String name(int slot, Deparser sql) {
        return names.get(slot).apply(sql);
    }

    public static BitSet range(int first, int count) {
        BitSet slots = new BitSet();
        slots.set(first, first + count);
        return slots;
    }

    public static BitSet of(Collection<Integer> slots) {
        BitSet set = new BitSet();
        slots.forEach(set::set);
        return set;
    }

    public static BitSet union(BitSet left, BitSet right) {
        BitSet all = (BitSet) left.clone();
        all.or(right);
        return all;
    }

    public static BitSet without(BitSet slots, BitSet others) {
        BitSet rest = (BitSet) slots.clone();
        rest.andNot(others);
        return rest;
    }
}
