package dev.miniwal.database.internal.syntax;

import dev.miniwal.database.internal.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts text into tokens by PostgreSQL's rules, with {@code standard_conforming_strings} on. It never fails. */
public final class Lexer {
    private static final char BYTE_ORDER_MARK = 0xFEFF;
    private static final String OPERATOR_CHARACTERS = "+-*/<>=~!@#%^&|`?";
    private static final int MAX_OPERATOR_LENGTH = 63;
    private static final Pattern NUMBER = Pattern.compile(
            "0[xX](?:_?\\p{XDigit})++|0[oO](?:_?[0-7])++|0[bB](?:_?[01])++|(?:N(?:\\.(?:N)?)?|\\.N)(?:[eE][-+]?N)?"
                    .replace("N", "\\d(?:_?\\d)*+"));
    private static final Pattern DOLLAR_QUOTE = Pattern.compile("\\$[\\p{L}\\w]*+\\$");

    private final String sql;
    private int start;
    private int at;

    private Lexer(String sql) {
        this.sql = sql;
    }

    /** The last token is always {@link Kind#END}. */
    public static List<Token> tokens(String sql) {
        return tokens(sql, () -> {});
    }

    /** {@code beforeEach} may throw, to stop a text that has too many. */
    static List<Token> tokens(String sql, Runnable beforeEach) {
        Lexer lexer = new Lexer(sql);
        List<Token> tokens = new ArrayList<>();
        Token token;
        do {
            beforeEach.run();
            token = lexer.next();
            tokens.add(token);
        } while (token.kind() != Kind.END);
        return tokens;
    }

    private Token next() {
        if (!skipSpaceAndComments()) {
            return token(Kind.MALFORMED, "unterminated /* comment");
        }
        start = at;
        char first = peek(0);
        if (at == sql.length()) {
            return token(Kind.END, "");
        } else if (first == '\'' || first == '"') {
            return quoted(first, false);
        } else if ((first == 'e' || first == 'E') && peek(1) == '\'') {
            at++;
            return quoted('\'', true);
        } else if (isDigit(first) || (first == '.' && isDigit(peek(1)))) {
            return number();
        } else if (first == '$') {
            return dollar();
        } else if (isLetter(first)) {
            return word();
        }
        return symbol();
    }

    private boolean skipSpaceAndComments() {
        int depth = 0;
        while (at < sql.length()) {
            char next = peek(0);
            if (next == '/' && peek(1) == '*') {
                start = depth++ == 0 ? at : start;
                at += 2;
            } else if (depth > 0 && next == '*' && peek(1) == '/') {
                depth--;
                at += 2;
            } else if (depth > 0 || next == ' ' || (next >= '\t' && next <= '\r') || next == BYTE_ORDER_MARK) {
                at++;
            } else if (next == '-' && peek(1) == '-') {
                skipWhile(c -> c != '\n' && c != '\r');
            } else {
                break;
            }
        }
        return depth == 0;
    }

    private Token word() {
        skipWhile(c -> isLetter(c) || isDigit(c) || c == '$');
        return token(Kind.WORD, fold(sql.substring(start, at)));
    }

    /** Only ASCII letters have a case. */
    static String fold(String word) {
        char[] letters = word.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            letters[i] = letters[i] < 0x80 ? Character.toLowerCase(letters[i]) : letters[i];
        }
        return new String(letters);
    }

    private Token number() {
        skipWhile(Lexer::isDigit);
        if (peek(0) == '.' || isLetter(peek(0))) {
            Matcher number = NUMBER.matcher(sql).region(start, sql.length());
            at = number.lookingAt() ? number.end() : at;
        }
        return unlessJunkFollows(Kind.NUMBER, sql.substring(start, at));
    }

    private Token dollar() {
        if (isDigit(peek(1))) {
            at++;
            skipWhile(Lexer::isDigit);
            return unlessJunkFollows(Kind.PARAMETER, sql.substring(start + 1, at));
        }
        Matcher quote = DOLLAR_QUOTE.matcher(sql).region(at, sql.length());
        if (!quote.lookingAt()) {
            return symbol();
        }
        int close = sql.indexOf(quote.group(), quote.end());
        at = close < 0 ? sql.length() : close + quote.group().length();
        return close < 0
                ? token(Kind.MALFORMED, "unterminated dollar-quoted string")
                : token(Kind.STRING, sql.substring(quote.end(), close));
    }

    private Token unlessJunkFollows(Kind kind, String text) {
        if (isLetter(peek(0))) {
            skipWhile(c -> isLetter(c) || isDigit(c));
            return token(Kind.MALFORMED, "trailing junk after number");
        }
        return token(kind, text);
    }

    private Token quoted(char quote, boolean backslashEscapes) {
        StringBuilder text = new StringBuilder();
        for (at++; at < sql.length(); at++) {
            char next = peek(0);
            if (backslashEscapes && next == '\\' && at + 1 < sql.length()) {
                text.append(next).append(sql.charAt(++at));
            } else if (next != quote) {
                text.append(next);
            } else if (peek(1) == quote) {
                text.append(sql.charAt(++at));
            } else {
                at++;
                Kind string = backslashEscapes ? Kind.ESCAPED_STRING : Kind.STRING;
                return token(quote == '"' ? Kind.QUOTED_NAME : string, text.toString());
            }
        }
        return token(Kind.MALFORMED, quote == '"' ? "unterminated quoted identifier" : "unterminated quoted string");
    }

    private Token symbol() {
        if (OPERATOR_CHARACTERS.indexOf(peek(0)) < 0) {
            at += sql.startsWith("::", at) || sql.startsWith(":=", at) ? 2 : 1;
            return token(Kind.SYMBOL, sql.substring(start, at));
        }
        // In "a<-1" the sign belongs to the number. Only an operator with an unusual character may end in one.
        boolean unusual = false;
        int lastNonSign = at;
        while (OPERATOR_CHARACTERS.indexOf(peek(0)) >= 0 && !sql.startsWith("--", at) && !sql.startsWith("/*", at)) {
            unusual |= "+-*/<>=".indexOf(peek(0)) < 0;
            lastNonSign = peek(0) == '+' || peek(0) == '-' ? lastNonSign : at;
            if (++at - start > MAX_OPERATOR_LENGTH) {
                break;
            }
        }
        at = unusual ? at : lastNonSign + 1;
        String operator = sql.substring(start, at);
        return token(Kind.SYMBOL, operator.equals("!=") ? "<>" : operator);
    }

    private Token token(Kind kind, String text) {
        return new Token(kind, text, start, at);
    }

    private void skipWhile(IntPredicate test) {
        while (at < sql.length() && test.test(sql.charAt(at))) {
            at++;
        }
    }

    private char peek(int ahead) {
        return at + ahead < sql.length() ? sql.charAt(at + ahead) : 0;
    }

    private static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }

    private static boolean isLetter(int c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c >= 0x80;
    }
}
