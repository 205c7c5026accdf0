package dev.miniwal.database.internal.function;

import static dev.miniwal.database.internal.SqlState.AMBIGUOUS_FUNCTION;
import static dev.miniwal.database.internal.SqlState.FEATURE_NOT_SUPPORTED;
import static dev.miniwal.database.internal.SqlState.UNDEFINED_FUNCTION;
import static dev.miniwal.database.internal.SqlState.unsupported;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.function.Routine.Input;
import dev.miniwal.database.internal.type.Base;
import dev.miniwal.database.internal.type.Casts;
import dev.miniwal.database.internal.type.Casts.Strength;
import dev.miniwal.database.internal.type.Comparing;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.sql.SqlException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Chooses among the overloads of a name by the steps of PostgreSQL's manual, "Type Conversion". */
public final class Overloads {
    /** Calls that PostgreSQL has an overload for and miniwal has not. */
    private static final Pattern LEFT_OUT = Pattern.compile(
            "(substr|substring|position|[blr]trim|string_agg|!?~~)\\[.*bytea.*|(random|unnest|length|age|date_trunc|regexp_replace|to_timestamp|timezone|log)\\[.*,.*|to_char\\[(?!time).*|substring\\[.*,.*,.*");

    record Request(String name, List<Type> types, List<String> names) {}

    private Overloads() {}

    /**
     * A routine that the arguments could go to.
     *
     * @param places for each argument, the index of the operand that it becomes
     * @param operandTypes with those that the call decides filled in, as the result's is
     */
    public record Match(Routine routine, List<Integer> places, List<Type> operandTypes, Type resultType) {
        Type declared(int argument) {
            return routine.inputs()
                    .get(Math.min(places.get(argument), routine.inputs().size() - 1))
                    .type();
        }
    }

    public static boolean isOperator(String name) {
        return !name.isEmpty() && !Character.isJavaIdentifierPart(name.charAt(0));
    }

    /** Of two types, the one that the other turns into. Where either would do, the first, unless only the second is preferred. */
    public static Type wider(Type first, Type second) {
        boolean widens =
                Casts.allows(first, second, Strength.IMPLICIT) && !Casts.allows(second, first, Strength.IMPLICIT);
        return first.base() == Base.UNKNOWN || (widens && !first.base().isPreferred()) ? second : first;
    }

    /** An argument that is given by position has the empty name. */
    public static Match choose(Library library, String name, List<Type> types, List<String> names) {
        if (types.size() > 4 || types.stream().anyMatch(type -> !type.members().isEmpty() || type.labels() != null)) {
            return search(library, name, types, names);
        }
        return library.chosen.computeIfAbsent(
                new Request(name, List.copyOf(types), List.copyOf(names)),
                request -> search(library, name, types, names));
    }

    private static Match search(Library library, String name, List<Type> types, List<String> names) {
        // All comparisons take what equality takes.
        List<Routine> routines = library.overloads(Comparing.of(name) != null ? "=" : name);
        List<Match> matches = new ArrayList<>();
        for (Routine routine : routines) {
            Match match = match(routine, types, names);
            if (match != null && isExact(match, types, isOperator(name))) {
                return match;
            } else if (match != null) {
                matches.add(match);
            }
        }
        keepBest(matches, types, Type::equals);
        keepBest(
                matches,
                types,
                (given, wanted) -> given.equals(wanted)
                        || (wanted.base().isPreferred()
                                && wanted.base().category() == given.base().category()));
        keepBest(
                matches,
                types,
                (given, wanted) -> given.base() == Base.UNKNOWN && wanted.base().isString());
        boolean oneCategory = IntStream.range(0, types.size())
                .allMatch(i -> types.get(i).base() != Base.UNKNOWN
                        || matches.stream()
                                        .map(match -> match.declared(i).base().category())
                                        .distinct()
                                        .count()
                                == 1);
        if (oneCategory) {
            keepBest(
                    matches,
                    types,
                    (given, wanted) ->
                            given.base() == Base.UNKNOWN && wanted.base().isPreferred());
        }
        List<Type> known = types.stream()
                .filter(type -> type.base() != Base.UNKNOWN)
                .distinct()
                .toList();
        if (matches.size() > 1 && known.size() == 1) {
            List<Match> alike = matches.stream()
                    .filter(match ->
                            match(match.routine, Collections.nCopies(types.size(), known.get(0)), names) != null)
                    .toList();
            matches.retainAll(alike.size() == 1 ? alike : List.copyOf(matches));
        }
        if (matches.size() != 1) {
            throw matches.isEmpty() ? missing(name, types, !routines.isEmpty()) : ambiguous(name, types);
        }
        return matches.get(0);
    }

