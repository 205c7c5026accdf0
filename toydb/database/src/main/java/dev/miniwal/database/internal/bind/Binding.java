package dev.miniwal.database.internal.bind;

import static dev.miniwal.database.internal.SqlState.STATEMENT_TOO_COMPLEX;

import dev.miniwal.database.internal.catalog.Attribute;
import dev.miniwal.database.internal.catalog.Catalog;
import dev.miniwal.database.internal.catalog.Index;
import dev.miniwal.database.internal.catalog.StoredSql;
import dev.miniwal.database.internal.catalog.Table;
import dev.miniwal.database.internal.expression.Deparser;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Field;
import dev.miniwal.database.internal.function.Context;
import dev.miniwal.database.internal.function.SqlSettings;
import dev.miniwal.database.internal.planner.Planner;
import dev.miniwal.database.internal.planner.RowSlots;
import dev.miniwal.database.internal.syntax.Expression;
import dev.miniwal.database.internal.syntax.Names;
import dev.miniwal.database.internal.syntax.Parser;
import dev.miniwal.database.internal.table.Tables;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.storage.spi.lock.LockMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is shared while one statement is bound: its types, its slots, and the locks that its plan relies on. */
public final class Binding {
    private static final int MAX_JOINS = 500;

    /** A column of a table or a view, and its name. */
    public record Origin(int relation, int column, String name) {}

    private final Context context;
    private final Tables tables;
    private final Typing typing;
    private final RowSlots slots = new RowSlots();
    private final Planner planner = new Planner(slots);
    private final Map<Integer, LockMode> locks = new LinkedHashMap<>();
    private final Map<Integer, Origin> origins = new HashMap<>();
    final IdentityHashMap<Expression, String> subqueryNames = new IdentityHashMap<>();
    private Lookup lookup;
    private WritesWithin writesWithin = WritesWithin.REFUSED;
    private long catalogVersion = -1;
    private String searchPath = "";
    private int depth;
    private int joins;
    /** Counts what makes a query more than a reading: volatile calls, and row locks. */
    int effects;

    boolean locksRows;

    /** With null for the declared types, the statement may have no parameters. */
    public Binding(Context context, Tables tables, @Nullable List<Type> declared) {
        this.context = context;
        this.tables = tables;
        this.typing = new Typing(this, declared);
        this.lookup = new Lookup(this, null);
    }

    public static Tables newTables(Context context) {
        return new Tables(
                context.catalog(),
                (table, sql) -> new Binding(context, newTables(context), null).stored(table, sql, 0));
    }

    /** A default, a check or a part of an index as PostgreSQL would show it, with the names that things have now. */
    public static String deparse(Context context, Table table, StoredSql sql, boolean pretty) {
        return deparse(context, table, sql, null, pretty);
    }

    /** A default, in which a bare literal is shown with its column's type. */
    public static String deparse(Context context, Table table, StoredSql sql, Type column) {
        return deparse(context, table, sql, column, false);
    }

    private static String deparse(Context context, Table table, StoredSql sql, @Nullable Type column, boolean pretty) {
        Binding binding = new Binding(context, newTables(context), null);
        binding.typing.folds = false;
        Scalar bound = binding.stored(table, sql, 0);
        Scalar shown = column != null && bound instanceof Scalar.Untyped
                ? binding.within(sql, () -> binding.typing.require(bound, column.unmodified(), "DEFAULT", 0))
                : bound;
        return new Deparser(
                        slot -> Names.quoteIfNeeded(table.columns().get(slot).name()),
                        subplan -> "",
                        context.zone(),
                        pretty)
                .sql(shown);
    }

    public Context context() {
        return context;
    }

    public Tables tables() {
        return tables;
    }

    public Typing typing() {
        return typing;
    }

    public RowSlots slots() {
        return slots;
    }

    public Planner planner() {
        return planner;
    }

    public Lookup lookup() {
        return lookup;
    }

