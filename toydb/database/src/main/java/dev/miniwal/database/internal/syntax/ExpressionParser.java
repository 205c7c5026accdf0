package dev.miniwal.database.internal.syntax;

import static dev.miniwal.database.internal.SqlState.UNDEFINED_PARAMETER;

import dev.miniwal.database.internal.SqlState;
import dev.miniwal.database.internal.syntax.Expression.Conversion;
import dev.miniwal.database.internal.syntax.Expression.Default;
import dev.miniwal.database.internal.syntax.Expression.Form;
import dev.miniwal.database.internal.syntax.Expression.Form.Kind;
import dev.miniwal.database.internal.syntax.Expression.Invocation;
import dev.miniwal.database.internal.syntax.Expression.Named;
import dev.miniwal.database.internal.syntax.Expression.Numeral;
import dev.miniwal.database.internal.syntax.Expression.Parameter;
import dev.miniwal.database.internal.syntax.Expression.Quoted;
import dev.miniwal.database.internal.syntax.Expression.Reference;
import dev.miniwal.database.internal.syntax.Expression.Star;
import dev.miniwal.database.internal.syntax.Expression.Truth;
import dev.miniwal.database.internal.syntax.Expression.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Parses expressions by precedence climbing, with PostgreSQL's precedences. */
final class ExpressionParser {
    private static final int MAX_PARAMETERS = 65_535;
    private static final String PUNCTUATION = "(),;.[]:${}\\";

    /** From loosest to tightest. */
    private enum Level {
        NONE,
        OR,
        AND,
        NOT,
        IS,
        COMPARISON,
        PATTERN,
        OTHER,
        SUM,
        PRODUCT,
        SIGN,
        CAST
    }

    private final Tokens tokens;
    private int depth;

    ExpressionParser(Tokens tokens) {
        this.tokens = tokens;
    }

    Expression expression() {
        return tighterThan(Level.NONE);
    }

    /** Stops before the {@code NOT} of a {@code NOT NULL} that may follow, and before {@code IN}. */
    Expression arithmetic() {
        return tighterThan(Level.PATTERN);
    }

    @Nullable
    Expression after(String keyword) {
        return tokens.accept(keyword) ? expression() : null;
    }

    private Expression tighterThan(Level floor) {
        if (++depth > Expression.MAX_DEPTH) {
            throw Expression.tooDeep(tokens.position());
        }
        Expression left = prefixed();
        for (Level level = nextLevel(); level.compareTo(floor) > 0; level = nextLevel()) {
            left = infix(left, level);
            if (level == Level.COMPARISON && nextLevel() == level) {
                throw tokens.syntaxError();
            }
        }
        depth--;
        return left;
    }

    private Level nextLevel() {
        Token token = tokens.peek(tokens.at("not") ? 1 : 0);
        if (token.kind() == Token.Kind.WORD) {
            Level level = switch (token.text()) {
                case "or" -> Level.OR;
                case "and" -> Level.AND;
                case "is", "isnull", "notnull" -> Level.IS;
                case "between", "in", "like", "ilike", "similar" -> Level.PATTERN;
                case "collate", "overlaps" -> Level.CAST;
                case "at" -> tokens.peek(1).is("time") ? Level.CAST : Level.NONE;
                default -> Level.NONE;
            };
            return tokens.at("not") && level != Level.PATTERN ? Level.NONE : level;
        }
        if (token.kind() != Token.Kind.SYMBOL || tokens.at("not")) {
            return Level.NONE;
        }
        return switch (token.text()) {
            case "=", "<>", "<", "<=", ">", ">=" -> Level.COMPARISON;
            case "+", "-" -> Level.SUM;
            case "*", "/", "%" -> Level.PRODUCT;
            case "::", "[" -> Level.CAST;
            default -> PUNCTUATION.contains(token.text()) ? Level.NONE : Level.OTHER;
        };
    }

    private Expression infix(Expression left, Level level) {
        int position = tokens.position();
        return switch (level) {
            case OR, AND -> chain(left, level);
            case IS -> test(left);
            case PATTERN -> tokens.accept("not") ? form(Kind.NOT, position, pattern(left)) : pattern(left);
            case CAST -> {
                tokens.refuse("collate", "overlaps");
                tokens.refuseAs("AT TIME ZONE", "at");
                tokens.refuseAs("an array", "[");
                tokens.expect("::");
                yield new Conversion(left, TypeNames.parse(tokens), position);
            }
            default -> Invocation.of(tokens.take().text(), position, left, tighterThan(level));
        };
    }

