package dev.miniwal.database.internal.function;

import static dev.miniwal.database.internal.SqlState.INVALID_ESCAPE_SEQUENCE;
import static dev.miniwal.database.internal.SqlState.SUBSTRING_ERROR;
import static dev.miniwal.database.internal.SqlState.unsupported;
import static dev.miniwal.database.internal.function.Routine.Kind.IMMUTABLE;

import dev.miniwal.database.internal.Unicode;
import dev.miniwal.database.internal.type.Footprint;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;

/** Functions of text and bytes. They count Unicode characters, and know the case of ASCII letters only, as in locale C. */
public final class Strings {
    private Strings() {}

    public static void define(Library library) {
        for (String name : List.of("length", "char_length", "character_length")) {
            library.define(name + "(text) int4", IMMUTABLE, a -> (long) Unicode.length(a.text(0)));
        }
        for (String name : List.of("substr", "substring")) {
            library.define(
                    name + "(text, int4) text", IMMUTABLE, a -> slice(a.text(0), a.integer(1) - 1, Integer.MAX_VALUE));
            library.define(
                    name + "(text, int4, int4) text", IMMUTABLE, a -> substring(a.text(0), a.integer(1), a.integer(2)));
        }
        for (String type : List.of("text", "bpchar")) {
            library.define("~~(" + type + ", text) bool", IMMUTABLE, a -> like(a.text(0), a.text(1), a.context()));
            library.define(
                    "~~*(" + type + ", text) bool",
                    IMMUTABLE,
                    a -> like(lower(a.text(0)), lower(a.text(1)), a.context()));
            library.define("!~~(" + type + ", text) bool", IMMUTABLE, a -> !like(a.text(0), a.text(1), a.context()));
            library.define(
                    "!~~*(" + type + ", text) bool",
                    IMMUTABLE,
                    a -> !like(lower(a.text(0)), lower(a.text(1)), a.context()));
        }
        library.define("substring(text, text) text", IMMUTABLE, Regexes::substring);
        for (String type : List.of("text", "bpchar", "bytea")) {
            library.define("octet_length(" + type + ") int4", IMMUTABLE, a -> (long) a.bytes(0).length);
        }
        library.define("length(bytea) int4", IMMUTABLE, a -> (long) a.bytes(0).length);
        library.define("like_escape(text, text) text", IMMUTABLE, a -> withBackslashes(a.text(0), a.text(1)));
        library.define("||(text, text) text", IMMUTABLE, a -> {
            Footprint.checkLength(a.text(0).length() + (long) a.text(1).length());
            return a.text(0) + a.text(1);
        });
        library.define(
                "||(bytea, bytea) bytea",
                IMMUTABLE,
                a -> ByteBuffer.allocate(Footprint.checkLength(a.bytes(0).length + (long) a.bytes(1).length))
                        .put(a.bytes(0))
                        .put(a.bytes(1))
                        .array());
        library.define("repeat(text, int4) text", IMMUTABLE, a -> {
            Footprint.checkLength(a.text(0).length() * a.integer(1));
            return a.text(0).repeat((int) Math.max(0, a.integer(1)));
        });
        library.define("lower(text) text", IMMUTABLE, a -> lower(a.text(0)));
        library.define("upper(text) text", IMMUTABLE, a -> upper(a.text(0)));
        library.define(
                "left(text, int4) text", IMMUTABLE, a -> slice(a.text(0), 0, fromEitherEnd(a.text(0), a.integer(1))));
        library.define(
                "right(text, int4) text",
                IMMUTABLE,
                a -> slice(
                        a.text(0),
                        Unicode.length(a.text(0)) - fromEitherEnd(a.text(0), a.integer(1)),
                        Integer.MAX_VALUE));

        library.define("position(text, text) int4", IMMUTABLE, a -> position(a.text(0), a.text(1)));
        library.define("replace(text, text, text) text", IMMUTABLE, a -> replace(a.text(0), a.text(1), a.text(2)));
        library.define("md5(text) text", IMMUTABLE, Strings::md5);
        library.define("md5(bytea) text", IMMUTABLE, Strings::md5);
    }

