package dev.miniwal.database.internal.plan;

import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Call;
import dev.miniwal.database.internal.expression.Scalar.Cast;
import dev.miniwal.database.internal.expression.Scalar.Junction;
import dev.miniwal.database.internal.table.KeyRange;
import dev.miniwal.database.internal.type.Casts;
import dev.miniwal.database.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The part of a primary key's order that a condition can hold in: equalities on the key's first columns, one of which
 * may be a list, and then bounds on the next. It may be too wide, since every row is still tested.
 */
final class KeyRanges {
    private record Bound(String operator, Scalar value) {}

    /** For each leading column, the values that it may equal. */
    private final List<List<Scalar>> equalities = new ArrayList<>();

    private final List<Bound> bounds = new ArrayList<>();
    private final List<Scalar> key;

    KeyRanges(List<Scalar> key, Scalar condition) {
        this.key = key;
        List<Scalar> terms = new ArrayList<>();
        addTerms(condition, terms);
        for (Scalar column : key) {
            boolean listAllowed = equalities.stream().allMatch(values -> values.size() == 1);
            List<Scalar> values = equalValues(column, terms, listAllowed);
            if (values.isEmpty()) {
                terms.forEach(term -> boundOn(column, term).ifPresent(bounds::add));
                break;
            }
            equalities.add(values);
        }
    }

    private static void addTerms(Scalar condition, List<Scalar> terms) {
        if (condition instanceof Junction and && !and.decisive()) {
            and.operands().forEach(term -> addTerms(term, terms));
        } else {
            terms.add(condition);
        }
    }

    private static List<Scalar> equalValues(Scalar column, List<Scalar> terms, boolean listAllowed) {
        for (Scalar term : terms) {
            List<Scalar> choices = listAllowed && term instanceof Junction or ? or.operands() : List.of(term);
            List<Scalar> values = new ArrayList<>();
            for (Scalar choice : choices) {
                boundOn(column, choice)
                        .filter(bound -> bound.operator.equals("="))
                        .ifPresent(bound -> values.add(bound.value));
            }
            if (values.size() == choices.size()) {
                return values;
            }
        }
        return List.of();
    }

    private static Optional<Bound> boundOn(Scalar column, Scalar term) {
        if (term instanceof Call call
                && Set.of("=", "<", "<=", ">", ">=").contains(call.routine().name())) {
            String operator = call.routine().name();
            Scalar left = call.operands().get(0);
            Scalar right = call.operands().get(1);
            if (isInKeyOrder(left, column) && right.isFixed()) {
                return Optional.of(new Bound(operator, right));
            } else if (isInKeyOrder(right, column) && left.isFixed()) {
                return Optional.of(new Bound(
                        operator.contains("<") ? operator.replace('<', '>') : operator.replace('>', '<'), left));
            }
        }
        return Optional.empty();
    }

    /** Integers of all widths have one encoding in a key, and so do {@code varchar} and {@code text}. */
    private static boolean isInKeyOrder(Scalar side, Scalar column) {
        if (side instanceof Cast cast && cast.operand().equals(column)) {
            return (Casts.isInteger(column.base()) && Casts.isInteger(cast.base()))
                    || (column.base() == SqlType.VARCHAR && cast.base() == SqlType.TEXT);
        }
        return side.equals(column);
    }

    /** The ranges, in order and apart. A comparison with NULL leaves none. */
    List<KeyRange> evaluate(Execution run) {
        List<KeyRange> ranges = List.of(KeyRange.ALL);
        for (int column = 0; column < equalities.size(); column++) {
            List<KeyRange> narrower = new ArrayList<>();
            for (Scalar choice : equalities.get(column)) {
                Object value = choice.evaluate(Scalar.NO_ROW, run);
                for (int i = 0; value != null && i < ranges.size(); i++) {
                    narrower.add(ranges.get(i).equalTo(value, key.get(column).base(), column == key.size() - 1));
                }
            }
            ranges = narrower;
        }
        for (Bound bound : bounds) {
            Object value = bound.value.evaluate(Scalar.NO_ROW, run);
            SqlType type = key.get(equalities.size()).base();
            boolean inclusive = bound.operator.endsWith("=");
            ranges = value == null
                    ? List.of()
                    : ranges.stream()
                            .map(range -> bound.operator.startsWith(">")
                                    ? range.above(value, type, inclusive)
                                    : range.below(value, type, inclusive))
                            .toList();
        }
        return KeyRange.inOrder(ranges);
    }
}
