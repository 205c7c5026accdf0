package dev.miniwal.database.internal.function;

import static dev.miniwal.database.internal.SqlState.INVALID_PARAMETER_VALUE;
import static dev.miniwal.database.internal.SqlState.NULL_VALUE_NOT_ALLOWED;
import static dev.miniwal.database.internal.function.Routine.Kind.AGGREGATE;
import static dev.miniwal.database.internal.function.Routine.Kind.IMMUTABLE;
import static dev.miniwal.database.internal.function.Routine.Kind.ROWS;
import static dev.miniwal.database.internal.function.Routine.Kind.STABLE;

import dev.miniwal.database.internal.type.Base;
import dev.miniwal.database.internal.type.Footprint;
import dev.miniwal.database.internal.type.Json;
import dev.miniwal.database.internal.type.Lists;
import dev.miniwal.database.internal.type.Ordering;
import dev.miniwal.database.internal.type.TextForm;
import dev.miniwal.database.internal.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The everyday functions of {@code json} and {@code jsonb}. Each of the second is one of the first, normalized. */
public final class JsonFunctions {
    private static final List<String> TYPES = List.of("json", "jsonb");

    private JsonFunctions() {}

    public static void defineOperators(Library library) {
        for (String type : TYPES) {
            for (String step : List.of("text", "int4")) {
                library.define("->(" + type + ", " + step + ") " + type, IMMUTABLE, a -> part(a.text(0), a.get(1)));
                library.define(
                        "->>(" + type + ", " + step + ") text", IMMUTABLE, a -> toText(part(a.text(0), a.get(1))));
            }
            library.define("#>(" + type + ", text[]) " + type, IMMUTABLE, JsonFunctions::atPath);
            library.define("#>>(" + type + ", text[]) text", IMMUTABLE, a -> toText(atPath(a)));
        }
        library.define("@>(jsonb, jsonb) bool", IMMUTABLE, a -> contains(a.text(0), a.text(1), true, a.context()));
        library.define("<@(jsonb, jsonb) bool", IMMUTABLE, a -> contains(a.text(1), a.text(0), true, a.context()));
        library.define(
                "?(jsonb, text) bool",
                IMMUTABLE,
                a -> elements(a.text(0)).stream().anyMatch(part -> hasName(part, a.text(0), a.text(1))));
        library.define("||(jsonb, jsonb) jsonb", IMMUTABLE, JsonFunctions::concat);
        library.define("-(jsonb, text) jsonb", IMMUTABLE, a -> {
            if (!is(a.text(0), "object") && !is(a.text(0), "array")) {
                throw INVALID_PARAMETER_VALUE.error("cannot delete from scalar");
            }
            return assemble(
                    Json.parts(a.text(0)).stream().filter(part -> !hasName(part, a.text(0), a.text(1))),
                    is(a.text(0), "object"));
        });
    }

    public static void define(Library library) {
        for (String type : TYPES) {
            UnaryOperator<String> finish = type.equals("json") ? json -> json : Json::normalize;
            library.define("to_" + type + "(any) " + type, STABLE, a -> finish.apply(toJson(a.get(0), a.type(0), a)));
            library.define(type + "_typeof(" + type + ") text", IMMUTABLE, a -> Json.kindOf(a.text(0)));
            library.define(type + "_array_length(" + type + ") int4", IMMUTABLE, a ->
                    (long) partsOf(a, "array").size());
            library.define(
                    type + "_array_elements(" + type + ") (value " + type + ")",
                    ROWS,
                    a -> Rows.of(partsOf(a, "array").stream().map(part -> new Object[] {part.json()})));
            library.define(
                    type + "_array_elements_text(" + type + ") (value text)",
                    ROWS,
                    a -> Rows.of(partsOf(a, "array").stream().map(part -> new Object[] {Json.toText(part.json())})));
            library.define(
                    type + "_object_keys(" + type + ") text",
                    ROWS,
                    a -> Rows.of(partsOf(a, "object").stream().map(part -> new Object[] {part.key()})));
            library.define(
                    type + "_each(" + type + ") (key text, value " + type + ")",
                    ROWS,
                    a -> Rows.of(partsOf(a, "object").stream().map(part -> new Object[] {part.key(), part.json()})));
            library.define(
                    type + "_each_text(" + type + ") (key text, value text)",
                    ROWS,
                    a -> Rows.of(partsOf(a, "object").stream()
                            .map(part -> new Object[] {part.key(), Json.toText(part.json())})));
            library.defineForNullsToo(
                    type + "_build_array(any...) " + type,
                    STABLE,
                    a -> finish.apply(joined(
                            IntStream.range(0, a.size()).mapToObj(i -> toJson(a.orNull(i), a.type(i), a)),
                            ", ",
                            "[",
                            "]")));
            library.defineForNullsToo(
                    type + "_build_object(any...) " + type, STABLE, a -> finish.apply(buildObject(a, type)));
            library.defineForNullsToo(
                    type + "_agg(any) " + type,
                    AGGREGATE,
                    a -> Aggregates.collecting(rows -> finish.apply(aggregate(rows, a))));
        }
        library.define("row_to_json(record) json", STABLE, a -> toJson(a.get(0), a.type(0), a));
    }

    private static boolean is(String json, String kind) {
        return Json.kindOf(json).equals(kind);
    }

    private static @Nullable String toText(@Nullable String json) {
        return json == null ? null : Json.toText(json);
    }

    /** Of two members with one key, the last counts. A negative index counts from the end. */
    private static @Nullable String part(String json, Object step) {
        List<Json.Part> parts = is(json, step instanceof Long ? "array" : "object") ? Json.parts(json) : List.of();
        if (step instanceof Long number) {
            long index = number < 0 ? parts.size() + number : number;
            return index >= 0 && index < parts.size() ? parts.get((int) index).json() : null;
        }
        return parts.stream()
                .filter(part -> part.key().equals(step))
                .reduce((first, second) -> second)
                .map(Json.Part::json)
                .orElse(null);
    }

