package dev.miniwal.database.internal.bind;

import static dev.miniwal.database.internal.SqlState.CANNOT_COERCE;
import static dev.miniwal.database.internal.SqlState.SYNTAX_ERROR;
import static dev.miniwal.database.internal.SqlState.UNDEFINED_COLUMN;
import static dev.miniwal.database.internal.SqlState.WRONG_OBJECT_TYPE;
import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Constant;
import dev.miniwal.database.internal.expression.Scalar.Element;
import dev.miniwal.database.internal.expression.Scalar.ListOf;
import dev.miniwal.database.internal.expression.Scalar.Untyped;
import dev.miniwal.database.internal.syntax.Expression;
import dev.miniwal.database.internal.syntax.Expression.Conversion;
import dev.miniwal.database.internal.syntax.Expression.Form;
import dev.miniwal.database.internal.syntax.Expression.Invocation;
import dev.miniwal.database.internal.syntax.Expression.Numeral;
import dev.miniwal.database.internal.syntax.Expression.Parameter;
import dev.miniwal.database.internal.syntax.Expression.Quantified;
import dev.miniwal.database.internal.syntax.Expression.Quoted;
import dev.miniwal.database.internal.syntax.Expression.Reference;
import dev.miniwal.database.internal.syntax.Expression.Selection;
import dev.miniwal.database.internal.syntax.Expression.Star;
import dev.miniwal.database.internal.syntax.Expression.Subquery;
import dev.miniwal.database.internal.syntax.Expression.Truth;
import dev.miniwal.database.internal.type.Base;
import dev.miniwal.database.internal.type.Casts.Strength;
import dev.miniwal.database.internal.type.Lists;
import dev.miniwal.database.internal.type.Numbers;
import dev.miniwal.database.internal.type.Style;
import dev.miniwal.database.internal.type.TextForm;
import dev.miniwal.database.internal.type.Type;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds the expressions of one clause to the columns in scope. */
public final class Binder {
    final Binding binding;
    final Typing typing;
    final Scope scope;
    final String clause;
    /** What collects the calls that have no value for a single row, if this clause may have any. */
    final @Nullable Computations computations;
    /** Whether it may have window functions and functions that return rows, besides aggregates. */
    final boolean isOutput;

    public Binder(Binding binding, Scope scope, String clause) {
        this(binding, scope, clause, null, false);
    }

    Binder(Binding binding, Scope scope, String clause, @Nullable Computations computations, boolean isOutput) {
        this.binding = binding;
        this.typing = binding.typing();
        this.scope = scope;
        this.clause = clause;
        this.computations = computations;
        this.isOutput = isOutput;
    }

    /** A missing condition is true. */
    public Scalar condition(@Nullable Expression expression) {
        return expression == null
                ? Constant.TRUE
                : typing.require(bind(expression), Type.BOOLEAN, clause, expression.position());
    }

    /** The result may still be of unknown type. */
    public Scalar bind(Expression expression) {
        binding.nest(1, expression.position());
        Scalar bound = dispatch(expression);
        binding.nest(-1, 0);
        return bound;
    }

    private Scalar dispatch(Expression expression) {
        if (expression instanceof Reference reference) {
            Scope.Variable column = scope.resolve(reference);
            return column != null ? use(column) : wholeRow(new Star(reference.column(), reference.position()));
        } else if (expression instanceof Numeral numeral) {
            return number(numeral.text());
        } else if (expression instanceof Quoted quoted) {
            return new Untyped(quoted.text(), quoted.position());
        } else if (expression instanceof Truth truth) {
            return new Constant(Type.BOOLEAN, truth.value());
        } else if (expression instanceof Parameter parameter) {
            return typing.placeholder(parameter);
        } else if (expression instanceof Invocation invocation) {
            return new Calls(this, invocation).bind();
        } else if (expression instanceof Form form) {
            return new Forms(this, form).bind();
        } else if (expression instanceof Conversion conversion) {
            return conversion(conversion.operand(), binding.lookup().type(conversion.type()), conversion.position());
        } else if (expression instanceof Subquery subquery) {
            return new Subqueries(this).value(subquery);
        } else if (expression instanceof Quantified quantified) {
            return new Subqueries(this).quantified(quantified);
        } else if (expression instanceof Selection selection) {
            return field(selection);
        } else if (expression instanceof Star star && star.table() != null) {
            return wholeRow(star);
        }
        throw SYNTAX_ERROR.error(
                (expression instanceof Star ? "*" : "DEFAULT") + " is not allowed in this context",
                expression.position());
    }

    /** Notes that the statement reads a column. */
    Scalar use(Scope.Variable column) {
        column.value().reads().stream().forEach(binding.slots()::use);
        if (column.origin() != null) {
            binding.lookup().use(column.origin());
        }
        return column.value();
    }

    private Scalar wholeRow(Star star) {
        List<Scope.Variable> columns = scope.expand(star);
        return new ListOf(
                Type.recordOf(columns.stream()
                        .map(column ->
                                new Type.Member(column.name(), column.value().type()))
                        .toList()),
                columns.stream().map(this::use).toList());
    }

    private Scalar field(Selection selection) {
        Scalar record = bind(selection.record());
        if (record.base() != Base.RECORD) {
            throw WRONG_OBJECT_TYPE.error("type " + record.type() + " has no fields", selection.position());
        }
        int index =
                record.type().members().stream().map(Type.Member::name).toList().indexOf(selection.field());
        if (index < 0) {
            throw UNDEFINED_COLUMN.error(
                    "could not identify column " + quote(selection.field()) + " in record data type",
                    selection.position());
        }
        return new Element(Lists.typeAt(record.type(), index), record, new Constant(Type.INTEGER, (long) index));
    }

    /** A number has the narrowest of {@code integer}, {@code bigint} and {@code numeric} that holds it. */
    private static Scalar number(String text) {
        BigInteger whole = Numbers.parseWhole(text);
        if (whole == null || whole.bitLength() >= Long.SIZE) {
            return new Constant(Type.NUMERIC, TextForm.parse(text, Type.NUMERIC, Style.UTC));
        }
        return new Constant(whole.bitLength() < Integer.SIZE ? Type.INTEGER : Type.BIGINT, whole.longValue());
    }

    Scalar conversion(Expression written, Type type, int position) {
        if (written instanceof Form array && array.kind() == Form.Kind.ARRAY && type.isArray()) {
            return typing.fold(new ListOf(
                    type,
                    array.operands().stream()
                            .map(element -> conversion(element, type.element(), position))
                            .toList()));
        }
        Scalar operand = bind(written);
        Scalar cast = typing.tryCast(operand, type, Strength.EXPLICIT);
        if (cast == null) {
            throw CANNOT_COERCE.error("cannot cast type " + operand.type() + " to " + type, position);
        }
        return cast;
    }
}
