package dev.miniwal.database.internal.syntax;

import static dev.miniwal.database.internal.SqlState.SYNTAX_ERROR;
import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.SqlState;
import dev.miniwal.database.internal.Unicode;
import dev.miniwal.database.internal.syntax.Ddl.Written;
import dev.miniwal.database.internal.syntax.Statement.Name;
import dev.miniwal.database.internal.syntax.Statement.QualifiedName;
import dev.miniwal.database.internal.syntax.Token.Kind;
import dev.miniwal.database.internal.type.Style;
import dev.miniwal.database.internal.type.TextForm;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.sql.SqlException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The parsers' place in the text, and their vocabulary: accept, expect, refuse. */
final class Tokens {
    /** What text pasted from a web page or a terminal may hold, unseen. */
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Z}\\p{Cc}\\p{Cf}&&\\S]");

    private static final int MAX_QUOTED_CHARACTERS = 63;
    static final Set<String> RESERVED = words("""
            all analyse analyze and any array as asc asymmetric authorization binary both case cast check collate
            collation column concurrently constraint create cross current_catalog current_date current_role
            current_schema current_time current_timestamp current_user default deferrable desc distinct do else end
            except false fetch for foreign freeze from full grant group having ilike in initially inner intersect into
            is isnull join lateral leading left like limit localtime localtimestamp natural not notnull null offset on
            only or order outer overlaps placing primary references returning right select session_user similar some
            symmetric system_user table tablesample then to trailing true union unique user using variadic verbose
            when where window with""");

    private final String sql;
    private final List<Token> tokens;
    private int next;

    private int depth;

    Tokens(String sql, Runnable beforeEach) {
        this.sql = sql;
        this.tokens = Lexer.tokens(sql, beforeEach);
    }

    /** How many have been taken. */
    int count() {
        return next;
    }

    /** Goes so many levels deeper, or comes back up. */
    void nest(int levels) {
        depth += levels;
        if (depth > Expression.MAX_DEPTH) {
            throw Expression.tooDeep(position());
        }
    }

    /** The next token if it is a word, or else empty. */
    String word() {
        return peek().kind() == Kind.WORD ? peek().text() : "";
    }

    boolean atAny(String... choices) {
        return Arrays.stream(choices).anyMatch(this::at);
    }

    <T> T enclosed(Supplier<T> content) {
        expect("(");
        T inner = content.get();
        expect(")");
        return inner;
    }

    <T> Written<T> written(Supplier<T> tree) {
        int start = position();
        return new Written<>(tree.get(), textFrom(start));
    }

    long signedNumber() {
        String sign = atAny("-", "+") ? take().text() : "";
        if (peek().kind() != Kind.NUMBER) {
            throw syntaxError();
        }
        return (Long) TextForm.parse(sign + take().text(), Type.BIGINT, Style.UTC);
    }

    static Set<String> words(String text) {
        return Set.of(text.replace('\n', ' ').split(" "));
    }

    Token peek() {
        return tokens.get(next);
    }

    Token peek(int ahead) {
        return tokens.get(Math.min(next + ahead, tokens.size() - 1));
    }

    Token take() {
        Token token = peek();
        if (token.kind() == Kind.END || token.kind() == Kind.MALFORMED) {
            throw syntaxError();
        }
        next++;
        return token;
    }

    int position() {
        return peek().start() + 1;
    }

    /** The text from a position to the end of the last token taken. */
    String textFrom(int position) {
        return sql.substring(position - 1, tokens.get(next - 1).end());
    }

    boolean at(String text) {
        return peek().is(text);
    }

    boolean atStatementEnd() {
        return at(";") || peek().kind() == Kind.END;
    }

    boolean atString() {
        return peek().kind() == Kind.STRING || peek().kind() == Kind.ESCAPED_STRING;
    }

    boolean atName() {
        return peek().kind() == Kind.QUOTED_NAME || (peek().kind() == Kind.WORD && !RESERVED.contains(peek().text()));
    }

    /** Takes the whole sequence, or nothing. */
    boolean accept(String... sequence) {
        for (int i = 0; i < sequence.length; i++) {
            if (!peek(i).is(sequence[i])) {
                return false;
            }
        }
        next += sequence.length;
        return true;
    }

    boolean acceptAny(String... choices) {
        for (String choice : choices) {
            if (at(choice)) {
                next++;
                return true;
            }
        }
        return false;
    }

    void expect(String... sequence) {
        for (String text : sequence) {
            if (!accept(text)) {
                throw syntaxError();
            }
        }
    }

    /** Stops at any of these keywords, which begin valid SQL that is not supported. */
    void refuse(String... keywords) {
        for (String keyword : keywords) {
            if (at(keyword)) {
                throw unsupported(keyword.toUpperCase(Locale.ROOT));
            }
        }
    }

    void refuseAs(String feature, String... keywords) {
        for (String keyword : keywords) {
            if (at(keyword)) {
                throw unsupported(feature);
            }
        }
    }

    Name name() {
        if (!atName()) {
            throw syntaxError();
        }
        int position = position();
        return new Name(label(), position);
    }

    /** A name in a place where reserved words are allowed too. */
    String label() {
        String text = peek().text();
        if ((peek().kind() != Kind.WORD && peek().kind() != Kind.QUOTED_NAME) || text.isEmpty()) {
            throw syntaxError();
        }
        return Unicode.toName(take().text());
    }

    /** A database's name may come first. There is one database, and it answers to any. */
    QualifiedName qualifiedName() {
        Name first = name();
        if (!accept(".")) {
            return new QualifiedName(null, first.text(), first.position());
        }
        String second = label();
        return accept(".")
                ? new QualifiedName(second, label(), first.position())
                : new QualifiedName(first.text(), second, first.position());
    }

    List<Name> namesInParentheses() {
        return at("(") ? inParentheses(this::name) : List.of();
    }

    String string() {
        if (!atString()) {
            throw syntaxError();
        }
        Token token = take();
        StringBuilder text = new StringBuilder(token.text());
        // A string goes on in another that starts a new line.
        while (peek().kind() == Kind.STRING
                && sql.substring(tokens.get(next - 1).end(), peek().start()).contains("\n")) {
            text.append(take().text());
        }
        return token.kind() == Kind.STRING ? text.toString() : Escapes.ofString(text.toString());
    }

    int integer() {
        int sign = accept("-") ? -1 : 1;
        if (peek().kind() != Kind.NUMBER || !peek().text().matches("\\d{1,9}")) {
            throw syntaxError();
        }
        return sign * Integer.parseInt(take().text());
    }

    <T> List<T> list(Supplier<T> element) {
        List<T> elements = new ArrayList<>();
        do {
            elements.add(element.get());
        } while (accept(","));
        return elements;
    }

    <T> List<T> inParentheses(Supplier<T> element) {
        expect("(");
        List<T> elements = list(element);
        expect(")");
        return elements;
    }

    SqlException unsupported(String feature) {
        return SqlState.unsupported(feature).withPosition(position());
    }

    SqlException syntaxError() {
        Token token = peek();
        String problem = token.kind() == Kind.MALFORMED ? token.text() : "syntax error";
        String near = sql.substring(token.start(), Math.min(token.end(), token.start() + MAX_QUOTED_CHARACTERS));
        String place = token.kind() == Kind.END ? " at end of input" : " at or near " + quote(near);
        SqlException error = SYNTAX_ERROR.error(problem + place, position());
        Matcher unseen = INVISIBLE.matcher(near);
        if (unseen.find()) {
            int character = near.codePointAt(unseen.start());
            return error.withHint("It holds U+%04X, %s.".formatted(character, Character.getName(character)));
        }
        return next > 0 && tokens.get(next - 1).is("?")
                ? error.withHint("Parameters are written $1, $2 and so on.")
                : error;
    }
}
