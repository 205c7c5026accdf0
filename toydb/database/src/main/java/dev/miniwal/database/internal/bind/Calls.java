package dev.miniwal.database.internal.bind;

import static dev.miniwal.database.internal.SqlState.GROUPING_ERROR;
import static dev.miniwal.database.internal.SqlState.INVALID_COLUMN_REFERENCE;
import static dev.miniwal.database.internal.SqlState.SYNTAX_ERROR;
import static dev.miniwal.database.internal.SqlState.WINDOWING_ERROR;
import static dev.miniwal.database.internal.SqlState.WRONG_OBJECT_TYPE;
import static dev.miniwal.database.internal.SqlState.unsupported;
import static java.util.Objects.requireNonNullElse;

import dev.miniwal.database.internal.SqlState;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Call;
import dev.miniwal.database.internal.expression.Scalar.Cast;
import dev.miniwal.database.internal.expression.Scalar.Constant;
import dev.miniwal.database.internal.function.Routine;
import dev.miniwal.database.internal.operator.SortKey;
import dev.miniwal.database.internal.planner.RowSlots;
import dev.miniwal.database.internal.syntax.Expression;
import dev.miniwal.database.internal.syntax.Expression.Aggregation;
import dev.miniwal.database.internal.syntax.Expression.Frame;
import dev.miniwal.database.internal.syntax.Expression.Invocation;
import dev.miniwal.database.internal.syntax.Expression.Named;
import dev.miniwal.database.internal.syntax.Expression.Over;
import dev.miniwal.database.internal.syntax.Expression.Star;
import dev.miniwal.database.internal.syntax.Query.Order;
import dev.miniwal.database.internal.type.Base;
import dev.miniwal.database.internal.type.Casts;
import dev.miniwal.database.internal.type.Casts.Strength;
import dev.miniwal.database.internal.type.Comparing;
import dev.miniwal.database.internal.type.Ordering;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.sql.SqlException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;

/** Binds one call: of an operator, a plain function, an aggregate, a window function or a function that returns rows. */
final class Calls {
    private final Binder binder;
    private final Typing typing;
    private final Invocation invocation;
    private final Aggregation aggregation;
    private final String name;
    private final int position;

    Calls(Binder binder, Invocation invocation) {
        this.binder = binder;
        this.typing = binder.typing;
        this.invocation = invocation;
        this.aggregation = invocation.aggregation();
        this.name = invocation.name();
        this.position = invocation.position();
    }

    Scalar bind() {
        List<Expression> arguments = invocation.arguments();
        Comparing comparing = Comparing.of(name);
        if (comparing != null && arguments.size() == 2) {
            return RowComparisons.bind(binder, comparing, arguments.get(0), arguments.get(1), position);
        } else if (name.equals("pg_typeof") && arguments.size() == 1) {
            return new Constant(Type.TEXT, binder.bind(arguments.get(0)).type().toString());
        }
        List<Routine> overloads = binder.binding.context().functions().overloads(name);
        Type type = overloads.isEmpty() && arguments.size() == 1 ? Type.builtIn(name) : null;
        if (type != null && type.base().category() != 'P' && type.base() != Base.UNKNOWN) {
            return binder.conversion(arguments.get(0), type, position);
        } else if (aggregation.over() != null) {
            return window(aggregation.over());
        } else if (!overloads.isEmpty() && overloads.get(0).kind() == Routine.Kind.AGGREGATE) {
            return aggregate();
        }
        int before = binder.computations == null ? 0 : binder.computations.generators.size();
        Call call = plain();
        if (call.routine().kind() != Routine.Kind.ROWS) {
            return call.routine().kind() == Routine.Kind.IMMUTABLE ? typing.fold(call) : call;
        } else if (binder.computations == null || !binder.isOutput || binder.computations.generators.size() > before) {
            throw unsupported("a function that returns rows, in this place,")
                    .withHint("Write SELECT * FROM " + name + "(...).")
                    .withPosition(position);
        }
        return binder.computations.generator(call);
    }

    /** Binds a call that is no aggregate, and does not ask whether it belongs here. */
    Call plain() {
        Call call = resolve(binder);
        if (call.routine().kind() == Routine.Kind.AGGREGATE) {
            throw outOfPlace(GROUPING_ERROR, "aggregate");
        } else if (call.routine().kind() == Routine.Kind.WINDOW) {
            throw WRONG_OBJECT_TYPE.error("window function " + name + " requires an OVER clause", position);
        } else if (!aggregation.equals(Aggregation.NONE)) {
            throw WRONG_OBJECT_TYPE.error(name + " is not an aggregate function", position);
        }
        return call;
    }