    /** A run of ANDs or ORs is one node, so that its length is no depth. */
    private Expression chain(Expression first, Level level) {
        int position = tokens.position();
        List<Expression> operands = new ArrayList<>(List.of(first));
        while (tokens.accept(level == Level.OR ? "or" : "and")) {
            operands.add(tighterThan(level));
        }
        return new Form(level == Level.OR ? Kind.OR : Kind.AND, operands, position);
    }

    private Expression test(Expression subject) {
        int position = tokens.position();
        Token first = tokens.take();
        boolean negated = first.is("notnull") || (first.is("is") && tokens.accept("not"));
        Expression test;
        if (!first.is("is") || tokens.accept("null")) {
            test = form(Kind.IS_NULL, position, subject);
        } else if (tokens.accept("true")) {
            test = form(Kind.IS_TRUE, position, subject);
        } else if (tokens.accept("false")) {
            test = form(Kind.IS_FALSE, position, subject);
        } else if (tokens.accept("unknown")) {
            test = form(Kind.IS_UNKNOWN, position, subject);
        } else {
            tokens.refuse("json", "document", "normalized");
            tokens.expect("distinct", "from");
            test = form(Kind.IS_DISTINCT, position, subject, tighterThan(Level.IS));
        }
        return negated ? form(Kind.NOT, position, test) : test;
    }

    private Expression pattern(Expression subject) {
        int position = tokens.position();
        tokens.refuseAs("SIMILAR TO", "similar");
        if (tokens.accept("between")) {
            tokens.refuse("symmetric", "asymmetric");
            Expression low = tighterThan(Level.NOT);
            tokens.expect("and");
            return form(Kind.BETWEEN, position, subject, low, arithmetic());
        }
        if (tokens.accept("in")) {
            List<Expression> operands = new ArrayList<>(List.of(subject));
            operands.addAll(tokens.inParentheses(this::expression));
            return new Form(Kind.IN, operands, position);
        }
        String operator = tokens.take().is("like") ? "~~" : "~~*";
        Expression pattern = arithmetic();
        if (tokens.accept("escape")) {
            pattern = Invocation.of("like_escape", position, pattern, arithmetic());
        }
        return Invocation.of(operator, position, subject, pattern);
    }

    private Expression prefixed() {
        int position = tokens.position();
        if (tokens.accept("not")) {
            return form(Kind.NOT, position, tighterThan(Level.NOT));
        }
        if (!tokens.at("-") && !tokens.at("+") && nextLevel() != Level.OTHER) {
            return primary();
        }
        String operator = tokens.take().text();
        Expression operand = tighterThan(Level.SIGN);
        // The sign is part of a number, or else -2147483648 would not be an integer.
        if (operator.equals("-") && operand instanceof Numeral number) {
            String text = number.text();
            return new Numeral(text.startsWith("-") ? text.substring(1) : "-" + text, position);
        }
        return Invocation.of(operator, position, operand);
    }

    private Expression primary() {
        int position = tokens.position();
        return switch (tokens.peek().kind()) {
            case NUMBER -> new Numeral(tokens.take().text(), position);
            case STRING, ESCAPED_STRING -> new Quoted(tokens.string(), position);
            case PARAMETER -> parameter(tokens.take().text(), position);
            case WORD, QUOTED_NAME -> tokens.atName() ? named() : keyword();
            default -> {
                tokens.expect("(");
                Expression inner = expression();
                tokens.refuseAs("a row value", ",");
                tokens.expect(")");
                yield inner;
            }
        };
    }

    private static Expression parameter(String digits, int position) {
        int number = digits.length() > 5 ? 0 : Integer.parseInt(digits);
        if (number < 1 || number > MAX_PARAMETERS) {
            throw UNDEFINED_PARAMETER.error("there is no parameter $" + digits, position);
        }
        return new Parameter(number, position);
    }

    private Expression keyword() {
        int position = tokens.position();
        if (tokens.accept("null")) {
            return new Quoted(null, position);
        } else if (tokens.at("true") || tokens.at("false")) {
            return new Truth(tokens.take().is("true"), position);
        } else if (tokens.accept("default")) {
            return new Default(position);
        } else if (tokens.accept("case")) {
            return caseExpression(position);
        } else if (tokens.accept("cast", "(")) {
            Expression operand = expression();
            tokens.expect("as");
            TypeName type = TypeNames.parse(tokens);
            tokens.expect(")");
            return new Conversion(operand, type, position);
        } else if (tokens.at("current_timestamp") || tokens.at("localtimestamp")) {
            Expression now = Invocation.of(tokens.take().text(), position);
            tokens.refuseAs("a precision for the current time", "(");
            return now;
        } else if ((tokens.at("left") || tokens.at("right")) && tokens.peek(1).is("(")) {
            return call(tokens.take().text(), position);
        }
        tokens.refuseAs("a subquery", "select", "with");
        tokens.refuse("array", "any", "some", "all", "user", "current_user", "session_user", "current_role");
        tokens.refuse("current_date", "current_time", "localtime", "current_schema", "current_catalog", "variadic");
        throw tokens.syntaxError();
    }

