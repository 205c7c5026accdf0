package dev.miniwal.database.internal.function;

import static dev.miniwal.database.sql.SqlType.VOID;

import dev.miniwal.database.internal.function.Routine.Body;
import dev.miniwal.database.internal.function.Routine.Input;
import dev.miniwal.database.internal.function.Routine.Kind;
import dev.miniwal.database.internal.type.TextForm;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.sql.Column;
import dev.miniwal.database.sql.SqlType;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A set of routines by name. It is filled once and only read from then on. */
public final class Library {
    private final Map<String, List<Routine>> routines = new HashMap<>();

    Library() {}

    public List<Routine> overloads(String name) {
        return routines.getOrDefault(name, List.of());
    }

    public Set<String> names() {
        return routines.keySet();
    }

    void define(String name, List<SqlType> inputs, SqlType result, Kind kind, Body body) {
        List<Input> unnamed = new ArrayList<>();
        for (SqlType type : inputs) {
            unnamed.add(new Input("", type, null));
        }
        add(new Routine(name, unnamed, List.of(new Column(name, result, -1)), kind, true, body));
    }

    /** The signature reads {@code name(text, flush bool = false) pg_lsn}, or ends in {@code (column type, ...)}. */
    void define(String signature, Kind kind, Body body) {
        add(parse(signature, kind, true, body));
    }

    void defineForNullsToo(String signature, Kind kind, Body body) {
        add(parse(signature, kind, false, body));
    }

    private void add(Routine routine) {
        routines.computeIfAbsent(routine.name(), name -> new ArrayList<>()).add(routine);
    }

    private static Routine parse(String signature, Kind kind, boolean strict, Body body) {
        int open = signature.indexOf('(');
        int close = signature.indexOf(')');
        String name = signature.substring(0, open);
        List<Column> results = new ArrayList<>();
        for (Input result :
                parseList(signature.substring(close + 1).replace('(', ' ').replace(')', ' '))) {
            results.add(new Column(result.name().isEmpty() ? name : result.name(), result.type(), -1));
        }
        return new Routine(name, parseList(signature.substring(open + 1, close)), results, kind, strict, body);
    }

    private static List<Input> parseList(String list) {
        List<Input> inputs = new ArrayList<>();
        for (String item : list.isEmpty() ? new String[0] : list.split(",", -1)) {
            String[] words = item.strip().split(" ", -1);
            String typeName = words[Math.min(1, words.length - 1)];
            SqlType type = typeName.equals("void")
                    ? VOID
                    : Type.named(typeName, List.of()).base();
            Object defaultValue = words.length > 2 ? TextForm.parse(words[3], type, ZoneOffset.UTC) : null;
            inputs.add(new Input(words.length > 1 ? words[0] : "", type, defaultValue));
        }
        return inputs;
    }
}