    private static @Nullable Match match(Routine routine, List<Type> types, List<String> names) {
        List<Input> inputs = routine.inputs();
        int count = routine.variadic() ? Math.max(types.size(), inputs.size() - 1) : inputs.size();
        List<Integer> places = new ArrayList<>(types.size());
        Type element = Type.UNKNOWN;
        for (int i = 0; i < types.size(); i++) {
            int place = names.get(i).isEmpty()
                    ? i
                    : inputs.stream().map(Input::name).toList().indexOf(names.get(i));
            if (place < 0 || place >= count || (place != i && places.contains(place))) {
                return null;
            }
            places.add(place);
            Type declared = inputs.get(Math.min(place, inputs.size() - 1)).type();
            Type given = types.get(i);
            if (declared.base() == Base.ANYENUM && given.base() != Base.ENUM) {
                return null;
            }
            element = declared.base() == Base.ANYELEMENT || declared.base() == Base.ANYENUM
                    ? wider(element, given)
                    : isAnyArray(declared) && given.isArray() ? wider(element, given.element()) : element;
        }
        Type shared = element.base() == Base.UNKNOWN ? Type.TEXT : element;
        if (shared.base() == Base.ARRAY && inputs.stream().anyMatch(input -> isAnyArray(input.type()))) {
            return null;
        }
        List<Type> operandTypes = new ArrayList<>();
        for (int place = 0; place < count; place++) {
            Input input = inputs.get(Math.min(place, inputs.size() - 1));
            int argument = place < places.size() && places.get(place) == place ? place : places.indexOf(place);
            Type given = argument < 0 ? input.type() : types.get(argument);
            // A vector stays as it is, since it counts from 0.
            boolean asItIs = input.type().base() == Base.ANY
                    || (input.type().base() == Base.RECORD && given.base() == Base.RECORD)
                    || (isAnyArray(input.type())
                            && given.isArray()
                            && given.element().equals(shared));
            Type wanted = !asItIs ? resolved(input.type(), shared) : given.base() == Base.UNKNOWN ? Type.TEXT : given;
            if (argument < 0 ? input.defaultValue() == null : !Casts.allows(given, wanted, Strength.IMPLICIT)) {
                return null;
            }
            operandTypes.add(wanted);
        }
        List<Type.Member> results = routine.results().stream()
                .map(result -> new Type.Member(result.name(), resolved(result.type(), shared)))
                .toList();
        return new Match(
                routine,
                places,
                operandTypes,
                results.size() == 1 ? results.get(0).type() : Type.recordOf(results));
    }

    private static boolean isAnyArray(Type type) {
        return type.isArray() && type.element().base() == Base.ANYELEMENT;
    }

    private static Type resolved(Type declared, Type element) {
        return declared.base() == Base.ANYELEMENT || declared.base() == Base.ANYENUM
                ? element
                : isAnyArray(declared) ? element.array() : declared;
    }

    /** A literal on one side of an operator is first taken for the type of the other side. */
    private static boolean isExact(Match match, List<Type> types, boolean operator) {
        return IntStream.range(0, types.size())
                .allMatch(i -> match.declared(i)
                        .equals(types.get(operator && types.get(i).base() == Base.UNKNOWN ? types.size() - 1 - i : i)));
    }

    /** Keeps the matches where the most arguments pass a test of their type against the input's. */
    private static void keepBest(List<Match> matches, List<Type> types, BiPredicate<Type, Type> test) {
        ToLongFunction<Match> score = match -> IntStream.range(0, types.size())
                .filter(i -> test.test(types.get(i), match.declared(i)))
                .count();
        long best = matches.stream().mapToLong(score).max().orElse(0);
        matches.removeIf(match -> score.applyAsLong(match) < best);
    }

    private static SqlException missing(String name, List<Type> types, boolean isKnown) {
        if (LEFT_OUT.matcher(name + types).matches()) {
            return FEATURE_NOT_SUPPORTED.error(describe(name, types, "is not supported"));
        } else if (!isKnown && isOnlyInPostgres(name)) {
            return unsupported((isOperator(name) ? "operator " : "function ") + name);
        }
        SqlException error = UNDEFINED_FUNCTION.error(describe(name, types, "does not exist"));
        return isKnown ? error.withHint("It takes other arguments. A cast may help.") : error;
    }

    /** Tells a function or operator that miniwal lacks from a misspelt one. */
    private static boolean isOnlyInPostgres(String name) {
        try (InputStream list = requireNonNull(Overloads.class.getResourceAsStream("postgresql-routines.txt"))) {
            return new String(list.readAllBytes(), UTF_8)
                    .lines()
                    .skip(1)
                    .anyMatch(line -> List.of(line.split(" ", -1)).contains(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static SqlException ambiguous(String name, List<Type> types) {
        return AMBIGUOUS_FUNCTION
                .error(describe(name, types, "is not unique"))
                .withHint("Cast an argument to say which is meant.");
    }

    private static String describe(String name, List<Type> types, String problem) {
        if (isOperator(name) && !types.isEmpty()) {
            String left = types.size() > 1 ? types.get(0) + " " : "";
            return "operator " + problem + ": " + left + name + " " + types.get(types.size() - 1);
        }
        return "function " + name + types.stream().map(Type::toString).collect(Collectors.joining(", ", "(", ") "))
                + problem;
    }
}
