package dev.miniwal.database.internal.type;

import static dev.miniwal.database.internal.SqlState.INVALID_TEXT_REPRESENTATION;
import static dev.miniwal.database.internal.SqlState.STATEMENT_TOO_COMPLEX;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Steps through the text of a JSON value, and refuses what is not JSON. */
final class JsonReader {
    private static final int MAX_DEPTH = 256;
    private static final Pattern WORD =
            Pattern.compile("true|false|null|-?(?:0|[1-9]\\d*+)(?:\\.\\d++)?(?:[eE][-+]?\\d++)?");

    /** Called at the start of each value of an object or array, which it must read. An element has the empty key. */
    interface Visitor {
        void visit(String key);
    }

    private final String text;
    private final Matcher word;
    private int at;
    private int depth;

    JsonReader(String text) {
        this.text = text;
        this.word = WORD.matcher(text);
    }

    /** The next character that is no space, or 0 at the end. */
    char peek() {
        while (at < text.length() && " \t\n\r".indexOf(text.charAt(at)) >= 0) {
            at++;
        }
        return at < text.length() ? text.charAt(at) : 0;
    }

    /** Passes over one value, and returns its text. */
    String value() {
        peek();
        int start = at;
        skip();
        return text.substring(start, at);
    }

    private void skip() {
        switch (peek()) {
            case '{', '[' -> container(key -> skip());
            case '"' -> string();
            default -> {
                require(word.region(at, text.length()).lookingAt());
                at = word.end();
            }
        }
    }

    void container(Visitor visitor) {
        if (++depth > MAX_DEPTH) {
            throw STATEMENT_TOO_COMPLEX.error("JSON is nested more than " + MAX_DEPTH + " levels deep");
        }
        char close = peek() == '{' ? '}' : ']';
        at++;
        if (!accept(close)) {
            do {
                String key = close == '}' ? string() : "";
                require(close == ']' || accept(':'));
                visitor.visit(key);
            } while (accept(','));
            require(accept(close));
        }
        depth--;
    }

    String string() {
        require(accept('"'));
        StringBuilder content = new StringBuilder();
        for (char next = take(); next != '"'; next = take()) {
            require(next >= ' ');
            content.append(next == '\\' ? escaped() : next);
        }
        return content.toString();
    }

    private char escaped() {
        char letter = take();
        if (letter != 'u') {
            int index = "\"\\/bfnrt".indexOf(letter);
            require(index >= 0);
            return "\"\\/\b\f\n\r\t".charAt(index);
        }
        for (int i = 0; i < 4; i++) {
            require(HexFormat.isHexDigit(take()));
        }
        return (char) HexFormat.fromHexDigits(text, at - 4, at);
    }

    void end() {
        require(peek() == 0);
    }

    private char take() {
        require(at < text.length());
        return text.charAt(at++);
    }

    private boolean accept(char wanted) {
        boolean found = peek() == wanted;
        at += found ? 1 : 0;
        return found;
    }

    private void require(boolean valid) {
        if (!valid) {
            throw INVALID_TEXT_REPRESENTATION
                    .error("invalid input syntax for type json")
                    .withDetail("The fault is near character " + (at + 1) + ".");
        }
    }
}
