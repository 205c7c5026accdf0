package dev.miniwal.database.internal.syntax;

import static dev.miniwal.database.internal.SqlState.SYNTAX_ERROR;
import static dev.miniwal.database.internal.SqlState.WINDOWING_ERROR;
import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.syntax.Ddl.CreateTable;
import dev.miniwal.database.internal.syntax.Ddl.CreateTableAs;
import dev.miniwal.database.internal.syntax.Expression.Form;
import dev.miniwal.database.internal.syntax.Expression.Invocation;
import dev.miniwal.database.internal.syntax.Expression.Numeral;
import dev.miniwal.database.internal.syntax.Expression.Over;
import dev.miniwal.database.internal.syntax.Expression.Quoted;
import dev.miniwal.database.internal.syntax.Expression.Star;
import dev.miniwal.database.internal.syntax.Query.Alias;
import dev.miniwal.database.internal.syntax.Query.CommonTable;
import dev.miniwal.database.internal.syntax.Query.DerivedTable;
import dev.miniwal.database.internal.syntax.Query.From;
import dev.miniwal.database.internal.syntax.Query.FunctionTable;
import dev.miniwal.database.internal.syntax.Query.Item;
import dev.miniwal.database.internal.syntax.Query.JoinedTable;
import dev.miniwal.database.internal.syntax.Query.Locking;
import dev.miniwal.database.internal.syntax.Query.NamedTable;
import dev.miniwal.database.internal.syntax.Query.Order;
import dev.miniwal.database.internal.syntax.Query.Select;
import dev.miniwal.database.internal.syntax.Query.SetOperation;
import dev.miniwal.database.internal.syntax.Query.ValuesList;
import dev.miniwal.database.internal.syntax.Statement.Name;
import dev.miniwal.database.internal.syntax.Statement.QualifiedName;
import dev.miniwal.storage.spi.lock.RowLock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Parses queries. */
final class QueryParser {
    /** A query takes more of the stack than an expression does. */
    private static final int LEVELS_OF_QUERY = 3;

    private static final Set<String> STARTS = Set.of("select", "with", "values", "table");
    private static final Set<String> CONTINUATIONS =
            Set.of(")", "union", "intersect", "except", "order", "limit", "offset", "fetch", "for");

    private final Tokens tokens;
    private Supplier<Statement> writes = this::query;
    final ExpressionParser expressions;
    private @Nullable CreateTable into;

    QueryParser(Tokens tokens) {
        this.tokens = tokens;
        this.expressions = new ExpressionParser(tokens, this);
    }

    /** Tells {@code ((select 1) union select 2)} from {@code ((select 1) + 2)}, by what follows each inner query. */
    boolean atSubquery() {
        int open = 0;
        while (open <= Expression.MAX_DEPTH && tokens.peek(open).is("(")) {
            open++;
        }
        Token first = tokens.peek(open);
        if (open == 0
                || first.kind() != Token.Kind.WORD
                || !STARTS.contains(first.text())
                || (first.is("values") && !tokens.peek(open + 1).is("("))) {
            return false;
        }
        int depth = open;
        for (int at = open; open > 1 && tokens.peek(at).kind() != Token.Kind.END; at++) {
            depth += tokens.peek(at).is("(") ? 1 : tokens.peek(at).is(")") ? -1 : 0;
            if (depth < open) {
                open = depth;
                if (!CONTINUATIONS.contains(tokens.peek(at + 1).text())) {
                    return false;
                }
            }
        }
        return true;
    }

    /** A query that is a whole statement, and so may make a table with {@code INTO}. */
    Statement statement(List<CommonTable> with) {
        Query query = query(with, true);
        CreateTable table = into;
        into = null;
        return table == null ? query : new CreateTableAs(table, List.of(), query, true);
    }

    Query query() {
        return query(with(), false);
    }

    private Query query(List<CommonTable> with, boolean allowsInto) {
        tokens.nest(LEVELS_OF_QUERY);
        Query inner = union(allowsInto);
        List<Order> orderBy = expressions.orderBy();
        List<Locking> locking = new ArrayList<>(inner.locking());
        locking(locking);
        Expression limit = limit();
        Expression offset = expressions.after("offset");
        if (offset != null) {
            tokens.acceptAny("row", "rows");
        }
        limit = limit == null ? limit() : limit;
        locking(locking);
        tokens.nest(-LEVELS_OF_QUERY);
        // Parentheses around a query only group. A clause after them belongs to that query.
        if ((!with.isEmpty() && !inner.with().isEmpty())
                || (!orderBy.isEmpty() && !inner.orderBy().isEmpty())
                || (limit != null && inner.limit() != null)
                || (offset != null && inner.offset() != null)) {
            throw SYNTAX_ERROR.error("a query cannot have the same clause twice", inner.position());
        }
        return new Query(
                with.isEmpty() ? inner.with() : with,
                inner.body(),
                orderBy.isEmpty() ? inner.orderBy() : orderBy,
                limit == null ? inner.limit() : limit,
                offset == null ? inner.offset() : offset,
                locking,
                inner.position());
    }

