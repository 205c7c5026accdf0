package dev.miniwal.database.internal.syntax;

/**
 * A word, literal or symbol.
 *
 * @param text what it means: a word in lower case, a literal without its quotes, or the complaint about bad text
 * @param start the index of its first character
 */
public record Token(Kind kind, String text, int start, int end) {
    public enum Kind {
        WORD,
        QUOTED_NAME,
        STRING,
        /** An {@code E'...'} string, its backslashes still in place. */
        ESCAPED_STRING,
        NUMBER,
        PARAMETER,
        SYMBOL,
        /** Text that is no token. Only the parser complains, so that any script can be split. */
        MALFORMED,
        END
    }

    public boolean is(String keywordOrSymbol) {
        return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equals(keywordOrSymbol);
    }
}