    private Expression caseExpression(int position) {
        List<Expression> operands = new ArrayList<>();
        Kind kind = tokens.at("when") ? Kind.CASE : Kind.CASE_OF;
        if (kind == Kind.CASE_OF) {
            operands.add(expression());
        }
        do {
            tokens.expect("when");
            operands.add(expression());
            tokens.expect("then");
            operands.add(expression());
        } while (tokens.at("when"));
        operands.add(tokens.accept("else") ? expression() : new Quoted(null, position));
        tokens.expect("end");
        return new Form(kind, operands, position);
    }

    private Expression named() {
        int position = tokens.position();
        if (TypeNames.startsLiteral(tokens)) {
            tokens.refuseAs("a bit string", "b", "x");
            TypeName type = TypeNames.parse(tokens);
            int textPosition = tokens.position();
            return new Conversion(new Quoted(tokens.string(), textPosition), type, position);
        }
        if (tokens.peek(1).is("(") || (tokens.peek(1).is(".") && tokens.peek(3).is("("))) {
            return call(tokens.qualifiedName().text(), position);
        }
        String name = tokens.label();
        if (!tokens.accept(".")) {
            return new Reference(null, name, position);
        }
        Expression qualified =
                tokens.accept("*") ? new Star(name, position) : new Reference(name, tokens.label(), position);
        tokens.refuseAs("a schema name on a column", ".");
        return qualified;
    }

    Expression call(String name, int position) {
        return switch (name) {
            case "coalesce" -> new Form(Kind.COALESCE, tokens.inParentheses(this::expression), position);
            case "greatest" -> new Form(Kind.GREATEST, tokens.inParentheses(this::expression), position);
            case "least" -> new Form(Kind.LEAST, tokens.inParentheses(this::expression), position);
            case "nullif" -> new Form(Kind.NULLIF, pair(","), position);
            case "position" -> new Invocation(name, pair("in"), false, null, position);
            case "exists", "row", "extract", "overlay", "grouping", "rollup", "cube", "values" ->
                throw SqlState.unsupported(name.toUpperCase(Locale.ROOT)).withPosition(position);
            default -> invocation(name, position);
        };
    }

    private List<Expression> pair(String separator) {
        tokens.expect("(");
        Expression first = separator.equals("in") ? arithmetic() : expression();
        tokens.expect(separator);
        Expression second = expression();
        tokens.expect(")");
        return List.of(first, second);
    }

    Invocation invocation(String name, int position) {
        tokens.expect("(");
        tokens.refuse("both", "leading", "trailing");
        boolean distinct = !tokens.accept("all") && tokens.accept("distinct");
        List<Expression> arguments = new ArrayList<>();
        if (!distinct && tokens.accept("*")) {
            arguments.add(new Star(null, position));
        } else if (distinct || !tokens.at(")")) {
            arguments.addAll(tokens.list(this::argument));
        }
        if (name.equals("substring") && tokens.accept("from")) {
            arguments.add(expression());
            Optional.ofNullable(after("for")).ifPresent(arguments::add);
        }
        tokens.refuseAs("ORDER BY in an aggregate", "order");
        tokens.refuseAs("this form of " + name, "from", "for");
        tokens.expect(")");
        Expression filter = null;
        if (tokens.accept("filter", "(", "where")) {
            filter = expression();
            tokens.expect(")");
        }
        tokens.refuseAs("a window function", "over");
        tokens.refuseAs("WITHIN GROUP", "within");
        return new Invocation(name, arguments, distinct, filter, position);
    }

    private Expression argument() {
        if (!tokens.peek(1).is("=>")) {
            return expression();
        }
        Statement.Name name = tokens.name();
        tokens.expect("=>");
        return new Named(name.text(), expression(), name.position());
    }

    private static Expression form(Kind kind, int position, Expression... operands) {
        return new Form(kind, List.of(operands), position);
    }
}
