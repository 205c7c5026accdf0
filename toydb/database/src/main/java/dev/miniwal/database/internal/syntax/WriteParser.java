package dev.miniwal.database.internal.syntax;

import static dev.miniwal.database.internal.SqlState.INVALID_PARAMETER_VALUE;
import static dev.miniwal.database.internal.SqlState.SYNTAX_ERROR;
import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.SqlState;
import dev.miniwal.database.internal.syntax.Expression.Form;
import dev.miniwal.database.internal.syntax.Expression.Reference;
import dev.miniwal.database.internal.syntax.Expression.Star;
import dev.miniwal.database.internal.syntax.Query.Alias;
import dev.miniwal.database.internal.syntax.Query.CommonTable;
import dev.miniwal.database.internal.syntax.Query.From;
import dev.miniwal.database.internal.syntax.Query.Item;
import dev.miniwal.database.internal.syntax.Query.NamedTable;
import dev.miniwal.database.internal.syntax.Query.Select;
import dev.miniwal.database.internal.syntax.Statement.Assignment;
import dev.miniwal.database.internal.syntax.Statement.Change;
import dev.miniwal.database.internal.syntax.Statement.CopyFormat;
import dev.miniwal.database.internal.syntax.Statement.CopyIn;
import dev.miniwal.database.internal.syntax.Statement.CopyOut;
import dev.miniwal.database.internal.syntax.Statement.Insert;
import dev.miniwal.database.internal.syntax.Statement.Name;
import dev.miniwal.database.internal.syntax.Statement.OnConflict;
import dev.miniwal.database.internal.syntax.Statement.QualifiedName;
import dev.miniwal.database.internal.type.TextForm;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Parses the statements that write rows, and {@code COPY}. */
final class WriteParser {
    private final Tokens tokens;
    private final QueryParser queries;
    private final ExpressionParser expressions;

    WriteParser(Tokens tokens, QueryParser queries) {
        this.tokens = tokens;
        this.queries = queries;
        this.expressions = queries.expressions;
        queries.parseWritesBy(this::statement);
    }

    /** Any statement that may begin with {@code WITH}. */
    Statement statement() {

        List<CommonTable> with = queries.with();
        tokens.refuse("merge");
        if (tokens.accept("insert")) {
            return insert(with);
        } else if (tokens.accept("update")) {
            return change(with, target(), assignments(), "from");
        } else if (tokens.accept("delete")) {
            tokens.expect("from");
            return change(with, target(), List.of(), "using");
        }
        return queries.statement(with);
    }

    private Insert insert(List<CommonTable> with) {
        tokens.expect("into");
        NamedTable table = new NamedTable(
                tokens.qualifiedName(), new Alias(tokens.accept("as") ? tokens.name() : null, List.of()));
        List<Name> columns = queries.atSubquery() ? List.of() : tokens.namesInParentheses();
        String overriding = tokens.accept("overriding", "system", "value")
                ? "system"
                : tokens.accept("overriding", "user", "value") ? "user" : "";
        Query query = columns.isEmpty() && tokens.accept("default", "values") ? null : queries.query();
        return new Insert(
                with,
                table,
                columns,
                overriding,
                query,
                tokens.accept("on", "conflict") ? onConflict() : null,
                returning());
    }

    private OnConflict onConflict() {
        List<Expression> keys = tokens.at("(") ? tokens.inParentheses(expressions::expression) : List.of();
        Expression indexCondition = keys.isEmpty() ? null : expressions.after("where");
        Name constraint = keys.isEmpty() && tokens.accept("on", "constraint") ? tokens.name() : null;
        tokens.expect("do");
        if (tokens.accept("nothing")) {
            return new OnConflict(keys, indexCondition, constraint, List.of(), null);
        } else if (keys.isEmpty() && constraint == null) {
            throw SYNTAX_ERROR.error(
                    "ON CONFLICT DO UPDATE needs the key's columns, as in ON CONFLICT (id)", tokens.position());
        }
        tokens.expect("update");
        return new OnConflict(keys, indexCondition, constraint, assignments(), expressions.after("where"));
    }

    private Change change(List<CommonTable> with, NamedTable table, List<Assignment> assignments, String fromKeyword) {
        List<From> from = queries.fromList(fromKeyword);
        if (tokens.accept("where", "current", "of")) {
            throw tokens.unsupported("WHERE CURRENT OF");
        }
        return new Change(with, table, assignments, from, expressions.after("where"), returning());
    }

    private NamedTable target() {
        QualifiedName name = queries.tableName();
        boolean aliased = tokens.accept("as") || (tokens.atName() && !tokens.at("set"));
        return new NamedTable(name, new Alias(aliased ? tokens.name() : null, List.of()));
    }

    private List<Assignment> assignments() {
        tokens.expect("set");
        return tokens.list(this::assignment).stream().flatMap(List::stream).toList();
    }