    private Scalar aggregate() {
        Binder inner = new Binder(binder.binding, binder.scope, "the argument of an aggregate");
        Call call = resolve(inner);
        Scalar filter = inner.condition(aggregation.filter());
        List<SortKey> order = sortKeys(inner, aggregation.orderBy());
        if (aggregation.distinct()) {
            call.operands().forEach(operand -> Ordering.require(operand.type(), position));
            if (order.stream()
                    .anyMatch(key -> call.operands().stream()
                            .noneMatch(operand -> operand.equals(key.value())
                                    || (operand instanceof Cast cast
                                            && cast.operand().equals(key.value()))))) {
                throw INVALID_COLUMN_REFERENCE.error(
                        "in an aggregate with DISTINCT, ORDER BY expressions must appear in argument list", position);
            }
        }
        BitSet reads = RowSlots.union(call.reads(), filter.reads());
        if (!reads.isEmpty()
                && RowSlots.without(reads, binder.scope.level.outerSlots).isEmpty()) {
            throw unsupported("an aggregate, in a subquery, of only the outer query's columns")
                    .withPosition(position);
        } else if (binder.computations == null) {
            throw outOfPlace(GROUPING_ERROR, "aggregate");
        }
        return binder.computations.aggregate(call, aggregation.distinct(), order, filter);
    }

    private Scalar window(Over written) {
        Binder inner = new Binder(binder.binding, binder.scope, "a window function's call", binder.computations, false);
        Call call = resolve(inner);
        Routine.Kind kind = call.routine().kind();
        if (kind != Routine.Kind.AGGREGATE && kind != Routine.Kind.WINDOW) {
            throw WRONG_OBJECT_TYPE.error(
                    "OVER specified, but " + name + " is not a window function nor an aggregate function", position);
        } else if (aggregation.distinct()
                || !aggregation.orderBy().isEmpty()
                || (aggregation.filter() != null && kind == Routine.Kind.WINDOW)) {
            throw unsupported("DISTINCT, ORDER BY or FILTER in this window function")
                    .withPosition(position);
        } else if (binder.computations == null || !binder.isOutput) {
            throw binder.clause.endsWith("aggregate")
                    ? GROUPING_ERROR.error("aggregate function calls cannot contain window function calls", position)
                    : outOfPlace(WINDOWING_ERROR, "window");
        }
        Over over = binder.computations.complete(written);
        List<Scalar> partitionBy =
                sortKeys(
                                inner,
                                over.partitionBy().stream()
                                        .map(key -> new Order(key, false, false))
                                        .toList())
                        .stream()
                        .map(SortKey::value)
                        .toList();
        return binder.computations.window(
                call,
                inner.condition(aggregation.filter()),
                partitionBy,
                sortKeys(inner, over.orderBy()),
                requireNonNullElse(over.frame(), Frame.TO_LAST_PEER));
    }

    private List<SortKey> sortKeys(Binder inner, List<Order> orders) {
        List<SortKey> keys = new ArrayList<>();
        for (Order order : orders) {
            Scalar value = typing.settle(inner.bind(order.expression()));
            Ordering.require(value.type(), position);
            keys.add(new SortKey(value, order.descending(), order.nullsFirst()));
        }
        return keys;
    }

    private Call resolve(Binder inner) {
        if (name.equals("count") && invocation.arguments().isEmpty()) {
            throw WRONG_OBJECT_TYPE.error("count() needs * or an argument", position);
        }
        List<Scalar> arguments = new ArrayList<>();
        List<String> names = new ArrayList<>();
        for (Expression argument : invocation.arguments()) {
            if (argument instanceof Named named) {
                arguments.add(inner.bind(named.value()));
                names.add(named.name());
            } else if (!(argument instanceof Star star && star.table() == null)) {
                if (!names.isEmpty() && !names.get(names.size() - 1).isEmpty()) {
                    throw SYNTAX_ERROR.error("positional argument cannot follow named argument", argument.position());
                }
                arguments.add(inner.bind(argument));
                names.add("");
            }
        }
        if (name.equals("||") && joinsAsText(arguments)) {
            arguments.replaceAll(side -> typing.cast(side, Type.TEXT, false));
        }
        return typing.call(name, arguments, names, position);
    }

    /** {@code ||} turns anything but an array into text, as long as the other side is text already. */
    private static boolean joinsAsText(List<Scalar> sides) {
        Predicate<Type> allAre =
                type -> sides.stream().allMatch(side -> Casts.allows(side.type(), type, Strength.IMPLICIT));
        return sides.stream().noneMatch(side -> side.type().isArray())
                && sides.stream().anyMatch(side -> Casts.allows(side.type(), Type.TEXT, Strength.IMPLICIT))
                && !allAre.test(Type.of(Base.BYTEA))
                && !allAre.test(Type.of(Base.JSONB));
    }

    private SqlException outOfPlace(SqlState state, String kind) {
        return state.error(kind + " functions are not allowed in " + binder.clause, position);
    }
}
