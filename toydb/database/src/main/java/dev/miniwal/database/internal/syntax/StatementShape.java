package dev.miniwal.database.internal.syntax;

import dev.miniwal.database.internal.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A short query or write, with parameters in place of the whole numbers that tend to vary. So {@code select * from t where id =
 * 7} has the shape {@code select * from t where id = $1}.
 *
 * @param written the statement as it came, without what surrounds it
 */
public record StatementShape(String sql, List<Long> numbers, String written) {
    private static final int MAX_LENGTH = 1000;

    /** Any more might not fit an integer, and would then give the number another type. */
    private static final int MAX_DIGITS = 9;

    private static final Set<String> VERBS = Set.of("select", "insert", "update", "delete");
    private static final Set<String> OPERATORS = Set.of("=", "<", ">", "<=", ">=", "+");

    /** Null for any other text. */
    public static @Nullable StatementShape of(String text) {
        if (text.length() > MAX_LENGTH) {
            return null;
        }
        List<Token> tokens = Lexer.tokens(text);
        Token verb = tokens.get(0);
        if (verb.kind() != Kind.WORD || !VERBS.contains(verb.text())) {
            return null;
        }
        StringBuilder sql = new StringBuilder(text.length());
        List<Long> numbers = new ArrayList<>();
        int copied = verb.start();
        int end = verb.end();
        boolean mayNameColumn = false;
        for (int i = 1; i < tokens.size() - 1; i++) {
            Token token = tokens.get(i);
            if (token.kind() == Kind.PARAMETER || (token.is(";") && i < tokens.size() - 2)) {
                return null;
            }
            // After these words, a bare number can be the position of an output column.
            mayNameColumn |= token.is("by") || token.is("distinct");
            if (!mayNameColumn && isSmallInteger(token) && endsValue(tokens.get(i + 1))) {
                int first = tokens.get(i - 1).is("-") ? i - 1 : i;
                if (beginsValue(tokens.get(first - 1), verb)) {
                    numbers.add(Long.parseLong(token.text()) * (first < i ? -1 : 1));
                    sql.append(text, copied, tokens.get(first).start())
                            .append('$')
                            .append(numbers.size());
                    copied = token.end();
                }
            }
            end = token.is(";") ? end : token.end();
        }
        return new StatementShape(sql.append(text, copied, end).toString(), numbers, text.substring(verb.start(), end));
    }

    private static boolean isSmallInteger(Token token) {
        boolean digits = token.kind() == Kind.NUMBER && token.text().length() <= MAX_DIGITS;
        for (int i = 0; digits && i < token.text().length(); i++) {
            digits = Character.isDigit(token.text().charAt(i));
        }
        return digits;
    }

    private static boolean beginsValue(Token before, Token verb) {
        return before.kind() == Kind.SYMBOL
                && (OPERATORS.contains(before.text()) || (verb.is("insert") && (before.is("(") || before.is(","))));
    }

    private static boolean endsValue(Token after) {
        return after.kind() == Kind.END || after.kind() == Kind.WORD || after.is(",") || after.is(")") || after.is(";");
    }
}