    private List<Assignment> assignment() {
        boolean several = tokens.at("(");
        List<Name> columns = several ? tokens.inParentheses(tokens::name) : List.of(tokens.name());
        tokens.refuseAs("assigning to an element of an array", "[");
        tokens.expect("=");
        Expression value = expressions.expression();
        if (!several) {
            return List.of(new Assignment(columns.get(0), value));
        } else if (!(value instanceof Form row && row.kind() == Form.Kind.ROW)) {
            throw SqlState.unsupported("assigning a subquery to a list of columns")
                    .withPosition(value.position());
        } else if (row.operands().size() != columns.size()) {
            throw SYNTAX_ERROR.error("number of columns does not match number of values", value.position());
        } else {
            return IntStream.range(0, columns.size())
                    .mapToObj(i -> new Assignment(columns.get(i), row.operands().get(i)))
                    .toList();
        }
    }

    private List<Item> returning() {
        if (!tokens.accept("returning")) {
            return List.of();
        }
        tokens.refuseAs("RETURNING WITH", "with");
        return tokens.list(queries::item);
    }

    Statement copy() {
        tokens.expect("copy");
        if (tokens.accept("(")) {
            tokens.refuseAs("COPY of a statement that writes", "insert", "update", "delete");
            Query query = queries.query();
            tokens.expect(")");
            return copyOut(query);
        }
        QualifiedName table = tokens.qualifiedName();
        List<Name> columns = tokens.namesInParentheses();
        if (tokens.accept("from")) {
            return new CopyIn(table, columns, copyFormat("stdin"));
        }
        List<Item> items = columns.isEmpty()
                ? List.of(new Item(new Star(null, table.position()), null))
                : columns.stream()
                        .map(column -> new Item(new Reference(null, column.text(), column.position()), null))
                        .toList();
        return copyOut(Query.of(Select.of(items, new NamedTable(table, Alias.NONE)), table.position()));
    }

    private Statement copyOut(Query query) {
        tokens.expect("to");
        return new CopyOut(query, copyFormat("stdout"));
    }

    private CopyFormat copyFormat(String stream) {
        if (tokens.atString() || tokens.at("program")) {
            throw tokens.unsupported("COPY with a file or a program");
        }
        tokens.expect(stream);
        tokens.accept("with");
        Map<String, String> options = new HashMap<>();
        boolean parenthesised = tokens.accept("(");
        while (!tokens.atStatementEnd() && !tokens.at(")")) {
            copyOption(options, parenthesised);
            tokens.accept(",");
        }
        if (parenthesised) {
            tokens.expect(")");
        }
        tokens.refuseAs("COPY with WHERE", "where");
        String format = options.getOrDefault("format", "text");
        boolean csv = format.equals("csv");
        if (!csv && !format.equals("text")) {
            throw SqlState.unsupported("COPY with " + format.toUpperCase(Locale.ROOT));
        } else if (!csv && Stream.of("quote", "escape", "force_quote").anyMatch(options::containsKey)) {
            throw SqlState.unsupported("QUOTE or ESCAPE outside CSV");
        }
        String delimiter = options.getOrDefault("delimiter", csv ? "," : "\t");
        String nullText = options.getOrDefault("null", csv ? "" : "\\N");
        String quote = options.getOrDefault("quote", "\"");
        String escape = options.getOrDefault("escape", quote);
        if (!delimiter.matches(csv ? "[\\p{ASCII}&&[^\r\n]]" : "[\\p{ASCII}&&[^\\\\.a-z0-9\r\n]]")
                || nullText.contains(delimiter)
                || (csv && delimiter.equals(quote))) {
            throw INVALID_PARAMETER_VALUE.error("COPY delimiter cannot be " + quote(delimiter));
        } else if (!quote.matches("\\p{ASCII}") || !escape.matches("\\p{ASCII}")) {
            throw SqlState.unsupported("a QUOTE or ESCAPE of more than one byte");
        }
        Boolean header = TextForm.parseBoolean(options.getOrDefault("header", "off"));
        if (header == null) {
            throw SqlState.unsupported("COPY with HEADER " + options.get("header"));
        }
        return new CopyFormat(
                csv,
                header,
                delimiter.charAt(0),
                nullText,
                quote.charAt(0),
                escape.charAt(0),
                options.containsKey("force_quote"));
    }

    private void copyOption(Map<String, String> options, boolean parenthesised) {
        if (tokens.accept("force_quote", "*") || tokens.accept("force", "quote", "*")) {
            options.put("force_quote", "*");
        } else if (tokens.accept("csv")) {
            options.put("format", "csv");
        } else if (tokens.atAny("format", "delimiter", "null", "quote", "escape", "header", "freeze")) {
            // FREEZE is only a hint, about work that is not done here.
            boolean bare = tokens.atAny("header", "freeze")
                    && (!parenthesised
                            || tokens.peek(1).is(",")
                            || tokens.peek(1).is(")"));
            String name = tokens.take().text();
            tokens.accept("as");
            options.put(
                    name,
                    bare
                            ? "on"
                            : tokens.atString()
                                    ? tokens.string()
                                    : tokens.take().text());
        } else {
            throw tokens.unsupported("COPY with " + tokens.take().text().toUpperCase(Locale.ROOT));
        }
    }
}
