package dev.miniwal.database.internal.bind;

import static dev.miniwal.database.internal.SqlState.SYNTAX_ERROR;
import static dev.miniwal.database.internal.SqlState.WRONG_OBJECT_TYPE;
import static dev.miniwal.database.internal.SqlState.unsupported;

import dev.miniwal.database.internal.expression.Membership;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Comparison;
import dev.miniwal.database.internal.expression.Scalar.Constant;
import dev.miniwal.database.internal.expression.Scalar.Held;
import dev.miniwal.database.internal.expression.Scalar.Not;
import dev.miniwal.database.internal.expression.Scalar.Quantifier;
import dev.miniwal.database.internal.expression.Scalar.Untyped;
import dev.miniwal.database.internal.expression.SubqueryScalar;
import dev.miniwal.database.internal.planner.LazySubplan;
import dev.miniwal.database.internal.planner.QueryBlock;
import dev.miniwal.database.internal.syntax.Expression.Quantified;
import dev.miniwal.database.internal.syntax.Expression.Subquery;
import dev.miniwal.database.internal.type.Base;
import dev.miniwal.database.internal.type.Comparing;
import dev.miniwal.database.internal.type.Type;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Binds the subqueries in expressions, and {@code ANY} and {@code ALL}, which see a subquery as an array. */
final class Subqueries {
    private final Binder binder;
    private final Typing typing;

    Subqueries(Binder binder) {
        this.binder = binder;
        this.typing = binder.typing;
    }

    private QueryBlock block(Subquery subquery) {
        if (Set.of("DEFAULT", "CHECK", "an index", "USING", "EXECUTE").contains(binder.clause)) {
            throw unsupported("a subquery in " + binder.clause).withPosition(subquery.position());
        }
        return new QueryBinder(binder.binding).bind(subquery.query(), binder.scope);
    }

    private Scalar scalar(Type type, Subquery.Kind kind, QueryBlock block, Scalar output) {
        return new SubqueryScalar(type, kind, new LazySubplan(block, binder.binding.planner()), output);
    }

    Scalar value(Subquery subquery) {
        if (subquery.kind() == Subquery.Kind.EXISTS) {
            // What it selects is never looked at, so a constant there does not fail.
            return scalar(
                    Type.BOOLEAN,
                    subquery.kind(),
                    typing.conditionally(() -> block(subquery)).withoutOutputs(),
                    Constant.TRUE);
        }
        QueryBlock block = block(subquery);
        if (block.names().size() != 1) {
            throw SYNTAX_ERROR.error("subquery must return only one column", subquery.position());
        }
        binder.binding.subqueryNames.put(subquery, block.names().get(0));
        Type type = block.output(0).type();
        return scalar(
                subquery.kind() == Subquery.Kind.ARRAY ? type.array() : type, subquery.kind(), block, block.output(0));
    }

    Scalar quantified(Quantified written) {
        int position = written.position();
        if (!(written.candidates() instanceof Subquery subquery && subquery.kind() == Subquery.Kind.VALUE)) {
            return overArray(
                    written.operator(),
                    written.all(),
                    binder.bind(written.subject()),
                    binder.bind(written.candidates()),
                    position);
        }
        QueryBlock block = block(subquery);
        List<Scalar> subjects = RowComparisons.fieldsOf(written.subject()).stream()
                .map(binder::bind)
                .toList();
        if (subjects.size() != block.names().size() || subjects.isEmpty()) {
            throw SYNTAX_ERROR.error(
                    "subquery has too " + (subjects.size() < block.names().size() ? "many" : "few") + " columns",
                    position);
        } else if (!isMembership(written.operator(), written.all())) {
            if (subjects.size() > 1) {
                throw unsupported("comparing a row with a subquery, other than by IN,")
                        .withPosition(position);
            }
            return overArray(
                    written.operator(),
                    written.all(),
                    subjects.get(0),
                    scalar(block.output(0).type().array(), Subquery.Kind.ARRAY, block, block.output(0)),
                    position);
        }
        List<Comparison> pairs = IntStream.range(0, subjects.size())
                .mapToObj(i -> typing.compare(Comparing.EQUAL, subjects.get(i), block.output(i), position))
                .toList();
        Scalar subject = pairs.size() == 1
                ? pairs.get(0).left()
                : RowComparisons.record(pairs.stream().map(Comparison::left).toList());
        Scalar output = pairs.size() == 1
                ? pairs.get(0).right()
                : RowComparisons.record(pairs.stream().map(Comparison::right).toList());
        return membership(written.all(), subject, scalar(output.type().array(), Subquery.Kind.ARRAY, block, output));
    }

    private static boolean isMembership(String operator, boolean all) {
        return operator.equals(all ? "<>" : "=");
    }

    private static Scalar membership(boolean negated, Scalar subject, Scalar array) {
        return negated ? new Not(List.of(new Membership(subject, array))) : new Membership(subject, array);
    }

    Scalar overArray(String operator, boolean all, Scalar subject, Scalar candidates, int position) {
        Scalar array = candidates;
        if (array.base() == Base.UNKNOWN) {
            array = typing.cast(
                    array,
                    test(operator, subject, new Untyped(null, position), position)
                            .operands()
                            .get(1)
                            .type()
                            .array(),
                    false);
        } else if (!array.type().isArray()) {
            throw WRONG_OBJECT_TYPE.error("op ANY/ALL (array) requires array on right side", position);
        }
        Held element = new Held(array.type().element());
        if (isMembership(operator, all)) {
            Comparison equal = typing.compare(Comparing.EQUAL, subject, element, position);
            return membership(
                    all, equal.left(), typing.cast(array, equal.right().type().array(), false));
        }
        Scalar elements = array;
        return Forms.with(
                subject, once -> new Quantifier(all, elements, element, test(operator, once, element, position)));
    }

    private Scalar test(String operator, Scalar left, Scalar right, int position) {
        Comparing comparing = Comparing.of(operator);
        Scalar test = comparing != null
                ? typing.compare(comparing, left, right, position)
                : typing.call(operator, List.of(left, right), List.of("", ""), position);
        if (test.base() != Base.BOOLEAN) {
            throw WRONG_OBJECT_TYPE.error("op ANY/ALL (array) requires operator to yield boolean", position);
        }
        return test;
    }
}
