package dev.miniwal.database.internal.expression;

import dev.miniwal.database.internal.expression.Scalar.Call;
import dev.miniwal.database.internal.expression.Scalar.Choice;
import dev.miniwal.database.internal.expression.Scalar.Constant;
import dev.miniwal.database.internal.expression.Scalar.Differs;
import dev.miniwal.database.internal.expression.Scalar.Is;
import dev.miniwal.database.internal.expression.Scalar.Junction;
import dev.miniwal.database.internal.expression.Scalar.Not;
import dev.miniwal.database.internal.expression.Scalar.Pick;
import dev.miniwal.database.internal.expression.Scalar.Slot;
import dev.miniwal.database.internal.expression.Scalar.With;
import dev.miniwal.database.internal.syntax.Expression;
import dev.miniwal.database.internal.syntax.Expression.Form;
import dev.miniwal.database.internal.type.Casts;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Binds one {@link Form}, mostly by spelling it out in simpler ones. */
final class Forms {
    private final Binder binder;
    private final Typing typing;
    private final Form form;
    private final List<Expression> operands;

    Forms(Binder binder, Typing typing, Form form) {
        this.binder = binder;
        this.typing = typing;
        this.form = form;
        this.operands = form.operands();
    }

    Scalar bind() {
        return switch (form.kind()) {
            case AND -> new Junction(false, firstThenMaybeRest(this::truth));
            case OR -> new Junction(true, firstThenMaybeRest(this::truth));
            case NOT -> new Not(List.of(truth(0)));
            case IS_NULL -> new Is(null, List.of(operand(0)));
            case IS_UNKNOWN -> new Is(null, List.of(truth(0)));
            case IS_TRUE -> new Is(true, List.of(truth(0)));
            case IS_FALSE -> new Is(false, List.of(truth(0)));
            case IS_DISTINCT -> new Differs(compare("=", operand(0), 1).operands());
            case IN ->
                with(
                        operand(0),
                        subject -> new Junction(
                                true,
                                IntStream.range(1, operands.size())
                                        .<Scalar>mapToObj(i -> compare("=", subject, i))
                                        .toList()));
            case BETWEEN ->
                with(
                        operand(0),
                        subject -> new Junction(false, List.of(compare(">=", subject, 1), compare("<=", subject, 2))));
            case CASE -> choice(0, this::truth);
            case CASE_OF -> with(typing.settle(operand(0)), subject -> choice(1, i -> compare("=", subject, i)));
            case NULLIF -> with(operand(0), this::nullIf);
            case COALESCE -> pick(0, firstThenMaybeRest(this::operand));
            case GREATEST -> pick(1, operands.stream().map(binder::bind).toList());
            case LEAST -> pick(-1, operands.stream().map(binder::bind).toList());
        };
    }

    private Scalar operand(int index) {
        return binder.bind(operands.get(index));
    }

    private Scalar truth(int index) {
        return typing.require(
                operand(index), SqlType.BOOLEAN, name(), operands.get(index).position());
    }

    private Call compare(String operator, Scalar subject, int index) {
        return typing.operator(operator, subject, operand(index), form.position());
    }

    private List<Scalar> firstThenMaybeRest(IntFunction<Scalar> binding) {
        List<Scalar> bound = new ArrayList<>(List.of(binding.apply(0)));
        for (int i = 1; i < operands.size(); i++) {
            int index = i;
            bound.add(typing.conditionally(() -> binding.apply(index)));
        }
        return bound;
    }

    /** A plain column stays in sight, so that {@code id IN (1, 2)} can use the primary key. */
    private static Scalar with(Scalar subject, Function<Scalar, Scalar> body) {
        if (subject.operands().isEmpty() && !(subject instanceof Call)) {
            return body.apply(subject);
        }
        Slot slot = new Slot(subject.type());
        return new With(subject, slot, body.apply(slot));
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
            List<Scalar> unified = typing.unify(results, "CASE", form.position());
            List<Scalar> inTurn = new ArrayList<>();
            for (int i = 0; i < conditions.size(); i++) {
                inTurn.addAll(List.of(conditions.get(i), unified.get(i + 1)));
            }
            inTurn.add(unified.get(0));
            return new Choice(sharedType(unified), inTurn);
        });
    }

    private Scalar nullIf(Scalar subject) {
        Call equal = compare("=", subject, 1);
        Scalar compared = equal.operands().get(0);
        // PostgreSQL compares integers of two widths, and the two timestamps, without a cast.
        boolean uncast = subject.base() == SqlType.TIMESTAMP
                || (Casts.isInteger(subject.base()) && Casts.isInteger(compared.base()));
        Scalar result = uncast ? subject : compared;
        return new Choice(result.type(), List.of(equal, new Constant(result.type(), null), result));
    }

    private Scalar pick(int direction, List<Scalar> candidates) {
        List<Scalar> unified = typing.unify(candidates, name(), form.position());
        return new Pick(sharedType(unified), direction, unified);
    }

    private static Type sharedType(List<Scalar> unified) {
        Type first = unified.get(0).type();
        return unified.stream().allMatch(scalar -> scalar.type().equals(first)) ? first : Type.of(first.base());
    }

    private String name() {
        return form.kind().name().replace('_', ' ');
    }
}