    /** Says how to parse a statement that writes, within {@code WITH}. */
    void parseWritesBy(Supplier<Statement> parser) {
        writes = parser;
    }

    List<CommonTable> with() {
        if (!tokens.accept("with")) {
            return List.of();
        }
        boolean recursive = tokens.accept("recursive");
        tokens.nest(LEVELS_OF_QUERY);
        List<CommonTable> tables = tokens.list(() -> {
            Name name = tokens.name();
            List<Name> columns = tokens.namesInParentheses();
            tokens.expect("as");
            boolean materialized = !tokens.accept("not", "materialized") && tokens.accept("materialized");
            tokens.expect("(");
            Statement statement = tokens.atAny("insert", "update", "delete", "merge") ? writes.get() : query();
            tokens.expect(")");
            tokens.refuse("search", "cycle");
            return new CommonTable(name, columns, statement, materialized, recursive);
        });
        tokens.nest(-LEVELS_OF_QUERY);
        return tables;
    }

    private Query union(boolean allowsInto) {
        Query left = intersection(allowsInto);
        SetOperation run = null;
        while (tokens.atAny("union", "except")) {
            String operator = tokens.take().text().toUpperCase(Locale.ROOT);
            boolean all = all();
            if (run == null || !operator.equals("UNION") || !run.operator().equals(operator) || run.all() != all) {
                run = new SetOperation(operator, all, new ArrayList<>(List.of(left)));
                left = Query.of(run, left.position());
            }
            run.operands().add(intersection(false));
        }
        return left;
    }

    private Query intersection(boolean allowsInto) {
        Query left = operand(allowsInto);
        while (tokens.accept("intersect")) {
            left = Query.of(new SetOperation("INTERSECT", all(), List.of(left, operand(false))), left.position());
        }
        return left;
    }

    private boolean all() {
        return !tokens.accept("distinct") && tokens.accept("all");
    }

    private Query operand(boolean allowsInto) {
        int position = tokens.position();
        if (tokens.at("(")) {
            return tokens.enclosed(this::query);
        } else if (tokens.accept("values")) {
            return Query.of(new ValuesList(tokens.list(() -> tokens.inParentheses(expressions::expression))), position);
        } else if (tokens.accept("table")) {
            return Query.of(
                    Select.of(
                            List.of(new Item(new Star(null, position), null)), new NamedTable(tableName(), Alias.NONE)),
                    position);
        }
        return Query.of(select(allowsInto), position);
    }

    private Select select(boolean allowsInto) {
        tokens.expect("select");
        boolean distinct = !tokens.accept("all") && tokens.accept("distinct");
        List<Expression> distinctOn =
                distinct && tokens.accept("on") ? tokens.inParentheses(expressions::expression) : List.of();
        boolean noItems = !distinct && (tokens.atStatementEnd() || tokens.atAny("from", "where", ")"));
        List<Item> items = noItems ? List.of() : tokens.list(this::item);
        if (allowsInto && tokens.accept("into")) {
            boolean temporary = tokens.acceptAny("temp", "temporary");
            tokens.accept("table");
            into = new CreateTable(tokens.qualifiedName(), temporary, false, false, List.of(), List.of(), "preserve");
        }
        List<From> from = fromList("from");
        Expression where = expressions.after("where");
        List<Expression> groupBy = tokens.accept("group", "by")
                ? tokens.list(this::groupKey).stream().flatMap(List::stream).toList()
                : List.of();
        Expression having = expressions.after("having");
        Map<String, Over> windows = new HashMap<>();
        for (boolean more = tokens.accept("window"); more; more = tokens.accept(",")) {
            Name name = tokens.name();
            tokens.expect("as");
            if (windows.put(name.text(), expressions.calls.window()) != null) {
                throw WINDOWING_ERROR.error("window " + quote(name.text()) + " is already defined", name.position());
            }
        }
        return new Select(distinct && distinctOn.isEmpty(), distinctOn, items, from, where, groupBy, having, windows);
    }

    Item item() {
        int position = tokens.position();
        if (tokens.accept("*")) {
            return new Item(new Star(null, position), null);
        }
        Expression expression = expressions.expression();
        return new Item(expression, tokens.accept("as") || tokens.atName() ? tokens.label() : null);
    }

    List<From> fromList(String keyword) {
        return tokens.accept(keyword) ? tokens.list(this::joins) : List.of();
    }

