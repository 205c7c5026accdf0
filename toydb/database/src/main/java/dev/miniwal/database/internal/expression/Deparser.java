package dev.miniwal.database.internal.expression;

import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.expression.Scalar.Call;
import dev.miniwal.database.internal.expression.Scalar.Cast;
import dev.miniwal.database.internal.expression.Scalar.Choice;
import dev.miniwal.database.internal.expression.Scalar.Comparison;
import dev.miniwal.database.internal.expression.Scalar.Condition;
import dev.miniwal.database.internal.expression.Scalar.Constant;
import dev.miniwal.database.internal.expression.Scalar.Element;
import dev.miniwal.database.internal.expression.Scalar.Field;
import dev.miniwal.database.internal.expression.Scalar.Is;
import dev.miniwal.database.internal.expression.Scalar.Junction;
import dev.miniwal.database.internal.expression.Scalar.ListOf;
import dev.miniwal.database.internal.expression.Scalar.Not;
import dev.miniwal.database.internal.expression.Scalar.Pick;
import dev.miniwal.database.internal.expression.Scalar.Placeholder;
import dev.miniwal.database.internal.expression.Scalar.Quantifier;
import dev.miniwal.database.internal.expression.Scalar.Untyped;
import dev.miniwal.database.internal.expression.Scalar.With;
import dev.miniwal.database.internal.function.Overloads;
import dev.miniwal.database.internal.syntax.Expression.Subquery;
import dev.miniwal.database.internal.syntax.Names;
import dev.miniwal.database.internal.type.Base;
import dev.miniwal.database.internal.type.Footprint;
import dev.miniwal.database.internal.type.TextForm;
import java.time.ZoneId;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** Puts a bound expression back into SQL, in the manner of PostgreSQL's {@code EXPLAIN} and {@code pg_get_expr}. */
public final class Deparser {
    // How tightly each form binds. An operand that binds no tighter than its place asks for gets parentheses.
    private static final int LOOSEST = 0;
    private static final int OR = 1;
    private static final int AND = 2;
    private static final int NOT = 3;
    private static final int TEST = 4;
    private static final int SUM = 5;
    private static final int PRODUCT = 6;

    private final IntFunction<String> slotNames;
    private final Function<Subplan, String> subplanNames;
    private final ZoneId zone;
    private final boolean pretty;
    private final IdentityHashMap<Scalar, String> heldNames = new IdentityHashMap<>();

    /** Unless it is pretty, every operation is in parentheses. */
    public Deparser(
            IntFunction<String> slotNames, Function<Subplan, String> subplanNames, ZoneId zone, boolean pretty) {
        this.slotNames = slotNames;
        this.subplanNames = subplanNames;
        this.zone = zone;
        this.pretty = pretty;
    }

    /** A cast of the whole that nobody wrote is left out. */
    public String sql(Scalar scalar) {
        return scalar instanceof Cast cast && !cast.explicit() ? sql(cast.operand()) : sql(scalar, LOOSEST);
    }

    public String list(List<Scalar> scalars) {
        return scalars.stream().map(scalar -> sql(scalar, LOOSEST)).collect(Collectors.joining(", "));
    }

    private String sql(Scalar scalar, int place) {
        String sql = scalar instanceof Condition ? condition(scalar, place) : value(scalar, place);
        Footprint.checkLength(sql.length());
        return sql;
    }

    private String operation(String sql, int tightness, int place) {
        return pretty && tightness > place ? sql : "(" + sql + ")";
    }

    private String condition(Scalar scalar, int place) {
        List<Scalar> operands = scalar.operands();
        if (scalar instanceof Comparison comparison) {
            return operation(
                    sql(comparison.left(), TEST) + " " + comparison.operator().symbol() + " "
                            + sql(comparison.right(), TEST),
                    TEST,
                    Math.min(place, TEST));
        } else if (scalar instanceof Junction junction) {
            int tightness = junction.decisive() ? OR : AND;
            return operation(
                    operands.stream()
                            .map(operand -> sql(operand, tightness - 1))
                            .collect(Collectors.joining(junction.decisive() ? " OR " : " AND ")),
                    tightness,
                    place);
        } else if (scalar instanceof Quantifier quantifier) {
            heldNames.put(
                    quantifier.element(),
                    (quantifier.all() ? "ALL (" : "ANY (") + sql(quantifier.array(), LOOSEST) + ")");
            return sql(quantifier.test(), place);
        } else if (scalar instanceof Not && !(operands.get(0) instanceof Is || operands.get(0) instanceof Membership)) {
            return operation("NOT " + sql(operands.get(0), NOT), NOT, place);
        }
        boolean negated = scalar instanceof Not;
        Scalar test = negated ? operands.get(0) : scalar;
        String subject = sql(test.operands().get(0), TEST);
        if (test instanceof Is is) {
            return operation(
                    subject
                            + (negated ? " IS NOT " : " IS ")
                            + String.valueOf(is.expected()).toUpperCase(Locale.ROOT),
                    TEST,
                    place);
        } else if (test instanceof Membership membership) {
            return operation(
                    subject + (negated ? " <> ALL (" : " = ANY (") + sql(membership.array(), LOOSEST) + ")",
                    TEST,
                    place);
        }
        return operation(subject + " IS DISTINCT FROM " + sql(operands.get(1), TEST), TEST, place);
    }

