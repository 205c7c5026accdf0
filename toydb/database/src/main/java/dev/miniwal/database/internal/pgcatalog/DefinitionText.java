package dev.miniwal.database.internal.pgcatalog;

import dev.miniwal.database.internal.bind.Binding;
import dev.miniwal.database.internal.catalog.Check;
import dev.miniwal.database.internal.catalog.ForeignKey;
import dev.miniwal.database.internal.catalog.Index;
import dev.miniwal.database.internal.catalog.StoredSql;
import dev.miniwal.database.internal.catalog.Table;
import dev.miniwal.database.internal.function.Context;
import dev.miniwal.database.internal.syntax.Names;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts an index or a constraint back into SQL, in PostgreSQL's spelling. */
record DefinitionText(Context context, Table table, boolean pretty) {
    private static final Pattern CALL = Pattern.compile("(?s)(\\w+)\\(.*\\)");

    /** The name of the function, if an expression that is not pretty is one call. */
    static Optional<String> functionOf(String expression) {
        Matcher call = CALL.matcher(expression);
        return call.matches() ? Optional.of(call.group(1).toLowerCase(Locale.ROOT)) : Optional.empty();
    }

    String index(Index index) {
        String name = pretty
                ? context.searchPath().nameOf(table)
                : Names.quoteIfNeeded(context.catalog().schemaOf(table).name()) + "."
                        + Names.quoteIfNeeded(table.name());
        return "CREATE " + (index.isUnique() ? "UNIQUE " : "") + "INDEX " + Names.quoteIfNeeded(index.name()) + " ON "
                + name + " USING btree "
                + index.keys().stream().map(key -> key(key) + order(key)).collect(Collectors.joining(", ", "(", ")"))
                + included(index) + nulls(index)
                + (index.condition() == null ? "" : " WHERE " + expression(index.condition()));
    }

    /** One of its columns, counted from 1, or nothing if it has fewer. */
    String indexColumn(Index index, long number) {
        return number < 1
                ? ""
                : Stream.concat(index.keys().stream(), index.included().stream().map(Index.Key::of))
                        .skip(number - 1)
                        .findFirst()
                        .map(this::key)
                        .orElse("");
    }

    String constraint(ListedConstraint constraint) {
        String columns = columns(table, constraint.columns());
        String text;
        if (constraint.source() instanceof Index index) {
            text = (index.isPrimary() ? "PRIMARY KEY" : "UNIQUE") + nulls(index) + " (" + columns + ")"
                    + included(index);
        } else if (constraint.source() instanceof ForeignKey key) {
            text = "FOREIGN KEY (" + columns + ") " + references(key);
        } else {
            text = constraint.source() instanceof Check check
                    ? "CHECK (" + expression(check.condition()) + ")"
                    : "NOT NULL " + columns;
        }
        return constraint.isValid() ? text : text + " NOT VALID";
    }

    private String references(ForeignKey key) {
        Table parent = context.catalog().table(key.parent());
        return "REFERENCES " + context.searchPath().nameOf(parent) + "(" + columns(parent, key.parentColumns()) + ")"
                + (key.matchFull() ? " MATCH FULL" : "") + rule("UPDATE", key.onUpdate())
                + rule("DELETE", key.onDelete())
                + (key.deferrable() ? " DEFERRABLE" : "") + (key.deferred() ? " INITIALLY DEFERRED" : "");
    }

    private static String rule(String event, ForeignKey.Rule rule) {
        return rule == ForeignKey.Rule.NO_ACTION
                ? ""
                : " ON " + event + " " + rule.name().replace('_', ' ');
    }

    private String key(Index.Key key) {
        StoredSql sql = key.expression();
        if (sql == null) {
            return columns(table, List.of(key.column()));
        }
        return functionOf(Binding.deparse(context, table, sql, false)).isPresent()
                ? expression(sql)
                : "(" + expression(sql) + ")";
    }

    private static String order(Index.Key key) {
        return (key.descending() ? " DESC" : "")
                + (key.nullsFirst() == key.descending() ? "" : key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST");
    }

    private String included(Index index) {
        return index.included().isEmpty() ? "" : " INCLUDE (" + columns(table, index.included()) + ")";
    }

    private static String nulls(Index index) {
        return index.nullsDistinct() ? "" : " NULLS NOT DISTINCT";
    }

    private String expression(StoredSql sql) {
        return Binding.deparse(context, table, sql, pretty);
    }

    private static String columns(Table of, List<Integer> numbers) {
        return numbers.stream()
                .map(number -> Names.quoteIfNeeded(of.columns().get(number).name()))
                .collect(Collectors.joining(", "));
    }
}