    private static @Nullable String atPath(Arguments a) {
        String json = a.text(0);
        for (Object step : a.list(1)) {
            if (json == null || !(step instanceof String key)) {
                return null;
            }
            json = part(json, is(json, "array") && key.matches("[-+]?\\d{1,9}") ? (Object) Long.parseLong(key) : key);
        }
        return json;
    }

    private static List<Json.Part> partsOf(Arguments a, String kind) {
        if (!is(a.text(0), kind)) {
            throw INVALID_PARAMETER_VALUE.error("expected a JSON " + kind + ", and found " + Json.kindOf(a.text(0)));
        }
        return Json.parts(a.text(0));
    }

    /** A scalar counts as an array of itself. */
    private static List<Json.Part> elements(String json) {
        return is(json, "array") || is(json, "object") ? Json.parts(json) : List.of(new Json.Part("", json));
    }

    private static boolean hasName(Json.Part part, String whole, String name) {
        return whole.startsWith("{") ? part.key().equals(name) : part.json().equals(Json.string(name));
    }

    private static boolean contains(String whole, String part, boolean atTop, Context context) {
        context.checkCancelled();
        if (is(part, "object")) {
            Map<String, String> members = (is(whole, "object") ? Json.parts(whole) : List.<Json.Part>of())
                    .stream().collect(Collectors.toMap(Json.Part::key, Json.Part::json));
            return is(whole, "object")
                    && Json.parts(part).stream()
                            .allMatch(wanted -> members.containsKey(wanted.key())
                                    && contains(members.get(wanted.key()), wanted.json(), false, context));
        } else if (is(whole, "array") && (atTop || is(part, "array"))) {
            List<Json.Part> held = Json.parts(whole);
            Set<String> verbatim = held.stream().map(Json.Part::json).collect(Collectors.toSet());
            return elements(part).stream()
                    .allMatch(wanted -> verbatim.contains(wanted.json())
                            || held.stream()
                                    .anyMatch(element -> contains(element.json(), wanted.json(), false, context)));
        }
        return Ordering.compare(whole, part, Type.of(Base.JSONB)) == 0;
    }

    private static String concat(Arguments a) {
        boolean objects = is(a.text(0), "object") && is(a.text(1), "object");
        return assemble(
                Stream.of(a.text(0), a.text(1))
                        .flatMap(json -> objects || is(json, "array")
                                ? Json.parts(json).stream()
                                : Stream.of(new Json.Part("", json))),
                objects);
    }

    private static String assemble(Stream<Json.Part> parts, boolean asObject) {
        return Json.normalize(joined(
                parts.map(part -> (asObject ? Json.string(part.key()) + ":" : "") + part.json()),
                ",",
                asObject ? "{" : "[",
                asObject ? "}" : "]"));
    }

    private static String joined(Stream<String> parts, String separator, String open, String close) {
        StringJoiner json = new StringJoiner(separator, open, close);
        parts.forEach(part -> Footprint.checkLength(json.add(part).length()));
        return json.toString();
    }

    /** PostgreSQL starts a new line for each array or record after the first. */
    private static String aggregate(List<Object[]> rows, Arguments a) {
        return joined(
                IntStream.range(0, rows.size())
                        .mapToObj(i -> (i > 0 && rows.get(i)[0] instanceof List ? "\n " : "")
                                + toJson(rows.get(i)[0], a.type(0), a)),
                ", ",
                "[",
                "]");
    }

    private static String buildObject(Arguments a, String type) {
        if (a.size() % 2 != 0) {
            throw INVALID_PARAMETER_VALUE.error("argument list must have even number of elements");
        }
        return joined(
                IntStream.range(0, a.size() / 2).map(i -> 2 * i).mapToObj(i -> {
                    if (a.isNull(i)
                            || a.get(i) instanceof List
                            || a.type(i).base() == Base.JSON
                            || a.type(i).base() == Base.JSONB) {
                        throw (a.isNull(i) && type.equals("json") ? NULL_VALUE_NOT_ALLOWED : INVALID_PARAMETER_VALUE)
                                .error("argument " + (i + 1) + ": a key must be a scalar, and not null");
                    }
                    String key = toJson(a.get(i), a.type(i), a);
                    return (key.startsWith("\"") ? key : Json.string(key)) + " : "
                            + toJson(a.orNull(i + 1), a.type(i + 1), a);
                }),
                ", ",
                "{",
                "}");
    }

    private static String toJson(@Nullable Object value, Type type, Arguments a) {
        if (value == null || value instanceof Boolean) {
            return String.valueOf(value);
        } else if (value instanceof List<?> list) {
            IntFunction<String> part = i ->
                    (type.isArray() ? "" : Json.string(type.members().get(i).name()) + ":")
                            + toJson(list.get(i), Lists.typeAt(type, i), a);
            return joined(
                    IntStream.range(0, list.size()).mapToObj(part),
                    ",",
                    type.isArray() ? "[" : "{",
                    type.isArray() ? "]" : "}");
        }
        String text = TextForm.format(value, type, a.context().zone());
        return switch (type.base()) {
            case JSON, JSONB, SMALLINT, INTEGER, BIGINT, NUMERIC -> text;
            case REAL, DOUBLE -> Double.isFinite((Double) value) ? text : Json.string(text);
            case TIMESTAMP, TIMESTAMPTZ ->
                Json.string(text.replace(' ', 'T').replaceFirst("(T.*[-+]\\d\\d)$", "$1:00"));
            default -> Json.string(text);
        };
    }
}
