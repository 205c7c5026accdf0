package dev.miniwal.database.internal.syntax;

import dev.miniwal.database.internal.SqlState;
import dev.miniwal.database.internal.syntax.Expression.Aggregation;
import dev.miniwal.database.internal.syntax.Expression.Form;
import dev.miniwal.database.internal.syntax.Expression.Frame;
import dev.miniwal.database.internal.syntax.Expression.Invocation;
import dev.miniwal.database.internal.syntax.Expression.Named;
import dev.miniwal.database.internal.syntax.Expression.Numeral;
import dev.miniwal.database.internal.syntax.Expression.Over;
import dev.miniwal.database.internal.syntax.Expression.Quoted;
import dev.miniwal.database.internal.syntax.Expression.Star;
import dev.miniwal.database.internal.syntax.Query.Order;
import dev.miniwal.database.internal.syntax.Statement.Name;
import dev.miniwal.database.internal.syntax.Statement.QualifiedName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Parses calls, from the opening parenthesis on. The standard gives several functions a grammar of their own. */
final class CallParser {
    private final Tokens tokens;
    private final ExpressionParser expressions;

    CallParser(Tokens tokens, ExpressionParser expressions) {
        this.tokens = tokens;
        this.expressions = expressions;
    }

    /** A built-in function is known by its bare name. */
    static String nameOf(QualifiedName name) {
        return "pg_catalog".equals(name.schema()) || "public".equals(name.schema()) ? name.text() : name.toString();
    }

    Expression call(String name, int position) {
        return switch (name) {
            case "coalesce" -> new Form(Form.Kind.COALESCE, tokens.inParentheses(expressions::expression), position);
            case "greatest" -> new Form(Form.Kind.GREATEST, tokens.inParentheses(expressions::expression), position);
            case "least" -> new Form(Form.Kind.LEAST, tokens.inParentheses(expressions::expression), position);
            case "row" ->
                new Form(
                        Form.Kind.ROW,
                        tokens.accept("(", ")") ? List.of() : tokens.inParentheses(expressions::expression),
                        position);
            case "nullif" ->
                new Form(Form.Kind.NULLIF, tokens.enclosed(() -> pair(expressions.expression(), ",")), position);
            case "position" ->
                new Invocation(
                        name, tokens.enclosed(() -> pair(expressions.arithmetic(), "in")), Aggregation.NONE, position);
            case "extract" ->
                new Invocation(
                        name,
                        tokens.enclosed(() -> pair(
                                new Quoted(tokens.atString() ? tokens.string() : tokens.label(), position), "from")),
                        Aggregation.NONE,
                        position);
            case "trim" -> tokens.enclosed(() -> trim(position));
            case "overlay",
                    "grouping",
                    "rollup",
                    "cube",
                    "normalize",
                    "treat",
                    "json",
                    "json_array",
                    "json_arrayagg",
                    "json_object",
                    "json_objectagg",
                    "json_exists",
                    "json_query",
                    "json_value",
                    "json_table",
                    "json_scalar",
                    "json_serialize",
                    "xmlelement",
                    "xmlforest",
                    "xmlparse",
                    "xmlserialize",
                    "xmltable" ->
                throw SqlState.unsupported(name.toUpperCase(Locale.ROOT)).withPosition(position);
            default -> invocation(name, position);
        };
    }

    private List<Expression> pair(Expression first, String separator) {
        tokens.expect(separator);
        return List.of(first, expressions.expression());
    }

    private Expression trim(int position) {
        String name = tokens.at("leading") ? "ltrim" : tokens.at("trailing") ? "rtrim" : "btrim";
        tokens.acceptAny("leading", "trailing", "both");
        List<Expression> arguments =
                new ArrayList<>(tokens.at("from") ? List.of() : tokens.list(expressions::expression));
        if (tokens.accept("from")) {
            arguments.addAll(0, tokens.list(expressions::expression));
        }
        return new Invocation(name, arguments, Aggregation.NONE, position);
    }

    Invocation invocation(String name, int position) {
        tokens.expect("(");
        boolean distinct = !tokens.accept("all") && tokens.accept("distinct");
        List<Expression> arguments = new ArrayList<>();
        if (!distinct && tokens.accept("*")) {
            arguments.add(new Star(null, position));
        } else if (distinct || !tokens.at(")")) {
            arguments.addAll(tokens.list(this::argument));
        }
        if (name.equals("substring") && tokens.atAny("from", "for")) {
            arguments.add(tokens.accept("from") ? expressions.expression() : new Numeral("1", position));
            Optional.ofNullable(expressions.after("for")).ifPresent(arguments::add);
            tokens.refuseAs("this form of substring", "from");
        }
        List<Order> orderBy = expressions.orderBy();
        tokens.expect(")");
        if (tokens.at("within") && tokens.peek(1).is("group")) {
            throw tokens.unsupported("WITHIN GROUP");
        }
        Expression filter = null;
        if (tokens.accept("filter", "(", "where")) {
            filter = expressions.expression();
            tokens.expect(")");
        }
        Over over = !tokens.accept("over")
                ? null
                : tokens.at("(") ? window() : new Over(tokens.name(), List.of(), List.of(), null);
        return new Invocation(name, arguments, new Aggregation(distinct, orderBy, filter, over), position);
    }

    private Expression argument() {
        if (!tokens.peek(1).is("=>") && !tokens.peek(1).is(":=")) {
            return expressions.expression();
        }
        Name name = tokens.name();
        tokens.take();
        return new Named(name.text(), expressions.expression(), name.position());
    }

    Over window() {
        tokens.expect("(");
        Name base = tokens.atName() && !tokens.atAny("partition", "rows", "range", "groups") ? tokens.name() : null;
        List<Expression> partitionBy =
                tokens.accept("partition", "by") ? tokens.list(expressions::expression) : List.of();
        Over window = new Over(
                base, partitionBy, expressions.orderBy(), tokens.atAny("rows", "range", "groups") ? frame() : null);
        tokens.expect(")");
        return window;
    }

    private Frame frame() {
        boolean byRows = tokens.take().is("rows");
        Frame frame = null;
        if (tokens.accept("between", "unbounded", "preceding", "and", "unbounded", "following")) {
            frame = Frame.TO_END;
        } else if (tokens.accept("unbounded", "preceding")
                || tokens.accept("between", "unbounded", "preceding", "and", "current", "row")) {
            frame = byRows ? Frame.TO_CURRENT_ROW : Frame.TO_LAST_PEER;
        }
        if (frame == null || tokens.at("exclude")) {
            throw tokens.unsupported(
                    "a window frame other than from UNBOUNDED PRECEDING to CURRENT ROW or UNBOUNDED FOLLOWING");
        }
        return frame;
    }
}
