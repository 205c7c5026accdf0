package dev.miniwal.database.internal.planner;

import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Field;
import dev.miniwal.database.internal.expression.Scalar.Is;
import dev.miniwal.database.internal.expression.Scalar.Junction;
import dev.miniwal.database.internal.expression.Scalar.Not;
import dev.miniwal.database.internal.operator.KeyRanges;
import dev.miniwal.database.internal.operator.SortKey;
import dev.miniwal.database.internal.planner.Source.JoinSource;
import dev.miniwal.database.internal.planner.Source.TableSource;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses the index that narrows a table most. */
final class Indexes {
    private static final Comparator<KeyRanges> NARROWNESS = Comparator.comparing(KeyRanges::isSingle)
            .thenComparing(KeyRanges::pinsWholeKey)
            .thenComparing(ranges -> ranges.equalities().stream()
                    .anyMatch(bound -> !bound.value().reads().isEmpty()))
            .thenComparingInt(ranges -> ranges.equalities().size())
            .thenComparingInt(ranges -> ranges.bounds().size())
            .thenComparing(ranges -> ranges.index().definition().isPrimary());

    private Indexes() {}

    /** The best way into a table, or into whichever table a source would begin with. Null if there is only a scan. */
    static @Nullable KeyRanges best(Source source, List<Term> terms) {
        if (source instanceof TableSource table) {
            return usable(table, terms)
                    .filter(ranges -> !ranges.all().isEmpty()
                            || ranges.index().definition().condition() != null)
                    .max(NARROWNESS)
                    .orElse(null);
        } else if (source instanceof JoinSource join && !join.keepsRight()) {
            return (join.keepsLeft() ? Stream.of(join.left()) : Stream.of(join.left(), join.right()))
                    .map(side -> best(side, testableOn(side.slots(), join.slots(), terms)))
                    .filter(Objects::nonNull)
                    .max(NARROWNESS)
                    .orElse(null);
        }
        QueryBlock block = Planner.inlined(source);
        return block == null ? null : best(block.source(), testableOn(block.transparentSlots(), source.slots(), terms));
    }

    private static List<Term> testableOn(BitSet part, BitSet whole, List<Term> terms) {
        BitSet rest = RowSlots.without(whole, part);
        return terms.stream()
                .filter(term -> term.reads().intersects(part) && !term.reads().intersects(rest))
                .toList();
    }

    static Stream<KeyRanges> usable(TableSource table, List<Term> terms) {
        List<Scalar> conditions = Term.conditions(terms);
        BitSet own = table.slots();
        return table.indexes().stream()
                .filter(index ->
                        Junction.termsOf(index.condition()).stream().allMatch(needed -> isImplied(needed, terms)))
                .map(index -> KeyRanges.of(index, conditions, own));
    }

    /** A partial index serves if the query repeats its condition, or rules out the NULLs that it leaves out. */
    private static boolean isImplied(Scalar needed, List<Term> terms) {
        boolean notNull = needed instanceof Not not
                && not.operands().get(0) instanceof Is is
                && is.expected() == null
                && is.operands().get(0) instanceof Field;
        return terms.stream()
                .anyMatch(term -> term.condition().equals(needed) || (notNull && term.rejectsNulls(needed.reads())));
    }

    /** Whether the search depends on any of these slots. */
    static boolean reads(@Nullable KeyRanges ranges, Predicate<BitSet> test) {
        return ranges != null
                && ranges.all().stream()
                        .anyMatch(bound -> test.test(bound.value().reads()));
    }

    /** Whether the rows come in an order already. A key that is pinned to one value orders nothing. */
    static boolean gives(KeyRanges ranges, List<SortKey> order) {
        List<Scalar> keys = ranges.index().keys();
        int next = 0;
        for (int i = 0; i < keys.size() && next < order.size(); i++) {
            SortKey wanted = order.get(next);
            if (wanted.value().equals(keys.get(i)) && !wanted.descending() && !wanted.nullsFirst()) {
                next++;
            } else if (i >= ranges.equalities().size()
                    || ranges.equalities().get(i).isList()) {
                return false;
            }
        }
        return next == order.size() || ranges.index().definition().isPrimary();
    }
}
