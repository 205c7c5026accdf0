package dev.miniwal.database.internal.bind;

import static dev.miniwal.database.internal.SqlState.AMBIGUOUS_COLUMN;
import static dev.miniwal.database.internal.SqlState.INVALID_COLUMN_REFERENCE;
import static dev.miniwal.database.internal.SqlState.SYNTAX_ERROR;
import static dev.miniwal.database.internal.SqlState.TOO_MANY_COLUMNS;
import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.function.Overloads;
import dev.miniwal.database.internal.syntax.Expression;
import dev.miniwal.database.internal.syntax.Expression.Conversion;
import dev.miniwal.database.internal.syntax.Expression.Form;
import dev.miniwal.database.internal.syntax.Expression.Invocation;
import dev.miniwal.database.internal.syntax.Expression.Numeral;
import dev.miniwal.database.internal.syntax.Expression.Quoted;
import dev.miniwal.database.internal.syntax.Expression.Reference;
import dev.miniwal.database.internal.syntax.Expression.Selection;
import dev.miniwal.database.internal.syntax.Expression.Star;
import dev.miniwal.database.internal.syntax.Expression.Subquery;
import dev.miniwal.database.internal.syntax.Expression.Truth;
import dev.miniwal.database.internal.syntax.Query.Item;
import dev.miniwal.database.internal.type.Ordering;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A select list or a {@code RETURNING} list. Sort keys that are not in it are added as hidden values at its end. */
public final class Outputs {
    private static final int MAX_COLUMNS = 1664;

    private final List<String> names = new ArrayList<>();
    private final List<Scalar> values = new ArrayList<>();
    private final Binder binder;

    public Outputs(List<Item> items, Binder binder) {
        this.binder = binder;
        for (Item item : items) {
            if (item.expression() instanceof Star star) {
                for (Scope.Variable column : binder.scope.expand(star)) {
                    names.add(column.name());
                    values.add(binder.use(column));
                }
            } else {
                values.add(binder.bind(item.expression()));
                names.add(
                        item.alias() != null ? item.alias() : nameOf(item.expression(), binder.binding.subqueryNames));
            }
            checkWidth();
        }
    }

    private void checkWidth() {
        if (values.size() > MAX_COLUMNS) {
            throw TOO_MANY_COLUMNS.error("a result can have at most " + MAX_COLUMNS + " columns");
        }
    }

    /** A column or function gives its name, through any casts. Failing that, the outermost cast or CASE does. */
    public static String nameOf(Expression expression, Map<Expression, String> subqueryNames) {
        Expression inner = expression;
        while (inner instanceof Conversion
                || isCase(inner)
                || (inner instanceof Form form && form.kind() == Form.Kind.SUBSCRIPT)) {
            inner = inner instanceof Form wrapper
                    ? wrapper.operands().get(isCase(inner) ? wrapper.operands().size() - 1 : 0)
                    : ((Conversion) inner).operand();
        }
        if (inner instanceof Reference reference) {
            return reference.column();
        } else if (inner instanceof Selection selection) {
            return selection.field();
        } else if (inner instanceof Subquery subquery) {
            return subquery.kind() == Subquery.Kind.VALUE
                    ? subqueryNames.getOrDefault(subquery, "?column?")
                    : subquery.kind().name().toLowerCase(Locale.ROOT);
        } else if (inner instanceof Invocation call && !Overloads.isOperator(call.name())) {
            return call.name().substring(call.name().indexOf('.') + 1);
        } else if (inner instanceof Form form && form.kind().compareTo(Form.Kind.ROW) >= 0) {
            return form.kind().name().toLowerCase(Locale.ROOT);
        } else if (expression instanceof Conversion conversion) {
            return conversion.type().name().text();
        }
        return isCase(expression) ? "case" : "?column?";
    }

    private static boolean isCase(Expression expression) {
        return expression instanceof Form form && (form.kind() == Form.Kind.CASE || form.kind() == Form.Kind.CASE_OF);
    }

    public List<String> names() {
        return names;
    }

    /** The shown values and then the hidden ones. */
    public List<Scalar> values() {
        return values;
    }

    public void settle() {
        values.replaceAll(binder.typing::settle);
    }

    /** Settles one that is to be compared. */
    Scalar comparable(int index, int position) {
        values.set(index, binder.typing.settle(values.get(index)));
        Ordering.require(values.get(index).type(), position);
        return values.get(index);
    }

    /** The output that a number or a bare name in {@code ORDER BY} or {@code GROUP BY} stands for, or else -1. */
    int find(Expression key, String clause) {
        if (key instanceof Numeral numeral && numeral.text().matches("-?\\d{1,9}")) {
            int number = Integer.parseInt(numeral.text());
            if (number < 1 || number > names.size()) {
                throw INVALID_COLUMN_REFERENCE.error(
                        clause + " position " + number + " is not in select list", key.position());
            }
            return number - 1;
        } else if (key instanceof Numeral || key instanceof Quoted || key instanceof Truth) {
            throw SYNTAX_ERROR.error("non-integer constant in " + clause, key.position());
        }
        int first = key instanceof Reference name && name.table() == null ? names.indexOf(name.column()) : -1;
        for (int i = first; first >= 0 && i < names.size(); i++) {
            if (names.get(i).equals(names.get(first)) && !values.get(i).equals(values.get(first))) {
                throw AMBIGUOUS_COLUMN.error(clause + " " + quote(names.get(i)) + " is ambiguous", key.position());
            }
        }
        return first;
    }

    /** Finds a key among the outputs, or adds it as a hidden one. */
    int include(Expression key, String clause) {
        int index = find(key, clause);
        if (index < 0) {
            Scalar value = binder.bind(key);
            if (!values.contains(value)) {
                values.add(value);
                checkWidth();
            }
            index = values.indexOf(value);
        }
        comparable(index, key.position());
        return index;
    }
}