    public void planWritesBy(WritesWithin writes) {
        writesWithin = writes;
    }

    WritesWithin writesWithin() {
        return writesWithin;
    }

    public boolean locksRows() {
        return locksRows;
    }

    /** The column that a slot holds unchanged, if there is one. */
    public @Nullable Origin originOf(int slot) {
        return origins.get(slot);
    }

    void setOrigin(int slot, Origin origin) {
        origins.put(slot, origin);
    }

    /** Binds with names as they were when some SQL was stored. */
    <T> T within(StoredSql sql, Supplier<T> binding) {
        Lookup outer = lookup;
        lookup = new Lookup(this, sql);
        try {
            return binding.get();
        } finally {
            lookup = outer;
        }
    }

    /** Binds a stored expression over a table whose columns begin at a slot. Its type may still be unknown. */
    public Scalar stored(Table table, StoredSql sql, int first) {
        return within(
                sql,
                () -> new Binder(this, Scope.empty().over(range(table, null, first)), "a stored expression")
                        .bind(Parser.expression(sql.sql())));
    }

    /** A table's columns, from a slot on. With no alias, any table name means them. */
    public Scope.Range range(Table table, @Nullable String alias, int first) {
        List<Scope.Variable> variables = new ArrayList<>();
        lookup.columnsOf(table.oid(), table.columns())
                .forEach((column, name) -> variables.add(new Scope.Variable(
                        name,
                        new Field(table.columns().get(column).type(), first + column),
                        new Origin(table.oid(), column, name))));
        return new Scope.Range(alias, variables);
    }

    /** Gives each column of a table a slot, and then one for the row's version. Returns the first. */
    public int addSlots(Table table, String alias) {
        int first = slots.size();
        for (Attribute column : table.columns()) {
            origins.put(slots.size(), new Origin(table.oid(), slots.size() - first, column.name()));
            slots.add(sql -> alias + "." + column.name());
        }
        slots.add(sql -> alias);
        return first;
    }

    void nest(int levels, int position) {
        depth += levels;
        if (depth > Expression.MAX_DEPTH) {
            throw Expression.tooDeep(position);
        }
        context.checkCancelled();
    }

    void countJoin() {
        if (++joins > MAX_JOINS) {
            throw STATEMENT_TOO_COMPLEX.error("the statement, with its views, has more than " + MAX_JOINS + " joins");
        }
    }

    /** Notes that the plan is only good for the definitions and the search path as they are. */
    Catalog catalog() {
        if (catalogVersion < 0) {
            catalogVersion = context.catalog().refresh().version();
            searchPath = context.settings().get(SqlSettings.SEARCH_PATH);
        }
        return context.catalog();
    }

    void locked(int oid, LockMode mode) {
        locks.merge(oid, mode, (held, more) -> held.compareTo(more) > 0 ? held : more);
    }

    /** Takes the plan's locks in the current transaction, and says whether all is still as the plan knows it. */
    public boolean relock() {
        if (catalogVersion < 0) {
            return true;
        }
        Catalog catalog = context.catalog();
        if (catalog.refresh().version() != catalogVersion
                || !searchPath.equals(context.settings().get(SqlSettings.SEARCH_PATH))) {
            return false;
        }
        locks.forEach(catalog::lock);
        return catalog.version() == catalogVersion;
    }

    /** Whether the plan serves as well as one that is made afresh, with constants for its parameters. */
    public boolean isGeneric() {
        // An index with an expression or a condition is matched by its constants.
        return !typing.isSpecific
                && (typing.parameterTypes().isEmpty()
                        || locks.keySet().stream()
                                .map(context.catalog()::find)
                                .flatMap(locked ->
                                        locked instanceof Table table ? table.indexes().stream() : Stream.empty())
                                .flatMap(Index::expressions)
                                .findAny()
                                .isEmpty());
    }

    public boolean readsTables() {
        return !locks.isEmpty();
    }

    public boolean uses(int relation) {
        return locks.containsKey(relation);
    }
}
