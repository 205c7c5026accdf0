package dev.miniwal.database.internal.function;

import static dev.miniwal.database.internal.function.Routine.Kind.ROWS;
import static dev.miniwal.database.internal.function.Routine.Kind.STABLE;
import static dev.miniwal.database.internal.function.Routine.Kind.VOLATILE;

import dev.miniwal.database.internal.catalog.Catalog;
import dev.miniwal.database.internal.catalog.SearchPath;
import dev.miniwal.database.internal.catalog.Sequence;
import dev.miniwal.database.internal.catalog.Sequences;
import dev.miniwal.database.internal.catalog.Table;
import dev.miniwal.database.internal.syntax.Names;
import dev.miniwal.database.internal.syntax.Statement.Name;
import dev.miniwal.database.internal.syntax.Statement.QualifiedName;
import dev.miniwal.database.internal.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The functions that use a sequence. */
public final class SequenceFunctions {
    private SequenceFunctions() {}

    public static void define(Library library) {
        library.define("nextval(regclass) int8", VOLATILE, a -> {
            a.context().checkWritable("nextval()");
            return a.context().sequences().next(sequence(a));
        });
        library.define(
                "currval(regclass) int8", VOLATILE, a -> a.context().sequences().current(sequence(a)));
        library.define("lastval() int8", VOLATILE, a -> a.context().sequences().last());
        library.define("setval(regclass, int8, is_called bool = true) int8", VOLATILE, SequenceFunctions::set);
        library.define("pg_get_serial_sequence(text, text) text", STABLE, SequenceFunctions::serialSequence);
    }

    private static Sequence sequence(Arguments a) {
        return a.context().sequences().open(a.object(0));
    }

    private static long set(Arguments a) {
        a.context().checkWritable("setval()");
        Sequence sequence = sequence(a);
        a.context().sequences().set(sequence, new Sequences.State(a.integer(1), a.truth(2)));
        if (a.truth(2)) {
            a.context().sequences().setCurrent(sequence, a.integer(1));
        }
        return a.integer(1);
    }

    private static @Nullable String serialSequence(Arguments a) {
        QualifiedName name = Names.qualified(a.text(0));
        Catalog catalog = a.context().catalog();
        if (!(a.context().searchPath().relation(name) instanceof Table table)) {
            throw SearchPath.noSuchRelation(name);
        }
        int column = table.require(new Name(a.text(1), 0));
        return catalog.sequencesOf(table).stream()
                .filter(owned -> owned.column() == column)
                .findFirst()
                .map(owned ->
                        Names.quoteIfNeeded(catalog.schemaOf(owned).name()) + "." + Names.quoteIfNeeded(owned.name()))
                .orElse(null);
    }

    /** A sequence as a table of one row. */
    public static Routine asRelation(Sequence sequence) {
        List<Type.Member> columns =
                List.of(new Type.Member("last_value", Type.BIGINT), new Type.Member("is_called", Type.BOOLEAN));
        return new Routine(sequence.name(), List.of(), false, columns, ROWS, true, a -> {
            Sequences.State state = a.context().sequences().state(sequence);
            return Rows.single(state.value(), state.called());
        });
    }
}
