package dev.miniwal.database.internal.syntax;

import static dev.miniwal.database.internal.SqlState.UNDEFINED_PARAMETER;
import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.syntax.Expression.Aggregation;
import dev.miniwal.database.internal.syntax.Expression.Conversion;
import dev.miniwal.database.internal.syntax.Expression.Default;
import dev.miniwal.database.internal.syntax.Expression.Form;
import dev.miniwal.database.internal.syntax.Expression.Form.Kind;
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
import dev.miniwal.database.internal.syntax.Expression.TypeName;
import dev.miniwal.database.internal.syntax.Query.Order;
import dev.miniwal.database.internal.syntax.Statement.QualifiedName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses expressions by precedence climbing, with PostgreSQL's precedences. */
final class ExpressionParser {
    private static final int MAX_PARAMETERS = 65_535;
    private static final String PUNCTUATION = "(),;.[]:=${}\\";
    private static final Set<String> BYTEWISE_COLLATIONS = Set.of("default", "C", "POSIX", "ucs_basic");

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
        POWER,
        ZONE,
        SIGN,
        CAST
    }

    private final Tokens tokens;
    private final QueryParser queries;
    final CallParser calls;

    ExpressionParser(Tokens tokens, QueryParser queries) {
        this.tokens = tokens;
        this.queries = queries;
        this.calls = new CallParser(tokens, this);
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
        tokens.nest(1);
        Expression left = prefixed();
        for (Level level = nextLevel(); level.compareTo(floor) > 0; level = nextLevel()) {
            left = infix(left, level);
            if (level == Level.COMPARISON && nextLevel() == level) {
                throw tokens.syntaxError();
            }
        }
        tokens.nest(-1);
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
                case "at" -> tokens.peek(1).is("time") ? Level.ZONE : Level.NONE;
                case "operator" -> tokens.peek(1).is("(") ? Level.OTHER : Level.NONE;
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
            case "^" -> Level.POWER;
            case "::", "[" -> Level.CAST;
            default -> PUNCTUATION.contains(token.text()) ? Level.NONE : Level.OTHER;
        };
    }

    private Expression infix(Expression left, Level level) {
        int position = tokens.position();
        return switch (level) {
            case OR, AND -> chain(left, level);
            case IS -> test(left);
            case PATTERN -> tokens.accept("not") ? negatedPattern(left, position) : pattern(left);
            case ZONE -> {
                tokens.expect("at", "time", "zone");
                yield Invocation.of("timezone", position, tighterThan(level), left);
            }
            case CAST -> postfix(left, position);
            default -> operation(operatorName(), left, level, position);
        };
    }

    private String operatorName() {
        if (!tokens.accept("operator", "(")) {
            return tokens.take().text();
        }
        tokens.accept("pg_catalog", ".");
        String name = tokens.take().text();
        tokens.expect(")");
        return name;
    }

    private Expression operation(String operator, Expression left, Level level, int position) {
        if (!tokens.atAny("any", "some", "all")) {
            return Invocation.of(operator, position, left, tighterThan(level));
        }
        boolean all = tokens.take().is("all");
        return new Quantified(
                operator,
                all,
                left,
                queries.atSubquery() ? subquery(Subquery.Kind.VALUE) : tokens.enclosed(this::expression),
                position);
    }

    private Expression postfix(Expression left, int position) {
        tokens.refuse("overlaps");
        if (tokens.at("collate")) {
            collation();
            return left;
        } else if (tokens.accept("::")) {
            return new Conversion(left, TypeNames.parse(tokens), position);
        }
        tokens.expect("[");
        List<Expression> operands =
                new ArrayList<>(List.of(left, tokens.at(":") ? new Numeral("0", position) : expression()));
        if (tokens.accept(":")) {
            operands.add(tokens.at("]") ? new Numeral(Integer.toString(Integer.MAX_VALUE), position) : expression());
        }
        tokens.expect("]");
        tokens.refuseAs("an array of more than one dimension", "[");
        return new Form(Kind.SUBSCRIPT, operands, position);
    }

    /** Passes over a collation, if there is one, that orders by bytes as all text here does. */
    void collation() {
        if (tokens.accept("collate")) {
            tokens.accept("pg_catalog", ".");
            String name = tokens.label();
            if (!BYTEWISE_COLLATIONS.contains(name)) {
                throw tokens.unsupported("collation " + quote(name));
            }
        }
    }

    private Expression subquery(Subquery.Kind kind) {
        int position = tokens.position();
        return new Subquery(kind, tokens.enclosed(queries::query), position);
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

    /** {@code NOT LIKE} is an operator of its own, which matters under {@code ANY} and {@code ALL}. */
    private Expression negatedPattern(Expression subject, int position) {
        Expression test = pattern(subject);
        if (test instanceof Quantified like && like.operator().startsWith("~")) {
            return new Quantified("!" + like.operator(), like.all(), subject, like.candidates(), position);
        }
        return test instanceof Invocation like
                ? new Invocation("!" + like.name(), like.arguments(), Aggregation.NONE, position)
                : form(Kind.NOT, position, test);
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
            if (queries.atSubquery()) {
                return new Quantified("=", false, subject, subquery(Subquery.Kind.VALUE), position);
            }
            List<Expression> operands = new ArrayList<>(List.of(subject));
            operands.addAll(tokens.inParentheses(this::expression));
            return new Form(Kind.IN, operands, position);
        }
        String operator = tokens.take().is("like") ? "~~" : "~~*";
        if (tokens.atAny("any", "some", "all")) {
            return operation(operator, subject, Level.PATTERN, position);
        }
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
        boolean isSign = tokens.atAny("-", "+");
        String operator = operatorName();
        Expression operand = tighterThan(isSign ? Level.SIGN : Level.OTHER);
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
            default -> queries.atSubquery() ? subquery(Subquery.Kind.VALUE) : parenthesised(position);
        };
    }

    private Expression parenthesised(int position) {
        List<Expression> inner = tokens.inParentheses(this::expression);
        Expression value = inner.size() == 1 ? inner.get(0) : new Form(Kind.ROW, inner, position);
        while (tokens.accept(".")) {
            tokens.refuseAs("* after a value in parentheses", "*");
            value = new Selection(value, tokens.label(), position);
        }
        return value;
    }

    private Expression array(int position) {
        if (tokens.at("(")) {
            return subquery(Subquery.Kind.ARRAY);
        }
        tokens.expect("[");
        tokens.refuseAs("an array of more than one dimension", "[");
        List<Expression> elements = tokens.at("]") ? List.of() : tokens.list(this::expression);
        tokens.expect("]");
        return new Form(Kind.ARRAY, elements, position);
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
        } else if (tokens.accept("array")) {
            return array(position);
        } else if (tokens.atAny("left", "right", "current_schema")
                && tokens.peek(1).is("(")) {
            return calls.call(tokens.take().text(), position);
        } else if (tokens.atAny("current_timestamp", "localtimestamp", "localtime", "current_date")) {
            String name = tokens.take().text();
            Expression now = Invocation.of(name, position);
            String type = name.equals("current_timestamp") ? "timestamptz" : name.replace("local", "");
            return tokens.at("(")
                    ? new Conversion(
                            now,
                            new TypeName(
                                    new QualifiedName(null, type, position),
                                    List.of(tokens.enclosed(tokens::integer)),
                                    false),
                            position)
                    : now;
        } else if (tokens.atAny(
                "user", "current_user", "session_user", "current_role", "current_schema", "current_catalog")) {
            return Invocation.of(tokens.take().text(), position);
        }
        tokens.refuse("current_time", "system_user", "variadic", "collation");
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
            return typedLiteral(position);
        } else if (tokens.at("u")
                && tokens.peek(1).is("&")
                && tokens.peek(2).start() == position + 1
                && tokens.peek(2).kind().compareTo(Token.Kind.STRING) <= 0
                && tokens.peek(2).kind() != Token.Kind.WORD) {
            throw tokens.unsupported("a U& literal");
        } else if (tokens.at("exists") && tokens.peek(1).is("(")) {
            tokens.take();
            return subquery(Subquery.Kind.EXISTS);
        } else if (tokens.peek(1).is("(")
                || (tokens.peek(1).is(".") && tokens.peek(3).is("("))) {
            return calls.call(CallParser.nameOf(tokens.qualifiedName()), position);
        }
        // Of a database, a schema and a table, only the table tells columns apart.
        String table = null;
        String name = tokens.label();
        while (tokens.accept(".")) {
            if (tokens.accept("*")) {
                return new Star(name, position);
            }
            table = name;
            name = tokens.label();
        }
        return new Reference(table, name, position);
    }

    private Expression typedLiteral(int position) {
        tokens.refuseAs("a bit string", "b", "x");
        boolean unsized = tokens.atAny("n", "char", "character", "nchar")
                && tokens.peek(1).kind() == Token.Kind.STRING;
        TypeName type = unsized ? TypeName.of("bpchar", tokens.take().start() + 1) : TypeNames.parse(tokens);
        int textPosition = tokens.position();
        Expression text = new Quoted(tokens.string(), textPosition);
        if (type.name().text().equals("interval") && type.modifiers().isEmpty()) {
            type = new TypeName(type.name(), TypeNames.intervalFields(tokens), false);
        }
        return new Conversion(text, type, position);
    }

    Order order() {
        Expression key = expression();
        tokens.refuseAs("ORDER BY ... USING", "using");
        return orderOf(key);
    }

    /** Parses the direction that may follow a key. */
    Order orderOf(Expression key) {
        boolean descending = !tokens.accept("asc") && tokens.accept("desc");
        boolean nullsFirst = !tokens.accept("nulls", "last") && (tokens.accept("nulls", "first") || descending);
        return new Order(key, descending, nullsFirst);
    }

    List<Order> orderBy() {
        return tokens.accept("order", "by") ? tokens.list(this::order) : List.of();
    }

    private static Expression form(Kind kind, int position, Expression... operands) {
        return new Form(kind, List.of(operands), position);
    }
}