    private String value(Scalar scalar, int place) {
        List<Scalar> operands = scalar.operands();
        if (scalar instanceof Field field) {
            return slotNames.apply(field.slot());
        } else if (scalar instanceof Constant constant) {
            return constant(constant);
        } else if (scalar instanceof Placeholder parameter) {
            return "$" + (parameter.index() + 1);
        } else if (scalar instanceof Cast cast) {
            // PostgreSQL has operators for integers of two widths, and for the two floats.
            boolean needless =
                    !cast.explicit() && cast.changesNothing() && cast.base().isNumber();
            return needless
                    ? sql(cast.operand(), place)
                    : (pretty ? sql(cast.operand(), PRODUCT) : "(" + sql(cast.operand(), LOOSEST) + ")") + "::"
                            + cast.type().inFull();
        } else if (scalar instanceof Call call) {
            return call(call.routine().name(), operands, place);
        } else if (scalar instanceof Pick pick) {
            return List.of("LEAST", "COALESCE", "GREATEST").get(pick.direction() + 1) + "(" + list(operands) + ")";
        } else if (scalar instanceof ListOf) {
            return scalar.type().isArray()
                    ? "ARRAY[" + list(operands) + "]" + (operands.isEmpty() ? "::" + scalar.type() : "")
                    : "ROW(" + list(operands) + ")";
        } else if (scalar instanceof Element element) {
            return sql(element.list(), PRODUCT) + "[" + sql(element.subscript(), LOOSEST) + "]";
        } else if (scalar instanceof With with) {
            heldNames.put(with.held(), sql(with.subject(), PRODUCT));
            return sql(with.body(), place);
        } else if (scalar instanceof SubqueryScalar subquery) {
            return (subquery.kind() == Subquery.Kind.EXISTS ? "EXISTS(" : "(") + subplanNames.apply(subquery.plan())
                    + ")";
        } else if (scalar instanceof Untyped literal) {
            return literal.text() == null ? "NULL" : Names.literal(literal.text());
        }
        return scalar instanceof Choice ? choice(operands) : requireNonNull(heldNames.get(scalar));
    }

    private String call(String name, List<Scalar> operands, int place) {
        if (operands.isEmpty()
                && name.matches("current_(date|timestamp|user|role|catalog)|localtime.*|(session_)?user")) {
            return name.toUpperCase(Locale.ROOT);
        } else if (!Overloads.isOperator(name)) {
            return name + "(" + list(operands) + ")";
        }
        int tightness = name.matches("[*/%]") ? PRODUCT : name.matches("[-+]") ? SUM : TEST;
        String left =
                operands.size() == 1 ? "" : sql(operands.get(0), tightness == TEST ? PRODUCT : tightness - 1) + " ";
        return operation(
                left + name + " " + sql(operands.get(operands.size() - 1), tightness == TEST ? PRODUCT : tightness),
                tightness,
                place);
    }

    private String choice(List<Scalar> operands) {
        StringBuilder sql = new StringBuilder("CASE");
        for (int i = 0; i + 1 < operands.size(); i += 2) {
            sql.append(" WHEN ")
                    .append(sql(operands.get(i), LOOSEST))
                    .append(" THEN ")
                    .append(sql(operands.get(i + 1), LOOSEST));
        }
        return sql + " ELSE " + sql(operands.get(operands.size() - 1), LOOSEST) + " END";
    }

    private String constant(Constant constant) {
        Object value = constant.value();
        if (value == null || value instanceof Boolean) {
            return value == null ? "NULL::" + constant.type().inFull() : value.toString();
        }
        String text = TextForm.format(value, constant.type(), zone);
        boolean bare = !text.startsWith("-")
                && (constant.base() == Base.INTEGER || (constant.base() == Base.NUMERIC && text.contains(".")));
        return bare ? text : Names.literal(text) + "::" + constant.type().inFull();
    }
}
