package dev.miniwal.database.internal.function;

import static dev.miniwal.database.internal.SqlState.INVALID_PARAMETER_VALUE;
import static dev.miniwal.database.internal.SqlState.NULL_VALUE_NOT_ALLOWED;
import static dev.miniwal.database.internal.SqlState.PROGRAM_LIMIT_EXCEEDED;
import static dev.miniwal.database.internal.SqlState.quote;
import static dev.miniwal.database.internal.SqlState.unsupported;
import static dev.miniwal.database.internal.function.Routine.Kind.IMMUTABLE;
import static dev.miniwal.database.internal.function.Routine.Kind.STABLE;

import dev.miniwal.database.internal.Unicode;
import dev.miniwal.database.internal.syntax.Names;
import dev.miniwal.database.internal.type.Footprint;
import java.util.Base64;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The everyday functions of text that build on {@link Strings}. */
public final class TextFunctions {
    private static final Pattern PLACEHOLDER = Pattern.compile("%(?:(\\d{1,4})\\$)?(.?)");

    private TextFunctions() {}

    public static void define(Library library) {
        library.defineForNullsToo("concat(any...) text", STABLE, a -> join("", a, 0));
        library.defineForNullsToo(
                "concat_ws(text, any...) text", STABLE, a -> a.isNull(0) ? null : join(a.text(0), a, 1));
        for (String name : List.of("btrim", "ltrim", "rtrim")) {
            library.define(name + "(text) text", IMMUTABLE, a -> trim(name, a.text(0), " "));
            library.define(name + "(text, text) text", IMMUTABLE, a -> trim(name, a.text(0), a.text(1)));
        }
        for (String name : List.of("lpad", "rpad")) {
            library.define(name + "(text, int4) text", IMMUTABLE, a -> pad(name, a.text(0), a.integer(1), " "));
            library.define(
                    name + "(text, int4, text) text", IMMUTABLE, a -> pad(name, a.text(0), a.integer(1), a.text(2)));
        }
        library.define("strpos(text, text) int4", IMMUTABLE, a -> Strings.position(a.text(1), a.text(0)));
        library.define("starts_with(text, text) bool", IMMUTABLE, a -> a.text(0).startsWith(a.text(1)));
        library.define("split_part(text, text, int4) text", IMMUTABLE, TextFunctions::splitPart);
        library.define(
                "reverse(text) text",
                IMMUTABLE,
                a -> new StringBuilder(a.text(0)).reverse().toString());
        library.define(
                "initcap(text) text",
                IMMUTABLE,
                a -> Pattern.compile("(?<![a-z0-9])[a-z]")
                        .matcher(Strings.lower(a.text(0)))
                        .replaceAll(first -> Strings.upper(first.group())));
        library.define("translate(text, text, text) text", IMMUTABLE, TextFunctions::translate);
        library.define(
                "ascii(text) int4",
                IMMUTABLE,
                a -> a.text(0).isEmpty() ? 0L : a.text(0).codePointAt(0));
        library.define("chr(int4) text", IMMUTABLE, a -> character((int) a.integer(0)));
        library.define("quote_ident(text) text", IMMUTABLE, a -> Names.quoteIfNeeded(a.text(0)));
        library.define(
                "quote_literal(any) text",
                STABLE,
                a -> literal(a.get(0) instanceof Boolean truth ? truth.toString() : a.format(0)));
        library.defineForNullsToo("format(text, any...) text", STABLE, a -> a.isNull(0) ? null : format(a));
        library.define(
                "encode(bytea, text) text",
                IMMUTABLE,
                a -> isHex(a.text(1)) ? HexFormat.of().formatHex(a.bytes(0)) : base64(a.bytes(0)));
        library.define("decode(text, text) bytea", IMMUTABLE, TextFunctions::decode);
    }

    private static String join(String separator, Arguments a, int first) {
        StringJoiner text = new StringJoiner(separator);
        IntStream.range(first, a.size())
                .filter(i -> !a.isNull(i))
                .forEach(i -> Footprint.checkLength(text.add(a.format(i)).length()));
        return text.toString();
    }

    private static String trim(String name, String text, String characters) {
        BitSet unwanted = new BitSet();
        characters.codePoints().forEach(unwanted::set);
        int start = 0;
        int end = text.length();
        while (!name.equals("rtrim") && start < end && unwanted.get(text.codePointAt(start))) {
            start = text.offsetByCodePoints(start, 1);
        }
        while (!name.equals("ltrim") && start < end && unwanted.get(text.codePointBefore(end))) {
            end = text.offsetByCodePoints(end, -1);
        }
        return text.substring(start, end);
    }

