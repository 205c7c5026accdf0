package dev.miniwal.database.internal.operator;

import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Membership;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Cast;
import dev.miniwal.database.internal.expression.Scalar.Comparison;
import dev.miniwal.database.internal.expression.Scalar.Junction;
import dev.miniwal.database.internal.expression.Scalar.ListOf;
import dev.miniwal.database.internal.expression.SubqueryScalar;
import dev.miniwal.database.internal.table.KeyRange;
import dev.miniwal.database.internal.table.TypedIndex;
import dev.miniwal.database.internal.type.Comparing;
import dev.miniwal.database.internal.type.Lists;
import dev.miniwal.database.internal.type.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of an index's order that some conditions can hold in: equalities on its first keys, one of which may be a
 * list, and then bounds on the next. It may be too wide, since every row is still tested.
 *
 * @param equalities for each of the first keys, the value that it equals, or an array of them
 */
public record KeyRanges(TypedIndex index, List<Bound> equalities, List<Bound> bounds) {
    /** What a key is compared with, and the condition that says so. */
    public record Bound(Comparing operator, Scalar value, boolean isList, Scalar condition) {}

    /** Finds what the terms say about the keys. A value serves if it reads none of the table's own slots. */
    public static KeyRanges of(TypedIndex index, List<Scalar> terms, BitSet own) {
        List<Bound> equalities = new ArrayList<>();
        for (Scalar key : index.keys()) {
            boolean listAllowed = equalities.stream().noneMatch(Bound::isList);
            Bound equality = null;
            List<Bound> bounds = new ArrayList<>();
            for (Scalar term : terms) {
                Bound bound = boundOn(key, term, own);
                if (bound != null && bound.operator != Comparing.EQUAL) {
                    bounds.add(bound);
                } else if (bound != null && (!bound.isList || (listAllowed && equality == null))) {
                    equality = bound;
                }
            }
            if (equality == null) {
                return new KeyRanges(index, equalities, bounds);
            }
            equalities.add(equality);
        }
        return new KeyRanges(index, equalities, List.of());
    }

    private static @Nullable Bound boundOn(Scalar key, Scalar term, BitSet own) {
        if (term instanceof Comparison comparison && comparison.operator() != Comparing.UNEQUAL) {
            if (isInKeyOrder(comparison.left(), key) && isKnown(comparison.right(), own)) {
                return new Bound(comparison.operator(), comparison.right(), false, term);
            } else if (isInKeyOrder(comparison.right(), key) && isKnown(comparison.left(), own)) {
                return new Bound(comparison.operator().mirrored(), comparison.left(), false, term);
            }
        } else if (term instanceof Membership in
                && isInKeyOrder(in.subject(), key)
                && (in.fixed() || isKnown(in.array(), own))) {
            return new Bound(Comparing.EQUAL, in.array(), true, term);
        } else if (term instanceof Junction or && or.decisive() && !key.type().isArray()) {
            List<Scalar> values = new ArrayList<>();
            for (Scalar choice : or.operands()) {
                Bound bound = boundOn(key, choice, own);
                if (bound == null || bound.isList || bound.operator != Comparing.EQUAL) {
                    return null;
                }
                values.add(bound.value);
            }
            return new Bound(Comparing.EQUAL, new ListOf(key.type().array(), values), true, term);
        }
        return null;
    }

    private static boolean isInKeyOrder(Scalar side, Scalar key) {
        return side.equals(key)
                || (side instanceof Cast cast && cast.changesNothing() && isInKeyOrder(cast.operand(), key));
    }

    /** A subquery that is not correlated runs once, whatever it does. */
    private static boolean isKnown(Scalar value, BitSet own) {
        BitSet reads = value.reads();
        return !reads.intersects(own) && (!value.isVolatile() || (value instanceof SubqueryScalar && reads.isEmpty()));
    }

    /** Whether at most one row can be in it. */
    public boolean isSingle() {
        return pinsWholeKey() && equalities.stream().noneMatch(Bound::isList);
    }

    public boolean pinsWholeKey() {
        return index.definition().isUnique()
                && equalities.size() == index.keys().size();
    }

    /** The conditions that narrow it. */
    public List<Bound> all() {
        return Stream.concat(equalities.stream(), bounds.stream()).toList();
    }

    /** The ranges, in order and apart. A comparison with NULL leaves none. */
    List<KeyRange> evaluate(Object[] row, Execution run) {
        List<KeyRange> ranges = List.of(KeyRange.ALL);
        for (int i = 0; i < equalities.size(); i++) {
            Object given = equalities.get(i).value.evaluate(row, run);
            List<?> values = given == null ? List.of() : equalities.get(i).isList ? Lists.of(given) : List.of(given);
            List<KeyRange> narrower = new ArrayList<>(values.size());
            for (Object value : values) {
                for (int j = 0; value != null && j < ranges.size(); j++) {
                    narrower.add(ranges.get(j)
                            .equalTo(value, index.keys().get(i).type(), i == equalities.size() - 1 && pinsWholeKey()));
                }
            }
            ranges = narrower;
        }
        for (Bound bound : bounds) {
            Object value = bound.value.evaluate(row, run);
            Type type = index.keys().get(equalities.size()).type();
            boolean inclusive = bound.operator.holds(0);
            ranges = value == null
                    ? List.of()
                    : ranges.stream()
                            .map(range -> bound.operator.holds(1)
                                    ? range.above(value, type, inclusive)
                                    : range.below(value, type, inclusive))
                            .toList();
        }
        return KeyRange.inOrder(ranges);
    }
}
