package dev.miniwal.database.internal.function;

import static dev.miniwal.database.internal.function.Routine.Kind.IMMUTABLE;
import static dev.miniwal.database.internal.function.Routine.Kind.ROWS;
import static dev.miniwal.database.internal.function.Routine.Kind.STABLE;
import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.type.Footprint;
import dev.miniwal.database.internal.type.Ordering;
import dev.miniwal.database.internal.type.TextForm;
import dev.miniwal.database.internal.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions of one-dimensional arrays. */
public final class ArrayFunctions {
    private static final int ELEMENT_BYTES = 8;

    private ArrayFunctions() {}

    public static void defineOperators(Library library) {
        for (String name : List.of("||", "array_cat")) {
            library.defineForNullsToo(
                    name + "(anyelement[], anyelement[]) anyelement[]",
                    IMMUTABLE,
                    a -> a.isNull(0) && a.isNull(1) ? null : concat(orEmpty(a, 0), orEmpty(a, 1)));
        }
        for (String name : List.of("||", "array_append")) {
            library.defineForNullsToo(
                    name + "(anyelement[], anyelement) anyelement[]",
                    IMMUTABLE,
                    a -> concat(orEmpty(a, 0), Collections.singletonList(a.orNull(1))));
        }
        for (String name : List.of("||", "array_prepend")) {
            library.defineForNullsToo(
                    name + "(anyelement, anyelement[]) anyelement[]",
                    IMMUTABLE,
                    a -> concat(Collections.singletonList(a.orNull(0)), orEmpty(a, 1)));
        }
        library.define(
                "@>(anyelement[], anyelement[]) bool",
                IMMUTABLE,
                a -> foundIn(a, 1, 0).allMatch(found -> found));
        library.define(
                "<@(anyelement[], anyelement[]) bool",
                IMMUTABLE,
                a -> foundIn(a, 0, 1).allMatch(found -> found));
        library.define(
                "&&(anyelement[], anyelement[]) bool",
                IMMUTABLE,
                a -> foundIn(a, 0, 1).anyMatch(found -> found));
    }

    public static void define(Library library) {
        library.define(
                "unnest(anyelement[]) anyelement",
                ROWS,
                a -> Rows.of(a.list(0).stream().map(element -> new Object[] {element})));
        library.define(
                "generate_subscripts(anyelement[], int4) int4",
                ROWS,
                a -> Rows.of(LongStream.range(0, a.integer(1) == 1 ? a.list(0).size() : 0)
                        .mapToObj(i -> new Object[] {i + a.type(0).lowerBound()})));
        library.define("cardinality(anyelement[]) int4", IMMUTABLE, a ->
                (long) a.list(0).size());
        library.define(
                "array_length(anyelement[], int4) int4",
                IMMUTABLE,
                a -> ofDimension(a, a.list(0).size()));
        library.define(
                "array_lower(anyelement[], int4) int4",
                IMMUTABLE,
                a -> ofDimension(a, a.type(0).lowerBound()));
        library.define(
                "array_upper(anyelement[], int4) int4",
                IMMUTABLE,
                a -> ofDimension(a, a.type(0).lowerBound() + a.list(0).size() - 1));
        library.define("[:](anyelement[], int4, int4) anyelement[]", IMMUTABLE, ArrayFunctions::slice);
        library.defineForNullsToo(
                "array_position(anyelement[], anyelement) int4",
                IMMUTABLE,
                a -> IntStream.range(0, orEmpty(a, 0).size())
                        .filter(i -> isSought(a.list(0).get(i), a))
                        .mapToObj(i -> (long) i + a.type(0).lowerBound())
                        .findFirst()
                        .orElse(null));
        library.defineForNullsToo(
                "array_remove(anyelement[], anyelement) anyelement[]",
                IMMUTABLE,
                a -> a.isNull(0)
                        ? null
                        : a.list(0).stream()
                                .filter(element -> !isSought(element, a))
                                .collect(Collectors.toCollection(ArrayList::new)));
        library.define("array_to_string(anyelement[], text) text", STABLE, a -> join(a, null));
        library.defineForNullsToo(
                "array_to_string(anyelement[], text, text) text",
                STABLE,
                a -> a.isNull(0) || a.isNull(1) ? null : join(a, (String) a.orNull(2)));
        library.defineForNullsToo(
                "string_to_array(text, text) text[]",
                IMMUTABLE,
                a -> a.isNull(0)
                        ? null
                        : new ArrayList<>(
                                a.isNull(1) || a.text(0).isEmpty()
                                        ? characters(a.text(0))
                                        : new Substring(a.text(1)).split(a.text(0))));
        library.defineForNullsToo(
                "enum_range(anyenum) anyelement[]",
                STABLE,
                a -> new ArrayList<>(requireNonNull(a.type(0).labels()).values()));
    }

    private static List<String> characters(String text) {
        Footprint.checkLength(32L * text.length());
        return text.codePoints().mapToObj(Character::toString).toList();
    }

    private static List<@Nullable Object> orEmpty(Arguments a, int index) {
        return a.isNull(index) ? List.of() : a.list(index);
    }

    private static List<@Nullable Object> concat(List<@Nullable Object> first, List<@Nullable Object> second) {
        Footprint.checkLength(ELEMENT_BYTES * ((long) first.size() + second.size()));
        List<@Nullable Object> both = new ArrayList<>(first);
        both.addAll(second);
        return both;
    }

    /** For each element of one argument, whether the other has it. NULL is found nowhere. */
    private static Stream<Boolean> foundIn(Arguments a, int sought, int searched) {
        Type type = a.type(0).element();
        Ordering.require(type, 0);
        Set<Object> all = a.list(searched).stream()
                .filter(Objects::nonNull)
                .map(element -> Ordering.hashable(element, type))
                .collect(Collectors.toSet());
        return a.list(sought).stream()
                .map(element -> element != null && all.contains(Ordering.hashable(element, type)));
    }

    private static boolean isSought(@Nullable Object element, Arguments a) {
        return Ordering.compareNullsLast(element, a.orNull(1), a.type(1)) == 0;
    }

    /** An empty array has no dimensions. */
    private static @Nullable Long ofDimension(Arguments a, long value) {
        return a.list(0).isEmpty() || a.integer(1) != 1 ? null : value;
    }

    private static Object slice(Arguments a) {
        int end = (int)
                Math.max(0, Math.min(a.list(0).size(), a.integer(2) - a.type(0).lowerBound() + 1));
        return new ArrayList<>(a.list(0)
                .subList(
                        (int) Math.max(0, Math.min(end, a.integer(1) - a.type(0).lowerBound())), end));
    }

    private static String join(Arguments a, @Nullable String ifNull) {
        StringJoiner text = new StringJoiner(a.text(1));
        a.list(0).stream()
                .map(element -> element == null
                        ? ifNull
                        : TextForm.format(
                                element, a.type(0).element(), a.context().zone()))
                .filter(Objects::nonNull)
                .forEach(next -> Footprint.checkLength(text.add(next).length()));
        return text.toString();
    }
}
