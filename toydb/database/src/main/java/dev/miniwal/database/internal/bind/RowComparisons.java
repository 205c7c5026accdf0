package dev.miniwal.database.internal.bind;

import static dev.miniwal.database.internal.SqlState.SYNTAX_ERROR;
import static dev.miniwal.database.internal.SqlState.unsupported;

import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Choice;
import dev.miniwal.database.internal.expression.Scalar.Comparison;
import dev.miniwal.database.internal.expression.Scalar.Is;
import dev.miniwal.database.internal.expression.Scalar.Junction;
import dev.miniwal.database.internal.expression.Scalar.ListOf;
import dev.miniwal.database.internal.expression.Scalar.Not;
import dev.miniwal.database.internal.syntax.Expression;
import dev.miniwal.database.internal.syntax.Expression.Form;
import dev.miniwal.database.internal.syntax.Expression.Subquery;
import dev.miniwal.database.internal.type.Comparing;
import dev.miniwal.database.internal.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Comparisons, of which those between two written rows, as in {@code (a, b) < (1, 2)}, are spelled out field by field. */
final class RowComparisons {
    private RowComparisons() {}

    static boolean isRow(Expression expression) {
        return expression instanceof Form form && form.kind() == Form.Kind.ROW;
    }

    /** The fields of a written row, or else the one value. */
    static List<Expression> fieldsOf(Expression expression) {
        return isRow(expression) ? ((Form) expression).operands() : List.of(expression);
    }

    static Scalar bind(Binder binder, Comparing operator, Expression left, Expression right, int position) {
        if (isRow(left) && right instanceof Subquery) {
            throw unsupported("comparing a row with a subquery, other than by IN,")
                    .withPosition(position);
        } else if (!isRow(left) || !isRow(right)) {
            return binder.typing.apply(operator.symbol(), position, binder.bind(left), binder.bind(right));
        }
        List<Comparison> pairs = pairs(binder, operator, left, right, position);
        if (operator == Comparing.EQUAL || operator == Comparing.UNEQUAL) {
            return new Junction(operator == Comparing.UNEQUAL, List.copyOf(pairs));
        }
        // The first pair that is not known to be equal decides.
        List<Scalar> inTurn = new ArrayList<>();
        for (Comparison pair : pairs.subList(0, pairs.size() - 1)) {
            inTurn.addAll(List.of(
                    new Not(List.of(new Is(true, List.of(new Comparison(Comparing.EQUAL, pair.left(), pair.right()))))),
                    pair));
        }
        inTurn.add(pairs.get(pairs.size() - 1));
        return new Choice(Type.BOOLEAN, inTurn);
    }

    static List<Comparison> pairs(Binder binder, Comparing operator, Expression left, Expression right, int position) {
        List<Scalar> lefts = fieldsOf(left).stream().map(binder::bind).toList();
        List<Scalar> rights = fieldsOf(right).stream().map(binder::bind).toList();
        if (lefts.size() != rights.size()) {
            throw SYNTAX_ERROR.error("unequal number of entries in row expressions", position);
        } else if (lefts.isEmpty()) {
            throw unsupported("comparing rows with no fields").withPosition(position);
        }
        return IntStream.range(0, lefts.size())
                .mapToObj(i -> binder.typing.compare(operator, lefts.get(i), rights.get(i), position))
                .toList();
    }

    /** A record of settled values, whose fields have PostgreSQL's names for nameless ones. */
    static Scalar record(List<Scalar> fields) {
        return new ListOf(
                Type.recordOf(IntStream.range(0, fields.size())
                        .mapToObj(i ->
                                new Type.Member("f" + (i + 1), fields.get(i).type()))
                        .toList()),
                fields);
    }
}
