package dev.miniwal.database.internal.function;

import static dev.miniwal.database.internal.SqlState.AMBIGUOUS_FUNCTION;
import static dev.miniwal.database.internal.SqlState.FEATURE_NOT_SUPPORTED;
import static dev.miniwal.database.internal.SqlState.UNDEFINED_FUNCTION;
import static dev.miniwal.database.internal.SqlState.unsupported;
import static dev.miniwal.database.sql.SqlType.UNKNOWN;

import dev.miniwal.database.internal.function.Routine.Input;
import dev.miniwal.database.internal.type.Casts;
import dev.miniwal.database.sql.SqlException;
import dev.miniwal.database.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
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
            "(substr|substring|position|trim|string_agg|~~)\\[.*bytea.*|(trim|random|current_setting|length)\\[.*,.*"
                    + "|substring\\[[^,]*, (text|unknown).*|generate_series\\[timestamp.*"
                    + "|[-+]\\[(timestamp[^,]*, (timestamp.*|unknown.)|unknown, timestamp.*)");

    /** Only choices that succeeded are kept, so it is bounded. */
    private static final Map<Request, Match> CHOSEN = new ConcurrentHashMap<>();

    private record Request(String name, List<SqlType> types, List<String> names) {}

    private Overloads() {}

    /**
     * A routine that the arguments could go to.
     *
     * @param places for each argument, the index of the input that takes it
     */
    public record Match(Routine routine, List<Integer> places) {
        public SqlType typeFor(int argument) {
            return routine.inputs().get(places.get(argument)).type();
        }
    }

    public static boolean isOperator(String name) {
        return !name.isEmpty() && !Character.isJavaIdentifierPart(name.charAt(0));
    }

    /** An argument that is given by position has the empty name. */
    public static Match choose(String name, List<SqlType> types, List<String> names) {
        return CHOSEN.computeIfAbsent(
                new Request(name, List.copyOf(types), List.copyOf(names)), request -> search(name, types, names));
    }

    private static Match search(String name, List<SqlType> types, List<String> names) {
        List<Match> matches = new ArrayList<>();
        for (Routine routine : Builtins.FUNCTIONS.overloads(name)) {
            Match match = match(routine, types, names);
            if (match != null && isExact(match, types, isOperator(name))) {
                return match;
            } else if (match != null) {
                matches.add(match);
            }
        }
        keepBest(matches, types, (given, wanted) -> given == wanted);
        keepBest(matches, types, (given, wanted) -> given == wanted || Casts.preferred(given) == wanted);
        keepBest(matches, types, (given, wanted) -> given == UNKNOWN && Casts.isString(wanted));
        boolean oneFamily = IntStream.range(0, types.size())
                .allMatch(i -> matches.stream()
                        .allMatch(match -> Casts.preferred(match.typeFor(i))
                                == Casts.preferred(matches.get(0).typeFor(i))));
        // PostgreSQL's arithmetic also takes intervals, so literals alone never settle it.
        if (oneFamily && !(name.matches("[-+*/%]|sum|avg") && Set.copyOf(types).equals(Set.of(UNKNOWN)))) {
            keepBest(matches, types, (given, wanted) -> given == UNKNOWN && Casts.preferred(wanted) == wanted);
        }
        if (matches.size() != 1) {
            throw matches.isEmpty() ? missing(name, types) : ambiguous(name, types);
        }
        return matches.get(0);
    }

    private static @Nullable Match match(Routine routine, List<SqlType> types, List<String> names) {
        List<Input> inputs = routine.inputs();
        List<Integer> places = new ArrayList<>(types.size());
        for (int i = 0; i < types.size(); i++) {
            int place = names.get(i).isEmpty()
                    ? i
                    : inputs.stream().map(Input::name).toList().indexOf(names.get(i));
            if (place < 0
                    || place >= inputs.size()
                    || places.contains(place)
                    || !Casts.allows(types.get(i), inputs.get(place).type(), Casts.Strength.IMPLICIT)) {
                return null;
            }
            places.add(place);
        }
        for (int place = 0; place < inputs.size(); place++) {
            if (!places.contains(place) && inputs.get(place).defaultValue() == null) {
                return null;
            }
        }
        return new Match(routine, places);
    }

    /** A literal on one side of an operator is first taken for the type of the other side. */
    private static boolean isExact(Match match, List<SqlType> types, boolean operator) {
        for (int i = 0; i < types.size(); i++) {
            SqlType given = operator && types.get(i) == UNKNOWN ? types.get(types.size() - 1 - i) : types.get(i);
            if (given != match.typeFor(i)) {
                return false;
            }
        }
        return true;
    }

    /** Keeps the matches where the most arguments pass a test of their type against the input's. */
    private static void keepBest(List<Match> matches, List<SqlType> types, BiPredicate<SqlType, SqlType> test) {
        ToLongFunction<Match> score = match -> IntStream.range(0, types.size())
                .filter(i -> test.test(types.get(i), match.typeFor(i)))
                .count();
        long best = matches.stream().mapToLong(score).max().orElse(0);
        matches.removeIf(match -> score.applyAsLong(match) < best);
    }

    private static SqlException missing(String name, List<SqlType> types) {
        if (LEFT_OUT.matcher(name + types).matches()) {
            return FEATURE_NOT_SUPPORTED.error(describe(name, types, "is not supported"));
        } else if (Builtins.FUNCTIONS.overloads(name).isEmpty() && Builtins.isOnlyInPostgres(name)) {
            return unsupported((isOperator(name) ? "operator " : "function ") + name);
        }
        SqlException error = UNDEFINED_FUNCTION.error(describe(name, types, "does not exist"));
        return Builtins.FUNCTIONS.overloads(name).isEmpty()
                ? error
                : error.withHint("It takes other arguments. A cast may help.");
    }

    private static SqlException ambiguous(String name, List<SqlType> types) {
        return AMBIGUOUS_FUNCTION
                .error(describe(name, types, "is not unique"))
                .withHint("Cast an argument to say which is meant.");
    }

    private static String describe(String name, List<SqlType> types, String problem) {
        if (isOperator(name) && !types.isEmpty()) {
            String left = types.size() > 1 ? types.get(0) + " " : "";
            return "operator " + problem + ": " + left + name + " " + types.get(types.size() - 1);
        }
        return "function " + name + types.stream().map(SqlType::toString).collect(Collectors.joining(", ", "(", ") "))
                + problem;
    }
}
