package dev.miniwal.database.internal.bind;

import static dev.miniwal.database.internal.SqlState.DATATYPE_MISMATCH;
import static dev.miniwal.database.internal.SqlState.INDETERMINATE_DATATYPE;
import static dev.miniwal.database.internal.SqlState.unsupported;
import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Cast;
import dev.miniwal.database.internal.expression.Scalar.Choice;
import dev.miniwal.database.internal.expression.Scalar.Comparison;
import dev.miniwal.database.internal.expression.Scalar.Constant;
import dev.miniwal.database.internal.expression.Scalar.Differs;
import dev.miniwal.database.internal.expression.Scalar.Element;
import dev.miniwal.database.internal.expression.Scalar.Held;
import dev.miniwal.database.internal.expression.Scalar.Is;
import dev.miniwal.database.internal.expression.Scalar.Junction;
import dev.miniwal.database.internal.expression.Scalar.ListOf;
import dev.miniwal.database.internal.expression.Scalar.Not;
import dev.miniwal.database.internal.expression.Scalar.Pick;
import dev.miniwal.database.internal.expression.Scalar.With;
import dev.miniwal.database.internal.expression.SubqueryScalar;
import dev.miniwal.database.internal.function.Overloads;
import dev.miniwal.database.internal.syntax.Expression;
import dev.miniwal.database.internal.syntax.Expression.Form;
import dev.miniwal.database.internal.type.Base;
import dev.miniwal.database.internal.type.Casts;
import dev.miniwal.database.internal.type.Casts.Strength;
import dev.miniwal.database.internal.type.Comparing;
import dev.miniwal.database.internal.type.Lists;
import dev.miniwal.database.internal.type.Ordering;
import dev.miniwal.database.internal.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds one {@link Form}, mostly by spelling it out in simpler ones. */
final class Forms {
    private final Binder binder;
    private final Typing typing;
    private final Form form;
    private final List<Expression> operands;

    Forms(Binder binder, Form form) {
        this.binder = binder;
        this.typing = binder.typing;
        this.form = form;
        this.operands = form.operands();
    }

    Scalar bind() {
        return switch (form.kind()) {
            case AND -> new Junction(false, firstThenMaybeRest(this::truth));
            case OR -> new Junction(true, firstThenMaybeRest(this::truth));
            case NOT ->
                operands.get(0) instanceof Form test && test.kind() == Form.Kind.IS_NULL
                        ? isNull(binder.bind(test.operands().get(0)), true)
                        : new Not(List.of(truth(0)));
            case IS_NULL -> isNull(operand(0), false);
            case IS_UNKNOWN -> new Is(null, List.of(truth(0)));
            case IS_TRUE -> new Is(true, List.of(truth(0)));
            case IS_FALSE -> new Is(false, List.of(truth(0)));
            case IS_DISTINCT -> distinct();
            case IN -> in();
            case BETWEEN ->
                with(
                        operand(0),
                        subject -> new Junction(
                                false,
                                List.of(
                                        compare(Comparing.AT_LEAST, subject, 1),
                                        compare(Comparing.AT_MOST, subject, 2))));
            case CASE -> choice(0, this::truth);
            case CASE_OF ->
                with(typing.settle(operand(0)), subject -> choice(1, i -> compare(Comparing.EQUAL, subject, i)));
            case SUBSCRIPT -> subscript();
            case ROW -> RowComparisons.record(all().stream().map(typing::settle).toList());
            case ARRAY -> array();
            case NULLIF -> with(operand(0), this::nullIf);
            case COALESCE -> pick(0, firstThenMaybeRest(this::operand));
            case GREATEST -> pick(1, all());
            case LEAST -> pick(-1, all());
        };
    }

    private Scalar operand(int index) {
        return binder.bind(operands.get(index));
    }

    private List<Scalar> all() {
        return operands.stream().map(binder::bind).toList();
    }

    private Scalar truth(int index) {
        return typing.require(
                operand(index), Type.BOOLEAN, name(), operands.get(index).position());
    }

    private Comparison compare(Comparing operator, Scalar subject, int index) {
        return typing.compare(operator, subject, operand(index), form.position());
    }

    private List<Scalar> firstThenMaybeRest(IntFunction<Scalar> binding) {
        List<Scalar> bound = new ArrayList<>(List.of(binding.apply(0)));
        for (int i = 1; i < operands.size(); i++) {
            int index = i;
            bound.add(typing.conditionally(() -> binding.apply(index)));
        }
        return bound;
    }

    /** A column, or one plain function of columns, stays in sight, so that {@code id BETWEEN 1 AND 2} can use an index. */
    static Scalar with(Scalar subject, Function<Scalar, Scalar> body) {
        if (!subject.contains(part -> part instanceof SubqueryScalar
                        || (!part.equals(subject)
                                && !(part instanceof Cast)
                                && !part.operands().isEmpty()))
                && !subject.isVolatile()) {
            return body.apply(subject);
        }
        Held held = new Held(subject.type());
        return new With(subject, held, body.apply(held));
    }

    /** A record is NULL if all its fields are, and not NULL if none is. */
    private Scalar isNull(Scalar subject, boolean negated) {
        UnaryOperator<Scalar> test =
                value -> negated ? new Not(List.of(new Is(null, List.of(value)))) : new Is(null, List.of(value));
        if (subject.base() != Base.RECORD) {
            return test.apply(subject);
        }
        return with(
                subject,
                record ->
                        Junction.and(IntStream.range(0, record.type().members().size())
                                .mapToObj(i -> test.apply(new Element(
                                        Lists.typeAt(record.type(), i), record, new Constant(Type.INTEGER, (long) i))))
                                .toList()));
    }

