package dev.miniwal.database.internal.bind;

import static dev.miniwal.database.internal.SqlState.AMBIGUOUS_COLUMN;
import static dev.miniwal.database.internal.SqlState.DUPLICATE_ALIAS;
import static dev.miniwal.database.internal.SqlState.SYNTAX_ERROR;
import static dev.miniwal.database.internal.SqlState.UNDEFINED_COLUMN;
import static dev.miniwal.database.internal.SqlState.UNDEFINED_TABLE;
import static dev.miniwal.database.internal.SqlState.quote;
import static dev.miniwal.database.internal.SqlState.unsupported;

import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.planner.CommonQuery;
import dev.miniwal.database.internal.syntax.Expression.Reference;
import dev.miniwal.database.internal.syntax.Expression.Star;
import dev.miniwal.database.internal.syntax.Statement.Name;
import dev.miniwal.database.internal.syntax.Statement.QualifiedName;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns that an expression may name: those of some relations, and then those of the queries around it. */
public final class Scope {
    /** A column. The origin is set if it is straight from a table or a view. */
    public record Variable(String name, Scalar value, Binding.@Nullable Origin origin) {}

    /** A relation under its alias. With none, it answers to any. The hidden columns are only found with that alias. */
    public record Range(@Nullable String alias, List<Variable> columns, List<Variable> hidden) {
        public Range(@Nullable String alias, List<Variable> columns) {
            this(alias, columns, List.of());
        }
    }

    /** One query, or one {@code WITH}: what it defines, and what it has been found to read from outside. */
    static final class Level {
        final @Nullable Scope outer;
        final BitSet outerSlots = new BitSet();
        /** A {@code WITH RECURSIVE} query is empty here while it is being bound. */
        final Map<String, Optional<Common>> commons = new HashMap<>();

        Level(@Nullable Scope outer) {
            this.outer = outer;
        }
    }

    record Common(CommonQuery query, List<Name> aliases) {}

    final Level level;
    private final List<Range> ranges;
    private final List<Variable> columns;

    private Scope(Level level, List<Range> ranges, List<Variable> columns) {
        this.level = level;
        this.ranges = ranges;
        this.columns = columns;
    }

    public static Scope empty() {
        return new Scope(new Level(null), List.of(), List.of());
    }

    /** The scope of a query inside this one, which has no columns yet. */
    Scope nested() {
        return new Scope(new Level(this), List.of(), List.of());
    }

    Scope withoutColumns() {
        return new Scope(level, List.of(), List.of());
    }

    /** This query's scope with only that relation. */
    public Scope over(Range range) {
        return new Scope(
                level, range.alias == null || !range.alias.isEmpty() ? List.of(range) : List.of(), range.columns);
    }

    public Scope plus(Scope more) {
        Set<@Nullable String> aliases = new HashSet<>();
        List<Range> all = Stream.concat(ranges.stream(), more.ranges.stream()).toList();
        for (Range range : all) {
            if (!aliases.add(range.alias)) {
                throw DUPLICATE_ALIAS.error(
                        "table name " + quote(String.valueOf(range.alias)) + " specified more than once");
            }
        }
        return new Scope(
                level,
                all,
                Stream.concat(columns.stream(), more.columns.stream()).toList());
    }

    /** With other columns for bare names and {@code *}, as after {@code USING}. */
    Scope withColumns(List<Variable> others) {
        return new Scope(level, ranges, others);
    }

    List<Variable> columns() {
        return columns;
    }

    boolean has(String column) {
        return columns.stream().anyMatch(variable -> variable.name.equals(column));
    }

    boolean hasRange(String alias) {
        return ranges.stream().anyMatch(range -> alias.equals(range.alias));
    }

    /** What {@code *} or {@code t.*} stands for. */
    List<Variable> expand(Star star) {
        if (star.table() == null && ranges.isEmpty() && columns.isEmpty()) {
            throw SYNTAX_ERROR.error("SELECT * with no tables specified is not valid", star.position());
        }
        Scope home = star.table() == null ? this : homeOf(star.table(), star.position());
        List<Variable> found = home.columnsOf(star.table());
        found.forEach(variable -> reach(home, variable.value.reads()));
        return found;
    }

    private Scope homeOf(String table, int position) {
        for (Scope scope = this; scope != null; scope = scope.level.outer) {
            if (scope.ranges.stream().anyMatch(range -> range.alias == null || range.alias.equals(table))) {
                return scope;
            }
        }
        if (table.equals("old") || table.equals("new")) {
            throw unsupported("OLD or NEW").withPosition(position);
        }
        throw UNDEFINED_TABLE.error("missing FROM-clause entry for table " + quote(table), position);
    }

    private List<Variable> columnsOf(@Nullable String table) {
        return table == null
                ? columns
                : ranges.stream()
                        .filter(range -> range.alias == null || range.alias.equals(table))
                        .findAny()
                        .orElseThrow()
                        .columns;
    }

    private List<Variable> hiddenOf(String table) {
        return ranges.stream()
                .filter(range -> table.equals(range.alias))
                .flatMap(range -> range.hidden.stream())
                .toList();
    }

    /** The scope of one relation, with a hidden column. */
    Scope hiding(Variable column) {
        return new Scope(
                level,
                ranges.stream()
                        .map(range -> new Range(range.alias, range.columns, List.of(column)))
                        .toList(),
                columns);
    }

    /** Returns null if a bare name is no column's, but a relation's. */
    @Nullable
    Variable resolve(Reference reference) {
        String table = reference.table();
        boolean isRelation = false;
        for (Scope scope = table == null ? this : homeOf(table, reference.position());
                scope != null;
                scope = table == null ? scope.level.outer : null) {
            Variable found = only(scope.columnsOf(table), reference.column(), reference.position());
            if (found == null && table != null) {
                found = only(scope.hiddenOf(table), reference.column(), reference.position());
            }
            if (found != null) {
                reach(scope, found.value.reads());
                return found;
            }
            isRelation |= table == null && scope.hasRange(reference.column());
        }
        if (isRelation) {
            return null;
        } else if (!columns.isEmpty() && reference.column().matches("ctid|tableoid|[xc]m(in|ax)")) {
            throw unsupported("system column " + reference.column()).withPosition(reference.position());
        }
        throw UNDEFINED_COLUMN.error(
                "column " + (table == null ? quote(reference.column()) : table + "." + reference.column())
                        + " does not exist",
                reference.position());
    }

    static @Nullable Variable only(List<Variable> variables, String name, int position) {
        Variable found = null;
        for (Variable variable : variables) {
            if (variable.name.equals(name)) {
                if (found != null) {
                    throw AMBIGUOUS_COLUMN.error("column reference " + quote(name) + " is ambiguous", position);
                }
                found = variable;
            }
        }
        return found;
    }

    /** Returns null if no {@code WITH} around this query has the name. */
    @Nullable
    Common common(QualifiedName name) {
        for (Scope scope = this; scope != null && name.schema() == null; scope = scope.level.outer) {
            if (scope.level.commons.containsKey(name.text())) {
                Common common = scope.level
                        .commons
                        .get(name.text())
                        .orElseThrow(() -> unsupported("WITH RECURSIVE").withPosition(name.position()));
                reach(scope, common.query.block().outerSlots());
                return common;
            }
        }
        return null;
    }

    /** Each query between here and there now reads those slots from outside. */
    private void reach(Scope home, BitSet slots) {
        for (Scope scope = this; scope != null && !scope.level.equals(home.level); scope = scope.level.outer) {
            scope.level.outerSlots.or(slots);
        }
    }
}
