package dev.miniwal.database.internal.function;

import static dev.miniwal.database.internal.SqlState.INVALID_REGULAR_EXPRESSION;
import static dev.miniwal.database.internal.SqlState.quote;
import static dev.miniwal.database.internal.SqlState.unsupported;
import static dev.miniwal.database.internal.function.Routine.Kind.IMMUTABLE;

import dev.miniwal.database.internal.type.Footprint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Regular expressions, translated for Java's engine. Where several matches begin at one place, that takes the first
 * alternative and PostgreSQL the longest. So whatever shows the match itself refuses a pattern in which they may differ.
 */
public final class Regexes {
    private static final Pattern PIECE = Pattern.compile(
            "\\\\.|\\[\\^?]?(?:\\[:\\w+:]|\\\\.|[^]\\\\])*+]|\\{(?!\\d)|\\(\\?[a-z]+\\)|[$|]|[*+?}][+?]",
            Pattern.DOTALL);
    private static final Map<String, String> CLASSES = Map.ofEntries(
            Map.entry("alpha", "\\p{Alpha}"),
            Map.entry("digit", "\\d"),
            Map.entry("alnum", "\\p{Alnum}"),
            Map.entry("upper", "\\p{Upper}"),
            Map.entry("lower", "\\p{Lower}"),
            Map.entry("space", "\\s"),
            Map.entry("blank", "\\p{Blank}"),
            Map.entry("punct", "\\p{Punct}"),
            Map.entry("xdigit", "\\p{XDigit}"),
            Map.entry("cntrl", "\\p{Cntrl}"),
            Map.entry("print", "\\p{Print}"),
            Map.entry("graph", "\\p{Graph}"),
            Map.entry("word", "\\w"));
    private static final int MAX_CACHED = 64;
    private static final int MAX_PATTERN_LENGTH = 10_000;
    private static final Map<String, Pattern> COMPILED = new ConcurrentHashMap<>();

    private Regexes() {}

    public static void define(Library library) {
        for (String type : List.of("text", "bpchar")) {
            library.define(
                    "~(" + type + ", text) bool", IMMUTABLE, a -> matcher(a, "").find());
            library.define(
                    "~*(" + type + ", text) bool",
                    IMMUTABLE,
                    a -> matcher(a, "i").find());
            library.define(
                    "!~(" + type + ", text) bool",
                    IMMUTABLE,
                    a -> !matcher(a, "").find());
            library.define(
                    "!~*(" + type + ", text) bool",
                    IMMUTABLE,
                    a -> !matcher(a, "i").find());
        }
        for (String type : List.of("int2", "int4", "int8")) {
            library.define("~(" + type + ") " + type, IMMUTABLE, a -> ~a.integer(0));
        }
        library.define(
                "regexp_like(text, text, flags text = '') bool",
                IMMUTABLE,
                a -> matcher(a, a.text(2)).find());
        library.define("regexp_replace(text, text, text, flags text = '') text", IMMUTABLE, Regexes::replace);
        library.define("regexp_match(text, text, flags text = '') text[]", IMMUTABLE, a -> {
            Matcher match = matcher(a, a.text(2));
            return findLongest(match, a)
                    ? IntStream.rangeClosed(Math.min(1, match.groupCount()), match.groupCount())
                            .mapToObj(match::group)
                            .collect(Collectors.toCollection(ArrayList::new))
                    : null;
        });
    }

    static @Nullable String substring(Arguments a) {
        Matcher match = matcher(a, "");
        return findLongest(match, a) ? match.group(Math.min(1, match.groupCount())) : null;
    }

    /** Finds the next match, and makes sure that no longer one begins there. Only alternatives can hide one. */
    private static boolean findLongest(Matcher match, Arguments a) {
        if (!match.find()) {
            return false;
        } else if (a.text(1).contains("|")) {
            String rest = "(?<!\\G.{0," + (match.end() - match.start()) + "})";
            Matcher longer = Pattern.compile(
                            "(?:" + match.pattern().pattern() + ")" + rest,
                            match.pattern().flags())
                    .matcher(new Cancellable(a.text(0), a.context()));
            if (longer.region(match.start(), a.text(0).length())
                    .useAnchoringBounds(false)
                    .useTransparentBounds(true)
                    .lookingAt()) {
                throw unsupported("a regular expression whose first alternative to match is not its longest");
            }
        }
        return true;
    }

