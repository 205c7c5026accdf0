package dev.miniwal.database.internal.planner;

import dev.miniwal.database.internal.expression.Membership;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Call;
import dev.miniwal.database.internal.expression.Scalar.Cast;
import dev.miniwal.database.internal.expression.Scalar.Comparison;
import dev.miniwal.database.internal.expression.Scalar.Field;
import dev.miniwal.database.internal.expression.Scalar.Is;
import dev.miniwal.database.internal.expression.Scalar.Junction;
import dev.miniwal.database.internal.expression.Scalar.Not;
import dev.miniwal.database.internal.type.Comparing;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One of the conditions that must all hold, with what the planner asks of it again and again. */
record Term(Scalar condition, BitSet reads, boolean isVolatile) {
    /** The two sides of some equalities, and the other conditions. */
    record Split(List<Scalar> inside, List<Scalar> outside, List<Term> rest) {}

    static List<Term> of(Scalar condition) {
        return Junction.termsOf(condition).stream()
                .map(term -> new Term(term, term.reads(), term.isVolatile()))
                .toList();
    }

    static List<Scalar> conditions(List<Term> terms) {
        return terms.stream().map(Term::condition).toList();
    }

    static List<Term> concat(List<Term> first, List<Term> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    /** Removes the terms that pass a test from a list, and returns them. */
    static List<Term> take(List<Term> terms, Predicate<Term> test) {
        List<Term> taken = new ArrayList<>();
        terms.removeIf(term -> test.test(term) && taken.add(term));
        return taken;
    }

    /** Finds the equalities that a hash table can serve: one side reads only some slots, and the other none of them. */
    static Split split(List<Term> terms, BitSet slots) {
        Split split = new Split(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (Term term : terms) {
            if (!(term.condition instanceof Comparison equal
                    && equal.operator() == Comparing.EQUAL
                    && !term.isVolatile
                    && (add(equal.left(), equal.right(), slots, split)
                            || add(equal.right(), equal.left(), slots, split)))) {
                split.rest.add(term);
            }
        }
        return split;
    }

    private static boolean add(Scalar inside, Scalar outside, BitSet slots, Split split) {
        BitSet inner = inside.reads();
        BitSet outer = outside.reads();
        return !inner.isEmpty()
                && RowSlots.without(inner, slots).isEmpty()
                && !outer.isEmpty()
                && !outer.intersects(slots)
                && split.inside.add(inside)
                && split.outside.add(outside);
    }

    boolean readsOnly(BitSet slots) {
        return RowSlots.without(reads, slots).isEmpty();
    }

    /** Whether it is sure to fail if the slots are NULL. Then an outer join need not make such rows. */
    boolean rejectsNulls(BitSet slots) {
        Scalar tested = condition instanceof Not not && not.operands().get(0) instanceof Is is && is.expected() == null
                ? is.operands().get(0)
                : condition;
        return isNullWith(tested instanceof Membership in ? in.subject() : tested, slots);
    }

    private static boolean isNullWith(Scalar value, BitSet slots) {
        if (value instanceof Field field) {
            return slots.get(field.slot());
        }
        boolean strict = value instanceof Comparison
                || value instanceof Cast
                || (value instanceof Call call && call.routine().strict());
        return strict && value.operands().stream().anyMatch(operand -> isNullWith(operand, slots));
    }
}
