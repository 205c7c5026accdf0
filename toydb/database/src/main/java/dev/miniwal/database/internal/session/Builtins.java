package dev.miniwal.database.internal.session;

import dev.miniwal.database.internal.ddl.Consistency;
import dev.miniwal.database.internal.function.Aggregates;
import dev.miniwal.database.internal.function.ArchiveFunctions;
import dev.miniwal.database.internal.function.ArrayFunctions;
import dev.miniwal.database.internal.function.CounterResets;
import dev.miniwal.database.internal.function.DateFunctions;
import dev.miniwal.database.internal.function.DateOperators;
import dev.miniwal.database.internal.function.JsonFunctions;
import dev.miniwal.database.internal.function.Library;
import dev.miniwal.database.internal.function.MathFunctions;
import dev.miniwal.database.internal.function.Operators;
import dev.miniwal.database.internal.function.PageInspection;
import dev.miniwal.database.internal.function.Regexes;
import dev.miniwal.database.internal.function.SegmentFunctions;
import dev.miniwal.database.internal.function.SequenceFunctions;
import dev.miniwal.database.internal.function.SessionFunctions;
import dev.miniwal.database.internal.function.StandbyFunctions;
import dev.miniwal.database.internal.function.Strings;
import dev.miniwal.database.internal.function.TextFunctions;
import dev.miniwal.database.internal.function.Utilities;
import dev.miniwal.database.internal.function.WalFunctions;
import dev.miniwal.database.internal.function.WalInspection;
import dev.miniwal.database.internal.function.WindowFunctions;
import dev.miniwal.database.internal.pgcatalog.SystemCatalogs;
import dev.miniwal.database.internal.table.Keys;
import java.util.ArrayDeque;
import java.util.Queue;

/** Everything that SQL can call or read by name. */
public final class Builtins {
    private static final Queue<Runnable> GROUPS = new ArrayDeque<>();

    public static final Library FUNCTIONS = new Library(GROUPS);

    /** A computed relation is a query, or a routine that takes nothing and returns rows. */
    public static final Library VIEWS = new Library(GROUPS);

    // The most used come first. All overloads of one name are in one group.
    static {
        GROUPS.add(() -> Operators.defineEquality(FUNCTIONS));
        GROUPS.add(() -> Aggregates.define(FUNCTIONS));
        GROUPS.add(() -> SequenceFunctions.define(FUNCTIONS));
        GROUPS.add(() -> {
            Operators.define(FUNCTIONS);
            DateOperators.define(FUNCTIONS);
            Strings.define(FUNCTIONS);
            ArrayFunctions.defineOperators(FUNCTIONS);
            JsonFunctions.defineOperators(FUNCTIONS);
        });
        GROUPS.add(() -> Utilities.define(FUNCTIONS, VIEWS));
        GROUPS.add(() -> {
            WalFunctions.define(FUNCTIONS, VIEWS);
            WalInspection.define(FUNCTIONS);
            PageInspection.define(FUNCTIONS, Keys::describe);
            CounterResets.define(FUNCTIONS);
            SegmentFunctions.define(FUNCTIONS, VIEWS);
            ArchiveFunctions.define(FUNCTIONS, VIEWS);
            StandbyFunctions.define(FUNCTIONS, VIEWS);
        });
        GROUPS.add(() -> {
            MathFunctions.define(FUNCTIONS);
            TextFunctions.define(FUNCTIONS);
            Regexes.define(FUNCTIONS);
            DateFunctions.define(FUNCTIONS);
            ArrayFunctions.define(FUNCTIONS);
            JsonFunctions.define(FUNCTIONS);
            WindowFunctions.define(FUNCTIONS);
            SessionFunctions.define(FUNCTIONS);
            Consistency.define(FUNCTIONS);
        });
        GROUPS.add(() -> SystemCatalogs.define(FUNCTIONS, VIEWS));
    }

    private Builtins() {}
}