    private From joins() {
        tokens.nest(1);
        From left = fromItem();
        while (tokens.atAny("join", "inner", "left", "right", "full", "cross", "natural")) {
            left = join(left);
        }
        tokens.nest(-1);
        return left;
    }

    private From join(From left) {
        boolean cross = tokens.accept("cross");
        boolean natural = !cross && tokens.accept("natural");
        boolean keepsLeft = !cross && tokens.atAny("left", "full");
        boolean keepsRight = !cross && tokens.atAny("right", "full");
        if (!cross && !tokens.accept("inner") && tokens.acceptAny("left", "right", "full")) {
            tokens.accept("outer");
        }
        tokens.expect("join");
        From right = cross || natural ? fromItem() : joins();
        Expression on = null;
        List<Name> using = List.of();
        if (!cross && !natural && tokens.accept("using")) {
            using = tokens.inParentheses(tokens::name);
            tokens.refuseAs("an alias for USING", "as");
        } else if (!cross && !natural) {
            tokens.expect("on");
            on = expressions.expression();
        }
        return new JoinedTable(left, right, keepsLeft, keepsRight, on, using, natural, Alias.NONE);
    }

    private From fromItem() {
        boolean lateral = tokens.accept("lateral");
        if (atSubquery()) {
            return new DerivedTable(tokens.enclosed(this::query), lateral, alias());
        } else if (tokens.at("(")) {
            if (tokens.enclosed(this::joins) instanceof JoinedTable join) {
                return new JoinedTable(
                        join.left(),
                        join.right(),
                        join.keepsLeft(),
                        join.keepsRight(),
                        join.on(),
                        join.using(),
                        join.natural(),
                        alias());
            }
            throw tokens.syntaxError();
        } else if (tokens.at("rows") && tokens.peek(1).is("from")) {
            throw tokens.unsupported("ROWS FROM");
        }
        QualifiedName name =
                tokens.at("current_schema") ? new QualifiedName(null, tokens.label(), tokens.position()) : tableName();
        if (tokens.at("(")) {
            if (expressions.calls.call(CallParser.nameOf(name), name.position()) instanceof Invocation call) {
                return new FunctionTable(call, tokens.accept("with", "ordinality"), alias());
            }
            throw tokens.unsupported(name.text().toUpperCase(Locale.ROOT) + " in FROM");
        }
        From table = new NamedTable(name, alias());
        tokens.refuse("tablesample");
        return table;
    }

    /** {@code ONLY} changes nothing, since no table inherits from another. */
    QualifiedName tableName() {
        tokens.accept("only");
        return tokens.qualifiedName();
    }

    private Alias alias() {
        if (!tokens.accept("as") && !tokens.atName()) {
            return Alias.NONE;
        }
        Name table = tokens.at("(") ? null : tokens.name();
        if (table == null || (tokens.at("(") && tokens.peek(2).kind() == Token.Kind.WORD)) {
            throw tokens.unsupported("a column definition list");
        }
        return new Alias(table, tokens.namesInParentheses());
    }

    private List<Expression> groupKey() {
        if (tokens.at("grouping") || (tokens.at("(") && tokens.peek(1).is(")"))) {
            throw tokens.unsupported("GROUPING SETS");
        }
        boolean parenthesised = tokens.at("(");
        Expression key = expressions.expression();
        return parenthesised && key instanceof Form row && row.kind() == Form.Kind.ROW ? row.operands() : List.of(key);
    }

    private @Nullable Expression limit() {
        int position = tokens.position();
        if (!tokens.accept("fetch", "first") && !tokens.accept("fetch", "next")) {
            return tokens.accept("limit", "all") ? new Quoted(null, position) : expressions.after("limit");
        }
        Expression count = tokens.atAny("row", "rows") ? new Numeral("1", position) : expressions.arithmetic();
        if (!tokens.acceptAny("row", "rows")) {
            throw tokens.syntaxError();
        }
        tokens.refuseAs("WITH TIES", "with");
        tokens.expect("only");
        return count;
    }

    private void locking(List<Locking> clauses) {
        while (!tokens.accept("for", "read", "only") && tokens.accept("for")) {
            RowLock strength = tokens.accept("key", "share")
                    ? RowLock.KEY_SHARE
                    : tokens.accept("share")
                            ? RowLock.SHARE
                            : tokens.accept("no", "key") ? RowLock.NO_KEY_UPDATE : RowLock.UPDATE;
            if (strength.isExclusive()) {
                tokens.expect("update");
            }
            List<Name> tables = tokens.accept("of") ? tokens.list(tokens::name) : List.of();
            RowLock.Wait ifBusy = tokens.accept("nowait")
                    ? RowLock.Wait.FAIL
                    : tokens.accept("skip", "locked") ? RowLock.Wait.SKIP : RowLock.Wait.BLOCK;
            clauses.add(new Locking(strength, ifBusy, tables));
        }
    }
}