    private Scalar distinct() {
        if (RowComparisons.isRow(operands.get(0)) && RowComparisons.isRow(operands.get(1))) {
            return new Junction(
                    true,
                    RowComparisons.pairs(binder, Comparing.EQUAL, operands.get(0), operands.get(1), form.position())
                            .stream()
                            .<Scalar>map(pair -> new Differs(pair.operands()))
                            .toList());
        }
        return new Differs(compare(Comparing.EQUAL, operand(0), 1).operands());
    }

    /** As in PostgreSQL, the values that read no column become one array, if they and the subject have a common type. */
    private Scalar in() {
        List<Expression> list = operands.subList(1, operands.size());
        if (RowComparisons.isRow(operands.get(0))) {
            return new Junction(
                    true,
                    list.stream()
                            .map(row ->
                                    RowComparisons.bind(binder, Comparing.EQUAL, operands.get(0), row, form.position()))
                            .toList());
        }
        Scalar subject = operand(0);
        List<Scalar> values = list.stream().map(binder::bind).toList();
        Map<Boolean, List<Scalar>> byFixed = values.stream()
                .collect(Collectors.partitioningBy(value -> value.reads().isEmpty()));
        List<Scalar> fixed = requireNonNull(byFixed.get(true));
        Type common = fixed.size() < 2
                ? null
                : elementType(Stream.concat(Stream.of(subject), fixed.stream()).toList());
        List<Scalar> others = common == null ? values : requireNonNull(byFixed.get(false));
        Function<Scalar, Scalar> body = once -> {
            List<Scalar> choices = new ArrayList<>();
            if (common != null) {
                choices.add(new Subqueries(binder)
                        .overArray(
                                "=",
                                false,
                                once,
                                typing.fold(new ListOf(common.array(), typing.castAll(fixed, common))),
                                form.position()));
            }
            others.forEach(value -> choices.add(typing.compare(Comparing.EQUAL, once, value, form.position())));
            return choices.size() == 1 ? choices.get(0) : new Junction(true, choices);
        };
        return others.size() + (common == null ? 0 : 1) == 1 ? body.apply(subject) : with(subject, body);
    }

    private static @Nullable Type elementType(List<Scalar> values) {
        Type common = Typing.typesOf(values).stream()
                .reduce(Type.UNKNOWN, Overloads::wider)
                .unmodified();
        boolean fits = !common.isArray()
                && common.base().category() != 'P'
                && values.stream().allMatch(value -> Casts.allows(value.type(), common, Strength.IMPLICIT));
        return !fits ? null : common.base() == Base.UNKNOWN ? Type.TEXT : common;
    }

    private Scalar choice(int first, IntFunction<Scalar> condition) {
        return typing.conditionally(() -> {
            List<Scalar> conditions = new ArrayList<>();
            List<Scalar> results = new ArrayList<>();
            for (int i = first; i < operands.size() - 1; i += 2) {
                conditions.add(condition.apply(i));
                results.add(operand(i + 1));
            }
            results.add(0, operand(operands.size() - 1)); // ELSE has the first say in the type.
            Type type = Typing.common(Typing.typesOf(results), "CASE", form.position());
            List<Scalar> unified = typing.castAll(results, type);
            List<Scalar> inTurn = new ArrayList<>();
            for (int i = 0; i < conditions.size(); i++) {
                inTurn.addAll(List.of(conditions.get(i), unified.get(i + 1)));
            }
            inTurn.add(unified.get(0));
            return new Choice(type, inTurn);
        });
    }

    private Scalar subscript() {
        Scalar array = operand(0);
        if (!array.type().isArray()) {
            throw array.base() == Base.JSONB
                    ? unsupported("a subscript on jsonb")
                    : DATATYPE_MISMATCH.error("cannot subscript type " + array.type(), form.position());
        }
        IntFunction<Scalar> bound = i -> typing.require(
                operand(i),
                Type.INTEGER,
                "an array's subscript",
                operands.get(i).position());
        return operands.size() == 2
                ? new Element(array.type().element(), array, bound.apply(1))
                : typing.apply("[:]", form.position(), array, bound.apply(1), bound.apply(2));
    }

    private Scalar array() {
        if (operands.isEmpty()) {
            throw INDETERMINATE_DATATYPE.error("cannot determine type of empty array", form.position());
        }
        List<Scalar> elements = all();
        Type type = Typing.common(Typing.typesOf(elements), "ARRAY", form.position());
        return typing.fold(new ListOf(type.array(), typing.castAll(elements, type)));
    }

    private Scalar nullIf(Scalar subject) {
        Comparison equal = compare(Comparing.EQUAL, subject, 1);
        Base compared = equal.left().base();
        // PostgreSQL compares integers of two widths, the two floats, and dates and timestamps without a cast.
        boolean uncast = subject.base().isDated()
                || subject.base().isFloat()
                || subject.base() == Base.NAME
                || (subject.base().isInteger() && compared.isInteger());
        Scalar result = uncast ? subject : equal.left();
        return new Choice(result.type(), List.of(equal, new Constant(result.type(), null), result));
    }

    private Scalar pick(int direction, List<Scalar> candidates) {
        Type type = Typing.common(Typing.typesOf(candidates), name(), form.position());
        if (direction != 0) {
            Ordering.require(type, form.position());
        }
        return new Pick(type, direction, typing.castAll(candidates, type));
    }

    private String name() {
        return form.kind().name().replace('_', ' ');
    }
}