    private static String pad(String name, String text, long length, String fill) {
        int lacking = Footprint.checkLength(Math.max(0, length)) - Unicode.length(text);
        if (lacking <= 0 || fill.isEmpty()) {
            return Strings.slice(text, 0, length);
        }
        String padding = Strings.slice(fill.repeat(lacking / Unicode.length(fill) + 1), 0, lacking);
        return name.equals("lpad") ? padding + text : text + padding;
    }

    private static String splitPart(Arguments a) {
        if (a.integer(2) == 0) {
            throw INVALID_PARAMETER_VALUE.error("field position must not be zero");
        }
        List<String> parts = new Substring(a.text(1)).split(a.text(0));
        long index = a.integer(2) > 0 ? a.integer(2) - 1 : parts.size() + a.integer(2);
        return index >= 0 && index < parts.size() ? parts.get((int) index) : "";
    }

    private static String translate(Arguments a) {
        int[] from = a.text(1).codePoints().toArray();
        int[] to = a.text(2).codePoints().toArray();
        Map<Integer, String> replacements = new HashMap<>();
        IntStream.range(0, from.length)
                .forEach(i -> replacements.putIfAbsent(from[i], i < to.length ? Character.toString(to[i]) : ""));
        StringBuilder text = new StringBuilder();
        a.text(0).codePoints().forEach(next -> text.append(replacements.getOrDefault(next, Character.toString(next))));
        return text.toString();
    }

    private static String character(int code) {
        if (code <= 0
                || code > Character.MAX_CODE_POINT
                || (code >= Character.MIN_SURROGATE && code <= Character.MAX_SURROGATE)) {
            throw (code < 0 ? INVALID_PARAMETER_VALUE : PROGRAM_LIMIT_EXCEEDED)
                    .error("text cannot hold character " + code);
        }
        return Character.toString(code);
    }

    private static String literal(String text) {
        return text.contains("\\") ? "E" + Names.literal(text.replace("\\", "\\\\")) : Names.literal(text);
    }

    private static String format(Arguments a) {
        int[] next = {0};
        long[] length = {0};
        return PLACEHOLDER.matcher(a.text(0)).replaceAll(found -> {
            String kind = found.group(2);
            if (kind.equals("%")) {
                return kind;
            } else if (kind.matches("[-*\\d]")) {
                throw unsupported("a width in format()");
            }
            next[0] = found.group(1) != null ? Integer.parseInt(found.group(1)) : next[0] + 1;
            if (!kind.matches("[sIL]") || next[0] < 1 || next[0] >= a.size()) {
                throw INVALID_PARAMETER_VALUE.error(
                        "format() has no argument or no meaning for " + quote(found.group()));
            } else if (a.isNull(next[0]) && kind.equals("I")) {
                throw NULL_VALUE_NOT_ALLOWED.error("null values cannot be formatted as an SQL identifier");
            }
            String text = a.isNull(next[0]) ? "" : a.format(next[0]);
            length[0] = Footprint.checkLength(length[0] + text.length());
            return Matcher.quoteReplacement(
                    kind.equals("I")
                            ? Names.quoteIfNeeded(text)
                            : kind.equals("s") ? text : a.isNull(next[0]) ? "NULL" : literal(text));
        });
    }

    private static boolean isHex(String encoding) {
        if (!encoding.matches("(?i)hex|base64")) {
            throw encoding.equalsIgnoreCase("escape")
                    ? unsupported("the encoding escape")
                    : INVALID_PARAMETER_VALUE.error("unrecognized encoding: " + quote(encoding));
        }
        return encoding.equalsIgnoreCase("hex");
    }

    /** PostgreSQL ends every full line, the last too, unless padding fills it. */
    private static String base64(byte[] bytes) {
        return Base64.getMimeEncoder(76, new byte[] {'\n'}).encodeToString(bytes)
                + (bytes.length > 0 && bytes.length % 57 == 0 ? "\n" : "");
    }

    private static Object decode(Arguments a) {
        try {
            String digits = a.text(0).replaceAll("\\s", "");
            return isHex(a.text(1))
                    ? HexFormat.of().parseHex(digits)
                    : Base64.getDecoder().decode(digits.length() % 4 == 0 ? digits : "?");
        } catch (IllegalArgumentException e) {
            throw INVALID_PARAMETER_VALUE.error("invalid " + a.text(1) + " data");
        }
    }
}
