package dev.miniwal.database.internal.syntax;

import static dev.miniwal.database.internal.SqlState.INVALID_PARAMETER_VALUE;
import static dev.miniwal.database.internal.SqlState.SYNTAX_ERROR;
import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.syntax.Expression.Invocation;
import dev.miniwal.database.internal.syntax.Expression.Reference;
import dev.miniwal.database.internal.syntax.Expression.Star;
import dev.miniwal.database.internal.syntax.Statement.Assignment;
import dev.miniwal.database.internal.syntax.Statement.CopyFormat;
import dev.miniwal.database.internal.syntax.Statement.CopyIn;
import dev.miniwal.database.internal.syntax.Statement.CopyOut;
import dev.miniwal.database.internal.syntax.Statement.Delete;
import dev.miniwal.database.internal.syntax.Statement.Insert;
import dev.miniwal.database.internal.syntax.Statement.Item;
import dev.miniwal.database.internal.syntax.Statement.Name;
import dev.miniwal.database.internal.syntax.Statement.OnConflict;
import dev.miniwal.database.internal.syntax.Statement.Order;
import dev.miniwal.database.internal.syntax.Statement.Select;
import dev.miniwal.database.internal.syntax.Statement.Source;
import dev.miniwal.database.internal.syntax.Statement.Update;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Parses the statements that read and write rows. */
final class QueryParser {
    private final Tokens tokens;
    private final ExpressionParser expressions;

    QueryParser(Tokens tokens, ExpressionParser expressions) {
        this.tokens = tokens;
        this.expressions = expressions;
    }

    Select select() {
        tokens.expect("select");
        boolean distinct = !tokens.accept("all") && tokens.accept("distinct");
        tokens.refuseAs("DISTINCT ON", "on");
        if (tokens.atStatementEnd() || tokens.at("from")) {
            throw distinct ? tokens.syntaxError() : tokens.unsupported("a SELECT with no columns");
        }
        List<Item> items = tokens.list(this::item);
        tokens.refuseAs("SELECT INTO", "into");
        Source from = tokens.accept("from") ? from() : null;
        Expression where = expressions.after("where");
        List<Expression> groupBy = tokens.accept("group", "by") ? tokens.list(this::groupKey) : List.of();
        Expression having = expressions.after("having");
        tokens.refuse("window", "union", "intersect", "except");
        List<Order> orderBy = tokens.accept("order", "by") ? tokens.list(this::order) : List.of();
        boolean forUpdate = forUpdate();
        Expression limit = limit();
        Expression offset = expressions.after("offset");
        if (offset != null) {
            tokens.acceptAny("row", "rows");
        }
        limit = limit == null ? limit() : limit;
        forUpdate = forUpdate || forUpdate();
        return new Select(distinct, items, from, where, groupBy, having, orderBy, limit, offset, forUpdate);
    }

    private Item item() {
        int position = tokens.position();
        if (tokens.accept("*")) {
            return new Item(new Star(null, position), null);
        }
        Expression expression = expressions.expression();
        return new Item(expression, tokens.accept("as") || tokens.atName() ? tokens.label() : null);
    }

    private Source from() {
        tokens.refuseAs("a subquery", "(");
        tokens.refuse("lateral", "only");
        Name name = tokens.qualifiedName();
        Invocation call = tokens.at("(") ? expressions.invocation(name.text(), name.position()) : null;
        tokens.refuseAs("WITH ORDINALITY", "with");
        String alias = tokens.accept("as") || tokens.atName() ? tokens.name().text() : null;
        List<Name> columnAliases = alias == null ? List.of() : tokens.namesInParentheses();
        tokens.refuseAs("JOIN", ",", "join", "inner", "left", "right", "full", "cross", "natural");
        tokens.refuse("tablesample");
        return new Source(name, call, alias, columnAliases);
    }

    private Expression groupKey() {
        if (tokens.at("grouping") || (tokens.at("(") && tokens.peek(1).is(")"))) {
            throw tokens.unsupported("GROUPING SETS");
        }
        return expressions.expression();
    }

    private Order order() {
        Expression key = expressions.expression();
        tokens.refuseAs("ORDER BY ... USING", "using");
        boolean descending = !tokens.accept("asc") && tokens.accept("desc");
        boolean nullsFirst = !tokens.accept("nulls", "last") && (tokens.accept("nulls", "first") || descending);
        return new Order(key, descending, nullsFirst);
    }

    private @Nullable Expression limit() {
        tokens.refuseAs("FETCH FIRST", "fetch");
        return tokens.accept("limit", "all") ? null : expressions.after("limit");
    }

    private boolean forUpdate() {
        if (!tokens.accept("for")) {
            return false;
        }
        tokens.refuseAs("a row lock other than FOR UPDATE", "share", "key", "no");
        tokens.expect("update");
        tokens.refuse("nowait");
        tokens.refuseAs("FOR UPDATE OF", "of");
        tokens.refuseAs("SKIP LOCKED", "skip");
        return true;
    }