    private static String substring(String text, long first, long count) {
        if (count < 0) {
            throw SUBSTRING_ERROR.error("negative substring length not allowed");
        }
        return slice(text, first - 1, first - 1 + count);
    }

    /** The characters in a range from 0, as far as the text has them. */
    static String slice(String text, long from, long to) {
        int end = (int) Math.max(0, Math.min(to, Unicode.length(text)));
        int start = (int) Math.max(0, Math.min(from, end));
        return text.substring(text.offsetByCodePoints(0, start), text.offsetByCodePoints(0, end));
    }

    /** A negative count means all but so many. */
    private static long fromEitherEnd(String text, long count) {
        return count < 0 ? Unicode.length(text) + count : count;
    }

    static long position(String part, String text) {
        int index = new Substring(part).in(text, 0);
        return index < 0 ? 0 : text.codePointCount(0, index) + 1L;
    }

    private static String replace(String text, String from, String to) {
        List<String> kept = new Substring(from).split(text);
        Footprint.checkLength(text.length() + (kept.size() - 1L) * (to.length() - from.length()));
        return String.join(to, kept);
    }

    static String upper(String text) {
        return shiftLetters(text, 'a', 'A');
    }

    static String lower(String text) {
        return shiftLetters(text, 'A', 'a');
    }

    private static String shiftLetters(String text, char from, char to) {
        char[] letters = text.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            if (letters[i] >= from && letters[i] <= from + 'z' - 'a') {
                letters[i] = (char) (letters[i] - from + to);
            }
        }
        return new String(letters);
    }

    private static String md5(Arguments a) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("MD5").digest(a.bytes(0)));
        } catch (NoSuchAlgorithmException e) {
            throw unsupported("MD5, in this JVM,");
        }
    }

    /** On a mismatch only the latest {@code %} needs to take one more character, so no pattern is exponential. */
    private static boolean like(String text, String pattern, Context context) {
        int inText = 0;
        int inPattern = 0;
        int afterWildcard = -1;
        int wildcardEnd = 0;
        while (inText < text.length()) {
            int wanted = inPattern < pattern.length() ? pattern.codePointAt(inPattern) : -1;
            boolean escaped = wanted == '\\';
            if (escaped && ++inPattern == pattern.length()) {
                throw INVALID_ESCAPE_SEQUENCE.error("LIKE pattern must not end with escape character");
            }
            wanted = escaped ? pattern.codePointAt(inPattern) : wanted;
            if (wanted == '%' && !escaped) {
                afterWildcard = ++inPattern;
                wildcardEnd = inText;
            } else if ((wanted == '_' && !escaped) || wanted == text.codePointAt(inText)) {
                inPattern += Character.charCount(wanted);
                inText = text.offsetByCodePoints(inText, 1);
            } else if (afterWildcard >= 0) {
                context.checkCancelled();
                wildcardEnd = text.offsetByCodePoints(wildcardEnd, 1);
                inText = wildcardEnd;
                inPattern = afterWildcard;
            } else {
                return false;
            }
        }
        return pattern.chars().skip(inPattern).allMatch(rest -> rest == '%');
    }

    /** Rewrites a pattern that has its own escape character, or none. */
    private static String withBackslashes(String pattern, String escape) {
        if (Unicode.length(escape) > 1) {
            throw INVALID_ESCAPE_SEQUENCE.error("an escape string must be empty or one character");
        }
        StringBuilder rewritten = new StringBuilder();
        boolean escaped = false;
        for (int next : pattern.codePoints().toArray()) {
            boolean escapes = !escaped && !escape.isEmpty() && next == escape.codePointAt(0);
            if (escapes || (next == '\\' && !escaped)) {
                rewritten.append('\\');
            }
            if (!escapes) {
                rewritten.appendCodePoint(next);
            }
            escaped = escapes;
        }
        return rewritten.toString();
    }
}
