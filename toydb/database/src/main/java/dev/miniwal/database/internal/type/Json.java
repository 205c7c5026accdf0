package dev.miniwal.database.internal.type;

import static dev.miniwal.database.internal.SqlState.INVALID_TEXT_REPRESENTATION;
import static dev.miniwal.database.internal.SqlState.UNTRANSLATABLE_CHARACTER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.Unicode;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * JSON, kept as text. A {@code json} is the text as it was given. A {@code jsonb} is the one spelling that PostgreSQL
 * prints, and so is each part of it.
 */
public final class Json {
    /** A key, which is empty in an array, and the text of its value. */
    public record Part(String key, String json) {}

    private static final List<String> KINDS_IN_ORDER =
            List.of("null", "string", "number", "boolean", "array", "object");
    private static final Comparator<String> KEY_ORDER =
            Comparator.<String>comparingInt(key -> key.getBytes(UTF_8).length).thenComparing(Unicode::compare);

    private Json() {}

    static String validate(String text) {
        JsonReader reader = new JsonReader(text);
        reader.value();
        reader.end();
        return text;
    }

    public static String normalize(String text) {
        return respell(new JsonReader(validate(text)), UnaryOperator.identity());
    }

    /** Numbers that differ only in their zeros are equal. */
    static String hashable(String jsonb) {
        return respell(new JsonReader(jsonb), number -> Numbers.checked(Numbers.stripZeros(number)));
    }

    private static String respell(JsonReader reader, UnaryOperator<BigDecimal> numbers) {
        char first = reader.peek();
        if (first == '"') {
            return string(storable(reader.string()));
        } else if (first == '[') {
            StringJoiner elements = new StringJoiner(", ", "[", "]");
            reader.container(key ->
                    Footprint.checkLength(elements.add(respell(reader, numbers)).length()));
            return elements.toString();
        } else if (first == '{') {
            Map<String, String> members = new TreeMap<>(KEY_ORDER);
            long[] length = {0};
            reader.container(key -> {
                String value = respell(reader, numbers);
                length[0] += value.length();
                Footprint.checkLength(length[0]);
                members.put(storable(key), value);
            });
            return members.entrySet().stream()
                    .map(member -> string(member.getKey()) + ": " + member.getValue())
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        String word = reader.value();
        return Character.isLetter(first)
                ? word
                : numbers.apply(requireNonNull(Numbers.parseNumeric(word))).toPlainString();
    }

    private static String storable(String text) {
        if (text.indexOf(0) >= 0) {
            throw UNTRANSLATABLE_CHARACTER.error("unsupported Unicode escape sequence: text cannot hold U+0000");
        } else if (text.codePoints().anyMatch(c -> c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE)) {
            throw INVALID_TEXT_REPRESENTATION.error("invalid input syntax for type json: half of a surrogate pair");
        }
        return text;
    }

    /** The JSON for a string. */
    public static String string(String text) {
        StringBuilder json = new StringBuilder("\"");
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            int escape = "\"\\\b\f\n\r\t".indexOf(next);
            if (escape >= 0) {
                json.append('\\').append("\"\\bfnrt".charAt(escape));
            } else if (next < ' ') {
                json.append("\\u").append(HexFormat.of().toHexDigits(next));
            } else {
                json.append(next);
            }
        }
        return json.append('"').toString();
    }

    public static String kindOf(String json) {
        return switch (new JsonReader(json).peek()) {
            case '{' -> "object";
            case '[' -> "array";
            case '"' -> "string";
            case 't', 'f' -> "boolean";
            case 'n' -> "null";
            default -> "number";
        };
    }

    /** The members of an object or the elements of an array. Anything else has none. */
    public static List<Part> parts(String json) {
        List<Part> parts = new ArrayList<>();
        JsonReader reader = new JsonReader(json);
        if (reader.peek() == '{' || reader.peek() == '[') {
            reader.container(key -> parts.add(new Part(key, reader.value())));
        }
        return parts;
    }

    /** A string's content, NULL for null, and anything else as it is. */
    public static @Nullable String toText(String json) {
        JsonReader reader = new JsonReader(json);
        return reader.peek() == 'n' ? null : reader.peek() == '"' ? storable(reader.string()) : json;
    }

    /** As in PostgreSQL, an empty array comes before all else, but only at the top. */
    static int compare(String left, String right) {
        boolean leftEmpty = left.equals("[]");
        return leftEmpty != right.equals("[]") ? (leftEmpty ? -1 : 1) : compareParts(left, right);
    }

    private static int compareParts(String left, String right) {
        String kind = kindOf(left);
        int order = Integer.compare(KINDS_IN_ORDER.indexOf(kind), KINDS_IN_ORDER.indexOf(kindOf(right)));
        if (order != 0 || left.equals(right)) {
            return order;
        } else if (kind.equals("number")) {
            return new BigDecimal(left).compareTo(new BigDecimal(right));
        } else if (kind.equals("string") || kind.equals("boolean")) {
            return Unicode.compare(requireNonNull(toText(left)), requireNonNull(toText(right)));
        }
        List<Part> lefts = parts(left);
        List<Part> rights = parts(right);
        order = Integer.compare(lefts.size(), rights.size());
        for (int i = 0; order == 0 && i < lefts.size(); i++) {
            order = Unicode.compare(lefts.get(i).key, rights.get(i).key);
            order = order != 0 ? order : compareParts(lefts.get(i).json, rights.get(i).json);
        }
        return order;
    }
}
