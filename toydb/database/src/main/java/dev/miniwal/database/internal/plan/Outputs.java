package dev.miniwal.database.internal.plan;

import static dev.miniwal.database.internal.SqlState.AMBIGUOUS_COLUMN;
import static dev.miniwal.database.internal.SqlState.INVALID_COLUMN_REFERENCE;
import static dev.miniwal.database.internal.SqlState.SYNTAX_ERROR;
import static dev.miniwal.database.internal.SqlState.TOO_MANY_COLUMNS;
import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.expression.Binder;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scope;
import dev.miniwal.database.internal.expression.Typing;
import dev.miniwal.database.internal.function.Overloads;
import dev.miniwal.database.internal.syntax.Expression;
import dev.miniwal.database.internal.syntax.Expression.Conversion;
import dev.miniwal.database.internal.syntax.Expression.Form;
import dev.miniwal.database.internal.syntax.Expression.Invocation;
import dev.miniwal.database.internal.syntax.Expression.Numeral;
import dev.miniwal.database.internal.syntax.Expression.Quoted;
import dev.miniwal.database.internal.syntax.Expression.Reference;
import dev.miniwal.database.internal.syntax.Expression.Star;
import dev.miniwal.database.internal.syntax.Expression.Truth;
import dev.miniwal.database.internal.syntax.Statement.Item;
import dev.miniwal.database.sql.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** A select list or a {@code RETURNING} list. Sort keys that are not in it are added as hidden values at its end. */
final class Outputs {
    private static final int MAX_COLUMNS = 1664;

    private final List<String> names = new ArrayList<>();
    private final List<Scalar> values = new ArrayList<>();

    Outputs(List<Item> items, Scope scope, Binder binder) {
        for (Item item : items) {
            if (item.expression() instanceof Star star) {
                expand(star, scope);
            } else {
                String name = item.alias() != null ? item.alias() : nameOf(item.expression());
                values.add(binder.bind(item.expression()));
                names.add(name);
            }
            if (names.size() > MAX_COLUMNS) {
                throw TOO_MANY_COLUMNS.error("a result can have at most " + MAX_COLUMNS + " columns");
            }
        }
    }

    private void expand(Star star, Scope scope) {
        scope.checkTable(star.table(), star.position());
        if (scope.size() == 0) {
            throw SYNTAX_ERROR.error("SELECT * with no tables specified is not valid", star.position());
        }
        for (int i = 0; i < scope.size(); i++) {
            names.add(scope.variables().get(i).name());
            values.add(scope.field(i));
        }
    }

    /** A column or function gives its name, through any casts. Failing that, the outermost cast or CASE does. */
    private static String nameOf(Expression expression) {
        Expression inner = expression;
        while (inner instanceof Conversion || isCase(inner)) {
            inner = inner instanceof Form form
                    ? form.operands().get(form.operands().size() - 1)
                    : ((Conversion) inner).operand();
        }
        if (inner instanceof Reference reference) {
            return reference.column();
        } else if (inner instanceof Invocation call && !Overloads.isOperator(call.name())) {
            return call.name().equals("trim") ? "btrim" : call.name();
        } else if (inner instanceof Form form && form.kind().compareTo(Form.Kind.COALESCE) >= 0) {
            return form.kind().name().toLowerCase(Locale.ROOT);
        } else if (expression instanceof Conversion conversion) {
            return conversion.type().name();
        }
        return isCase(expression) ? "case" : "?column?";
    }

    private static boolean isCase(Expression expression) {
        return expression instanceof Form form && (form.kind() == Form.Kind.CASE || form.kind() == Form.Kind.CASE_OF);
    }

    /** The shown values and then the hidden ones. An {@code INSERT} replaces them with casts to its columns' types. */
    List<Scalar> values() {
        return values;
    }

    int shown() {
        return names.size();
    }

    void settle(Typing typing) {
        values.replaceAll(typing::settle);
    }

    List<Column> columns() {
        return IntStream.range(0, shown())
                .mapToObj(i -> new Column(
                        names.get(i), values.get(i).base(), values.get(i).type().modifier()))
                .toList();
    }

    /** The output that a number or a bare name in {@code ORDER BY} or {@code GROUP BY} stands for, or else -1. */
    int find(Expression key, String clause) {
        if (key instanceof Numeral numeral && numeral.text().matches("-?\\d{1,9}")) {
            int number = Integer.parseInt(numeral.text());
            if (number < 1 || number > shown()) {
                throw INVALID_COLUMN_REFERENCE.error(
                        clause + " position " + number + " is not in select list", key.position());
            }
            return number - 1;
        } else if (key instanceof Numeral || key instanceof Quoted || key instanceof Truth) {
            throw SYNTAX_ERROR.error("non-integer constant in " + clause, key.position());
        }
        int first = key instanceof Reference name && name.table() == null ? names.indexOf(name.column()) : -1;
        for (int i = first; first >= 0 && i < shown(); i++) {
            if (names.get(i).equals(names.get(first)) && !values.get(i).equals(values.get(first))) {
                throw AMBIGUOUS_COLUMN.error(clause + " " + quote(names.get(i)) + " is ambiguous", key.position());
            }
        }
        return first;
    }

    /** Finds a value, or adds it as a hidden one. */
    int include(Scalar value) {
        if (!values.contains(value)) {
            values.add(value);
        }
        return values.indexOf(value);
    }

    Object[] evaluate(Object[] row, Execution run) {
        return Scalar.evaluateAll(values, row, run);
    }
}
