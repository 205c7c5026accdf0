package dev.miniwal.database.internal.function;

import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.function.Routine.Body;
import dev.miniwal.database.internal.function.Routine.Input;
import dev.miniwal.database.internal.type.Base;
import dev.miniwal.database.internal.type.Style;
import dev.miniwal.database.internal.type.TextForm;
import dev.miniwal.database.internal.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A set of routines by name. They are defined in groups, each only once a name is asked for that no earlier one has, so
 * that a first query need not wait for all. For any thread.
 */
public final class Library {
    private final Map<String, List<Routine>> routines = new HashMap<>();
    private final Map<String, String> queries = new HashMap<>();
    private final Map<String, Integer> oids = new HashMap<>();
    /** The names that have been handed out, and so can get no more overloads. */
    private final Set<String> complete = new HashSet<>();

    private final Queue<Runnable> undefinedGroups;
    /** Only choices among built-in types that succeeded are kept, so it is bounded. */
    final Map<Overloads.Request, Overloads.Match> chosen = new ConcurrentHashMap<>();

    /** Libraries may share their groups. Whoever defines any holds the queue's monitor. */
    public Library(Queue<Runnable> undefinedGroups) {
        this.undefinedGroups = undefinedGroups;
    }

    private <T> T once(BooleanSupplier isDefined, Supplier<T> read) {
        synchronized (undefinedGroups) {
            while (!isDefined.getAsBoolean() && !undefinedGroups.isEmpty()) {
                complete.addAll(routines.keySet());
                undefinedGroups.remove().run();
            }
            return read.get();
        }
    }

    public List<Routine> overloads(String name) {
        return once(() -> routines.containsKey(name), () -> routines.getOrDefault(name, List.of()));
    }

    public boolean has(String name) {
        return !overloads(name).isEmpty() || queryOf(name) != null;
    }

    /** The query of a computed relation that is defined by one. */
    public @Nullable String queryOf(String name) {
        return once(
                        () -> routines.containsKey(name) || queries.containsKey(name),
                        () -> Optional.ofNullable(queries.get(name)))
                .orElse(null);
    }

    public Set<String> names() {
        return once(
                () -> false,
                () -> Stream.concat(routines.keySet().stream(), queries.keySet().stream())
                        .collect(Collectors.toCollection(TreeSet::new)));
    }

    public Optional<Integer> oidOf(String name) {
        return once(() -> oids.containsKey(name), () -> Optional.ofNullable(oids.get(name)));
    }

    public Optional<String> nameOf(long oid) {
        return once(
                () -> false,
                () -> oids.keySet().stream()
                        .filter(name -> Objects.equals(oids.get(name), (int) oid))
                        .findAny());
    }

    /** Gives a name the oid by which {@code regclass} or {@code regproc} knows it. */
    public void number(String name, int oid) {
        oids.put(name, oid);
    }

    public void defineAs(String name, String query) {
        queries.put(name, query);
    }

    public void define(String name, List<Base> inputs, Base result, Routine.Kind kind, Body body) {
        add(new Routine(
                name,
                inputs.stream().map(type -> new Input("", Type.of(type), null)).toList(),
                false,
                List.of(new Type.Member(name, Type.of(result))),
                kind,
                true,
                body));
    }

    /**
     * The signature reads {@code name(text, flush bool = false) pg_lsn}, or ends in {@code (column type, ...)}. A type may
     * end in {@code []}, and the last input in {@code ...}, to take any number of arguments.
     */
    public void define(String signature, Routine.Kind kind, Body body) {
        add(parse(signature, kind, true, body));
    }

    public void defineForNullsToo(String signature, Routine.Kind kind, Body body) {
        add(parse(signature, kind, false, body));
    }

    private void add(Routine routine) {
        if (complete.contains(routine.name())) {
            throw new IllegalStateException("the overloads of " + routine.name() + " must be in one group");
        }
        routines.computeIfAbsent(routine.name(), name -> new ArrayList<>()).add(routine);
    }

    private static Routine parse(String signature, Routine.Kind kind, boolean strict, Body body) {
        int open = signature.indexOf('(');
        int close = signature.indexOf(')');
        String name = signature.substring(0, open);
        List<Type.Member> results = new ArrayList<>();
        for (Input result :
                parseList(signature.substring(close + 1).replace('(', ' ').replace(')', ' '))) {
            results.add(new Type.Member(result.name().isEmpty() ? name : result.name(), result.type()));
        }
        String inputs = signature.substring(open + 1, close);
        return new Routine(
                name, parseList(inputs.replace("...", "")), inputs.endsWith("..."), results, kind, strict, body);
    }

    private static List<Input> parseList(String list) {
        List<Input> inputs = new ArrayList<>();
        for (String item : list.isEmpty() ? new String[0] : list.split(",", -1)) {
            String[] words = item.strip().split(" ", -1);
            String typeName = words[Math.min(1, words.length - 1)];
            Type type = requireNonNull(
                    Type.builtIn(typeName.endsWith("[]") ? "_" + typeName.replace("[]", "") : typeName), typeName);
            Object defaultValue = words.length > 2 ? TextForm.parse(words[3].replace("'", ""), type, Style.UTC) : null;
            inputs.add(new Input(words.length > 1 ? words[0] : "", type, defaultValue));
        }
        return inputs;
    }
}
