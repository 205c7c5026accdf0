package dev.miniwal.database.internal.type;

import static dev.miniwal.database.internal.SqlState.INVALID_TEXT_REPRESENTATION;
import static dev.miniwal.database.internal.SqlState.quote;
import static dev.miniwal.database.internal.SqlState.unsupported;

import dev.miniwal.database.sql.SqlException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Arrays and records, whose values are lists that may hold nulls and are never changed. */
public final class Lists {
    private Lists() {}

    @SuppressWarnings("unchecked") // Nothing is ever added to one.
    public static List<@Nullable Object> of(Object value) {
        return (List<@Nullable Object>) value;
    }

    /** Changes each element that is not NULL. */
    public static List<@Nullable Object> map(Object value, UnaryOperator<Object> change) {
        List<@Nullable Object> changed = new ArrayList<>();
        of(value).forEach(element -> changed.add(element == null ? null : change.apply(element)));
        return changed;
    }

    /** The type of one place of an array or a record. */
    public static Type typeAt(Type type, int index) {
        return type.isArray() ? type.element() : type.members().get(index).type();
    }

    static String format(Object value, Type type, ZoneId zone) {
        boolean isRecord = type.base() == Base.RECORD;
        StringJoiner text = isRecord
                ? new StringJoiner(",", "(", ")")
                : type.base() == Base.ARRAY ? new StringJoiner(",", "{", "}") : new StringJoiner(" ");
        int index = 0;
        for (Object element : of(value)) {
            if (element == null) {
                text.add(isRecord ? "" : "NULL");
            } else {
                text.add(quoted(TextForm.format(element, typeAt(type, index), zone), isRecord));
            }
            Footprint.checkLength(text.length());
            index++;
        }
        return text.toString();
    }

    private static String quoted(String text, boolean inRecord) {
        String special = inRecord ? "\"\\,()" : "\"\\,{}";
        boolean plain = !text.isEmpty()
                && (inRecord || !text.equalsIgnoreCase("null"))
                && text.chars().noneMatch(c -> isSpace(c) || special.indexOf(c) >= 0);
        return plain ? text : quote(text.replace("\\", "\\\\").replace("\"", inRecord ? "\"\"" : "\\\""));
    }

    private static boolean isSpace(int c) {
        return c == ' ' || (c >= '\t' && c <= '\r');
    }

    static List<@Nullable Object> parse(String literal, Type type, Style style) {
        String text = literal.trim();
        List<@Nullable Object> elements = new ArrayList<>();
        if (type.base() != Base.ARRAY) {
            Stream.of(text.split("\\s+"))
                    .filter(word -> !word.isEmpty())
                    .forEach(word -> elements.add(TextForm.parse(word, type.element(), style)));
            return elements;
        } else if (text.matches("(?s)\\[[-+\\d:]+].*")) {
            throw unsupported("an array with bounds of its own");
        } else if (!text.startsWith("{") || !text.endsWith("}")) {
            throw malformed(literal);
        }
        boolean empty = text.substring(1, text.length() - 1).isBlank();
        for (int at = 1; !empty && at < text.length(); at++) {
            at = skipSpace(text, at);
            if (text.charAt(at) == '{') {
                throw unsupported("an array of more than one dimension");
            }
            StringBuilder element = new StringBuilder();
            int end = readElement(text, at, element);
            boolean isNull = text.substring(at, end).trim().equalsIgnoreCase("null");
            at = skipSpace(text, end);
            if (text.charAt(at) != (at == text.length() - 1 ? '}' : ',')) {
                throw malformed(literal);
            }
            elements.add(isNull ? null : TextForm.parse(element.toString(), type.element(), style));
        }
        return elements;
    }

    /** Returns where the element ends, which is before the closing brace. */
    private static int readElement(String text, int start, StringBuilder element) {
        boolean quoted = text.charAt(start) == '"';
        int kept = 0;
        for (int at = quoted ? start + 1 : start; at < text.length(); at++) {
            char next = text.charAt(at);
            if (quoted && next == '"') {
                return at + 1;
            } else if (!quoted && ",{}\"".indexOf(next) >= 0) {
                element.setLength(kept);
                if (kept > 0) {
                    return at;
                }
                break;
            }
            element.append(next == '\\' ? text.charAt(++at) : next);
            kept = isSpace(next) ? kept : element.length();
        }
        throw malformed(text);
    }

    private static int skipSpace(String text, int from) {
        int at = from;
        while (isSpace(text.charAt(at))) {
            at++;
        }
        return at;
    }

    private static SqlException malformed(String text) {
        return INVALID_TEXT_REPRESENTATION.error("malformed array literal: " + quote(text));
    }
}