    private static String replace(Arguments a) {
        Matcher match = matcher(a, a.text(3).replace("g", ""));
        StringBuilder text = new StringBuilder();
        String template = a.text(2);
        int done = 0;
        for (boolean more = true;
                more && findLongest(match, a);
                more = a.text(3).contains("g")) {
            text.append(a.text(0), done, match.start());
            for (int i = 0; i < template.length(); i++) {
                int escape = template.charAt(i) == '\\' && i + 1 < template.length()
                        ? "&123456789\\".indexOf(template.charAt(i + 1))
                        : -1;
                text.append(
                        escape < 0 || escape > 9
                                ? String.valueOf(template.charAt(i))
                                : escape > match.groupCount() ? "" : Objects.toString(match.group(escape), ""));
                i += escape < 0 ? 0 : 1;
                Footprint.checkLength(text.length());
            }
            done = match.end();
        }
        return text.append(a.text(0), done, a.text(0).length()).toString();
    }

    private static Matcher matcher(Arguments a, String flags) {
        if (!flags.matches("i?")) {
            throw unsupported("the flags " + quote(flags) + " of a regular expression");
        } else if (a.text(1).length() > MAX_PATTERN_LENGTH) {
            throw INVALID_REGULAR_EXPRESSION.error(
                    "a regular expression may have at most " + MAX_PATTERN_LENGTH + " characters");
        } else if (COMPILED.size() > MAX_CACHED) {
            COMPILED.clear();
        }
        return COMPILED.computeIfAbsent(flags + " " + a.text(1), key -> compile(a.text(1), flags))
                .matcher(new Cancellable(a.text(0), a.context()));
    }

    private static Pattern compile(String posix, String flags) {
        try {
            return Pattern.compile(
                    PIECE.matcher(posix).replaceAll(piece -> Matcher.quoteReplacement(translate(piece.group()))),
                    Pattern.DOTALL | (flags.isEmpty() ? 0 : Pattern.CASE_INSENSITIVE));
        } catch (PatternSyntaxException e) {
            throw INVALID_REGULAR_EXPRESSION.error("invalid regular expression: " + e.getDescription());
        }
    }

    private static String translate(String piece) {
        if (piece.startsWith("[")) {
            // Within brackets, Java gives [ and && a meaning.
            return "["
                    + Pattern.compile("\\[:(\\w+):]|\\\\.|[\\[&]")
                            .matcher(piece.substring(1))
                            .replaceAll(part -> Matcher.quoteReplacement(
                                    part.group(1) != null
                                            ? CLASSES.getOrDefault(part.group(1), "\\p{}")
                                            : part.group().length() == 1 ? "\\" + part.group() : part.group()));
        }
        return switch (piece) {
            case "$", "\\Z" -> "\\z";
            case "{" -> "\\{";
            case "\\y" -> "(?:(?<=\\w)(?!\\w)|(?<!\\w)(?=\\w))";
            case "\\m" -> "(?<!\\w)(?=\\w)";
            case "\\M" -> "(?<=\\w)(?!\\w)";
            case "\\b" -> "\\x08";
            case "*+", "++", "?+", "}+" ->
                throw INVALID_REGULAR_EXPRESSION.error("invalid regular expression: quantifier operand invalid");
            default -> {
                if (piece.matches("\\\\[a-zA-Z&&[^AdDsSwWfnrtux]]|\\(\\?(?!i\\)).*")) {
                    throw unsupported(piece + " in a regular expression");
                }
                yield piece;
            }
        };
    }

    /** Backtracking can take for ever, but it keeps reading the text, and so hears a cancel. */
    private record Cancellable(String text, Context context) implements CharSequence {
        @Override
        public int length() {
            return text.length();
        }

        @Override
        public char charAt(int index) {
            context.checkCancelled();
            return text.charAt(index);
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.substring(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