    Insert insert() {
        tokens.expect("insert", "into");
        Name name = tokens.qualifiedName();
        Source table =
                new Source(name, null, tokens.accept("as") ? tokens.name().text() : null, List.of());
        List<Name> columns = tokens.peek(1).is("select") ? List.of() : tokens.namesInParentheses();
        tokens.refuse("overriding", "with", "table");
        List<List<Expression>> values = List.of();
        Select query = null;
        if (columns.isEmpty() && tokens.accept("default", "values")) {
            values = List.of(List.of());
        } else if (tokens.accept("values")) {
            values = tokens.list(() -> tokens.inParentheses(expressions::expression));
        } else {
            query = tokens.at("(") ? selectInParentheses() : select();
        }
        return new Insert(
                table, columns, values, query, tokens.accept("on", "conflict") ? onConflict() : null, returning());
    }

    private Select selectInParentheses() {
        tokens.expect("(");
        tokens.refuse("with", "values", "insert", "update", "delete");
        Select query = select();
        tokens.expect(")");
        return query;
    }

    private OnConflict onConflict() {
        List<Name> columns = tokens.namesInParentheses();
        tokens.refuseAs("ON CONFLICT ON CONSTRAINT", "on");
        tokens.refuseAs("a partial index", "where");
        tokens.expect("do");
        if (tokens.accept("nothing")) {
            return new OnConflict(columns, List.of(), null);
        }
        if (columns.isEmpty()) {
            throw SYNTAX_ERROR.error(
                    "ON CONFLICT DO UPDATE needs the key's columns, as in ON CONFLICT (id)", tokens.position());
        }
        tokens.expect("update", "set");
        return new OnConflict(columns, tokens.list(this::assignment), expressions.after("where"));
    }

    Update update() {
        tokens.expect("update");
        Source table = target();
        tokens.expect("set");
        List<Assignment> assignments = tokens.list(this::assignment);
        tokens.refuseAs("UPDATE ... FROM", "from");
        return new Update(table, assignments, expressions.after("where"), returning());
    }

    Delete delete() {
        tokens.expect("delete", "from");
        Source table = target();
        tokens.refuseAs("DELETE ... USING", "using");
        return new Delete(table, expressions.after("where"), returning());
    }

    private Source target() {
        tokens.refuse("only");
        Name name = tokens.qualifiedName();
        boolean aliased = tokens.accept("as") || (tokens.atName() && !tokens.at("set"));
        return new Source(name, null, aliased ? tokens.name().text() : null, List.of());
    }

    private Assignment assignment() {
        tokens.refuseAs("assigning to a list of columns", "(");
        Name column = tokens.name();
        tokens.expect("=");
        return new Assignment(column, expressions.expression());
    }

    private List<Item> returning() {
        return tokens.accept("returning") ? tokens.list(this::item) : List.of();
    }

    Statement copy() {
        tokens.expect("copy");
        if (tokens.at("(")) {
            return copyOut(selectInParentheses());
        }
        Name table = tokens.qualifiedName();
        List<Name> columns = tokens.namesInParentheses();
        if (tokens.accept("from")) {
            return new CopyIn(table, columns, copyFormat("stdin"));
        }
        List<Item> items = columns.isEmpty()
                ? List.of(new Item(new Star(null, table.position()), null))
                : columns.stream()
                        .map(column -> new Item(new Reference(null, column.text(), column.position()), null))
                        .toList();
        Source from = new Source(table, null, null, List.of());
        return copyOut(new Select(false, items, from, null, List.of(), null, List.of(), null, null, false));
    }

    private Statement copyOut(Select query) {
        tokens.expect("to");
        return new CopyOut(query, copyFormat("stdout"));
    }

    private CopyFormat copyFormat(String stream) {
        if (tokens.atString() || tokens.at("program")) {
            throw tokens.unsupported("COPY with a file or a program");
        }
        tokens.expect(stream);
        tokens.accept("with");
        String delimiter = "\t";
        String nullText = "\\N";
        boolean parenthesised = tokens.accept("(");
        while (!tokens.atStatementEnd() && !tokens.at(")")) {
            if (tokens.accept("delimiter")) {
                delimiter = tokens.string();
            } else if (tokens.accept("null")) {
                nullText = tokens.string();
            } else if (tokens.accept("freeze")) {
                tokens.acceptAny("on", "off", "true", "false"); // Only a hint, about work that is not done here.
            } else if (!tokens.accept("format", "text")) {
                tokens.accept("format");
                throw tokens.unsupported("COPY with " + tokens.take().text().toUpperCase(Locale.ROOT));
            }
            tokens.accept(",");
        }
        if (parenthesised) {
            tokens.expect(")");
        }
        if (!delimiter.matches("[\\p{ASCII}&&[^\\\\.a-z0-9\r\n]]") || nullText.contains(delimiter)) {
            throw INVALID_PARAMETER_VALUE.error("COPY delimiter cannot be " + quote(delimiter));
        }
        return new CopyFormat(delimiter.charAt(0), nullText);
    }
}
