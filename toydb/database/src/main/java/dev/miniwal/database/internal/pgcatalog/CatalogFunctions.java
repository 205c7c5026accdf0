package dev.miniwal.database.internal.pgcatalog;

import static dev.miniwal.database.internal.function.Routine.Kind.ROWS;
import static dev.miniwal.database.internal.function.Routine.Kind.STABLE;
import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.bind.Binding;
import dev.miniwal.database.internal.catalog.Definition;
import dev.miniwal.database.internal.catalog.EnumType;
import dev.miniwal.database.internal.catalog.Index;
import dev.miniwal.database.internal.catalog.Schema;
import dev.miniwal.database.internal.catalog.Sequence;
import dev.miniwal.database.internal.catalog.Sequences;
import dev.miniwal.database.internal.catalog.Table;
import dev.miniwal.database.internal.catalog.View;
import dev.miniwal.database.internal.function.Arguments;
import dev.miniwal.database.internal.function.Library;
import dev.miniwal.database.internal.function.Routine;
import dev.miniwal.database.internal.function.Rows;
import dev.miniwal.database.internal.type.Base;
import dev.miniwal.database.internal.type.ObjectName;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.sql.SqlException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions that say more of an object, given its oid. Each gives NULL if there is no such object. */
final class CatalogFunctions {
    private CatalogFunctions() {}

    static void define(Library library) {
        Stream.of(TypeCatalogs.ARRAY_IN, TypeCatalogs.ENUM_IN)
                .forEach(input -> library.number(input.name(), (int) input.oid()));
        library.defineForNullsToo("format_type(oid, int4) text", STABLE, CatalogFunctions::formatType);
        library.define(
                "oidvectortypes(oidvector) text",
                STABLE,
                a -> a.list(0).stream()
                        .map(oid -> a.context()
                                .objectNumbered(Base.REGTYPE, (Long) requireNonNull(oid))
                                .name())
                        .collect(Collectors.joining(", ")));
        library.define(
                "pg_is_other_temp_schema(oid) bool",
                STABLE,
                a -> find(a) instanceof Schema schema
                        && schema.isTemporary()
                        && !schema.name().equals(a.context().searchPath().temporaryName()));
        library.define("pg_table_is_visible(oid) bool", STABLE, CatalogFunctions::isVisible);
        library.define("pg_type_is_visible(oid) bool", STABLE, CatalogFunctions::isTypeVisible);
        library.define("to_regclass(text) regclass", STABLE, a -> named(Base.REGCLASS, a));
        library.define("to_regtype(text) regtype", STABLE, a -> named(Base.REGTYPE, a));
        library.define("to_regnamespace(text) regnamespace", STABLE, a -> named(Base.REGNAMESPACE, a));
        library.define("pg_get_expr(text, oid, pretty bool = false) text", STABLE, CatalogFunctions::expression);
        library.define(
                "pg_get_indexdef(oid, column int4 = 0, pretty bool = false) text", STABLE, CatalogFunctions::index);
        library.define("pg_get_constraintdef(oid, pretty bool = false) text", STABLE, CatalogFunctions::constraint);
        library.define(
                "pg_get_viewdef(regclass, pretty bool = false) text",
                STABLE,
                a -> a.context().catalog().refresh().find((int) a.object(0).oid()) instanceof View view
                        ? " " + view.query().sql() + ";"
                        : null);
        library.define("pg_sequence_last_value(regclass) int8", Routine.Kind.VOLATILE, a -> {
            Sequences.State state = stateOfSequence(a);
            return state.called() ? state.value() : null;
        });
        library.define("pg_get_sequence_data(regclass) (last_value int8, is_called bool)", ROWS, a -> {
            Sequences.State state = stateOfSequence(a);
            return Rows.single(state.value(), state.called());
        });
        library.define(
                "pg_sequence_parameters(oid) (start_value int8, minimum_value int8, maximum_value int8, increment int8,"
                        + " cycle_option bool, cache_size int8, data_type oid)",
                ROWS,
                CatalogFunctions::parameters);
        library.define(
                "pg_relation_is_publishable(regclass) bool",
                STABLE,
                a -> a.context().catalog().refresh().find((int) a.object(0).oid()) instanceof Table);
        library.define(
                "information_schema._pg_expandarray(anyelement[]) (x anyelement, n int4)",
                ROWS,
                a -> Rows.of(IntStream.range(0, a.list(0).size())
                        .mapToObj(i -> new Object[] {a.list(0).get(i), i + 1L})));

        // No oid is that of a partition, a function, a trigger, a rule or a statistics object.
        library.define("pg_partition_ancestors(regclass) (relid regclass)", ROWS, a -> Rows.NONE);
        library.define("pg_function_is_visible(oid) bool", STABLE, a -> null);
        for (String name : List.of(
                "function_arguments",
                "function_identity_arguments",
                "function_result",
                "triggerdef",
                "ruledef",
                "partkeydef",
                "statisticsobjdef_columns")) {
            library.define("pg_get_" + name + "(oid, pretty bool = false) text", STABLE, a -> null);
        }
    }

