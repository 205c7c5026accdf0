package dev.miniwal.database.internal.syntax;

import static dev.miniwal.database.internal.SqlState.INVALID_NAME;
import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.Unicode;
import dev.miniwal.database.internal.syntax.Statement.QualifiedName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names as text, outside a statement. */
public final class Names {
    private static final Pattern PLAIN = Pattern.compile("[a-z_][a-z0-9_]*");
    /** The keywords that may name a column, but not a function or a type. PostgreSQL quotes them too. */
    private static final Set<String> PARTLY_RESERVED = Tokens.words("""
between bigint bit boolean char character coalesce dec decimal exists extract float greatest grouping inout
int integer interval json least national nchar none normalize nullif numeric out overlay position precision
real row setof smallint substring time timestamp treat trim values varchar""");

    private Names() {}

    /** The name as it must be written in SQL. */
    public static String quoteIfNeeded(String name) {
        boolean plain =
                PLAIN.matcher(name).matches() && !Tokens.RESERVED.contains(name) && !PARTLY_RESERVED.contains(name);
        return plain ? name : quote(name.replace("\"", "\"\""));
    }

    public static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** Reads such as {@code sales."Orders"}. */
    public static QualifiedName qualified(String text) {
        List<String> parts = split(text, ".");
        if (parts.isEmpty() || parts.size() > 3) {
            throw INVALID_NAME.error("invalid name syntax: " + quote(text));
        }
        return new QualifiedName(
                parts.size() == 1 ? null : parts.get(parts.size() - 2), parts.get(parts.size() - 1), 0);
    }

    /** Reads names with a separator between them. Those that are not quoted are folded to lower case. */
    public static List<String> split(String text, String separator) {
        Matcher part = Pattern.compile("\\G\\s*+(?:\"((?:[^\"]++|\"\")*+)\"|([^\\s\"" + separator + "]++))\\s*+(?:["
                        + separator + "](?!$)|$)")
                .matcher(text);
        List<String> names = new ArrayList<>();
        int end = 0;
        for (; part.find(); end = part.end()) {
            names.add(Unicode.toName(
                    part.group(1) != null ? part.group(1).replace("\"\"", "\"") : Lexer.fold(part.group(2))));
        }
        if (!text.substring(end).isBlank()) {
            throw INVALID_NAME.error("invalid name syntax: " + quote(text));
        }
        return names;
    }
}