    /** The object whose oid is the first argument. */
    static @Nullable Definition find(Arguments a) {
        return a.context().catalog().refresh().find((int) a.integer(0));
    }

    private static @Nullable String formatType(Arguments a) {
        if (a.isNull(0)) {
            return null;
        }
        Type type = a.context().catalog().type((int) a.integer(0));
        if (type == null) {
            return a.integer(0) == 0 ? "-" : "???";
        } else if (a.context().catalog().find(Table.enumOf(type)) instanceof EnumType named) {
            return a.context().searchPath().nameOf(named) + (type.isArray() ? "[]" : "");
        }
        Base base = (type.isArray() ? type.element() : type).base();
        boolean modifiable = base == Base.NUMERIC
                || base == Base.VARCHAR
                || base == Base.CHAR
                || base.category() == 'D'
                || base == Base.INTERVAL;
        return a.isNull(1) || !modifiable
                ? type.toString()
                : type.withModifier((int) a.integer(1)).inFull();
    }

    private static @Nullable Boolean isVisible(Arguments a) {
        Definition found = find(a);
        return found == null ? null : a.context().searchPath().isVisible(found);
    }

    private static @Nullable Boolean isTypeVisible(Arguments a) {
        Type type = a.context().catalog().type((int) a.integer(0));
        return type == null
                ? null
                : !(a.context().catalog().find(Table.enumOf(type)) instanceof EnumType named)
                        || a.context().searchPath().isVisible(named);
    }

    private static @Nullable ObjectName named(Base kind, Arguments a) {
        try {
            return a.context().objectNamed(kind, a.text(0));
        } catch (SqlException e) {
            if (Set.of("42P01", "42704", "3F000").contains(e.sqlState())) {
                return null;
            }
            throw e;
        }
    }

    /** Where PostgreSQL's catalogs hold an expression's tree, these hold its text. The pretty text is found by that. */
    private static String expression(Arguments a) {
        if (a.truth(2) && a.context().catalog().refresh().find((int) a.integer(1)) instanceof Table table) {
            return table.expressions()
                    .filter(sql ->
                            Binding.deparse(a.context(), table, sql, false).equals(a.text(0)))
                    .findAny()
                    .map(sql -> Binding.deparse(a.context(), table, sql, true))
                    .orElse(a.text(0));
        }
        return a.text(0);
    }

    private static @Nullable String index(Arguments a) {
        if (!(find(a) instanceof Index index)) {
            return null;
        }
        DefinitionText text =
                new DefinitionText(a.context(), a.context().catalog().table(index.table()), a.truth(2));
        return a.integer(1) == 0 ? text.index(index) : text.indexColumn(index, a.integer(1));
    }

    private static @Nullable String constraint(Arguments a) {
        ListedConstraint found = ListedConstraint.byOid(a.context().catalog()).get(a.integer(0));
        return found == null ? null : new DefinitionText(a.context(), found.table(), a.truth(1)).constraint(found);
    }

    private static Rows parameters(Arguments a) {
        if (!(find(a) instanceof Sequence sequence)) {
            return Rows.NONE;
        }
        Sequence.Steps steps = sequence.steps();
        return Rows.single(
                steps.start(), steps.min(), steps.max(), steps.increment(), steps.cycle(), steps.cache(), (long)
                        steps.type().oid());
    }

    private static Sequences.State stateOfSequence(Arguments a) {
        Sequences sequences = a.context().sequences();
        return sequences.state(sequences.open(a.object(0)));
    }
}
