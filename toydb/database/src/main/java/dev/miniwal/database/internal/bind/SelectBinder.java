package dev.miniwal.database.internal.bind;

import static dev.miniwal.database.internal.SqlState.GROUPING_ERROR;
import static dev.miniwal.database.internal.SqlState.INVALID_COLUMN_REFERENCE;
import static dev.miniwal.database.internal.SqlState.UNDEFINED_TABLE;
import static dev.miniwal.database.internal.SqlState.quote;
import static dev.miniwal.database.internal.SqlState.unsupported;

import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Constant;
import dev.miniwal.database.internal.expression.Scalar.Field;
import dev.miniwal.database.internal.expression.SubqueryScalar;
import dev.miniwal.database.internal.operator.Limit;
import dev.miniwal.database.internal.operator.LockRows;
import dev.miniwal.database.internal.operator.SortKey;
import dev.miniwal.database.internal.planner.QueryBlock;
import dev.miniwal.database.internal.planner.Source;
import dev.miniwal.database.internal.planner.Source.JoinSource;
import dev.miniwal.database.internal.planner.Source.TableSource;
import dev.miniwal.database.internal.syntax.Expression;
import dev.miniwal.database.internal.syntax.Expression.Reference;
import dev.miniwal.database.internal.syntax.Query;
import dev.miniwal.database.internal.syntax.Query.Locking;
import dev.miniwal.database.internal.syntax.Query.Select;
import dev.miniwal.database.internal.syntax.Query.SetOperation;
import dev.miniwal.database.internal.type.Ordering;
import dev.miniwal.database.internal.type.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds the clauses of one query after its {@code FROM}, in PostgreSQL's order, so that of several mistakes the same is reported. */
final class SelectBinder {
    private final Binding binding;
    private final Query query;
    private final Select select;
    private final FromBinder from;
    private final Source source;
    private final Scope scope;
    private final Computations computations;
    private final Outputs outputs;
    private final List<Scalar> groupKeys = new ArrayList<>();

    /** A sort key, as the number of an output. */
    private record Key(int output, boolean descending, boolean nullsFirst) {}

    SelectBinder(Binding binding, Query query, Select select, FromBinder from, FromBinder.Bound bound) {
        this.binding = binding;
        this.query = query;
        this.select = select;
        this.from = from;
        this.source = bound.source();
        this.scope = bound.scope();
        this.computations = new Computations(binding, select.windows());
        this.outputs = new Outputs(select.items(), new Binder(binding, scope, "a select list", computations, true));
    }

    QueryBlock bind(boolean settles, int effectsBefore) {
        Scalar where = new Binder(binding, scope, "WHERE").condition(select.where());
        Scalar having = new Binder(binding, scope, "HAVING", computations, false).condition(select.having());
        List<Key> order = new ArrayList<>();
        query.orderBy()
                .forEach(key -> order.add(
                        new Key(outputs.include(key.expression(), "ORDER BY"), key.descending(), key.nullsFirst())));
        int shown = outputs.names().size();
        if (query.body() instanceof SetOperation && outputs.values().size() > shown) {
            throw unsupported("an expression in the ORDER BY of UNION, INTERSECT or EXCEPT");
        }
        select.groupBy().forEach(this::groupBy);
        if (select.distinct()) {
            if (outputs.values().size() > shown) {
                throw INVALID_COLUMN_REFERENCE.error(
                        "for SELECT DISTINCT, ORDER BY expressions must appear in select list");
            }
            IntStream.range(0, shown).forEach(i -> outputs.comparable(i, query.position()));
        }
        List<Integer> distinctOn = distinctOn(order);
        Limit.Counts limit = query.offset() == null && query.limit() == null
                ? null
                : new Limit.Counts(rowCount(query.offset(), "OFFSET"), rowCount(query.limit(), "LIMIT"));
        if (settles) {
            outputs.settle();
        }
        boolean grouped = !groupKeys.isEmpty() || !computations.aggregates.isEmpty() || select.having() != null;
        List<LockRows.Target> locks = locks(grouped);
        if (grouped) {
            Stream.of(outputs.values().stream(), Stream.of(having), computations.afterGrouping())
                    .flatMap(some -> some)
                    .forEach(this::checkGrouped);
        }
        List<Scalar> values = outputs.values();
        List<Integer> slots = values.stream().map(this::slotFor).toList();
        IntFunction<Scalar> field = i -> new Field(values.get(i).type(), slots.get(i));
        return new QueryBlock(
                source,
                where,
                grouped ? new QueryBlock.Grouping(groupKeys, computations.aggregates, having) : null,
                computations.windows,
                new QueryBlock.Generators(computations.generators, computations.generatorSlots),
                outputs.names(),
                values,
                slots,
                select.distinct(),
                order.stream()
                        .map(key -> new SortKey(field.apply(key.output), key.descending, key.nullsFirst))
                        .toList(),
                distinctOn.stream().map(field::apply).toList(),
                locks,
                limit,
                scope.level.outerSlots,
                binding.effects > effectsBefore);
    }

    /** An outer query's column is copied, since an outer join may have to make this query's outputs NULL. */
    private int slotFor(Scalar value) {
        return value instanceof Field field && !scope.level.outerSlots.get(field.slot())
                ? field.slot()
                : binding.slots().addUsed(sql -> sql.sql(value));
    }

    /** Unlike in ORDER BY, a column of the input wins over an output of the same name. */
    private void groupBy(Expression written) {
        int found =
                written instanceof Reference name && scope.has(name.column()) ? -1 : outputs.find(written, "GROUP BY");
        Scalar key = found >= 0
                ? outputs.comparable(found, written.position())
                : binding.typing().settle(new Binder(binding, scope, "GROUP BY").bind(written));
        Ordering.require(key.type(), written.position());
        computations.checkAbsentFrom(key, written.position());
        if (key.isVolatile()) {
            throw unsupported("a volatile function in GROUP BY").withPosition(written.position());
        }
        groupKeys.add(key);
    }

    /** The keys must lead the order. Those that it lacks are added to it. */
    private List<Integer> distinctOn(List<Key> order) {
        List<Integer> keys = select.distinctOn().stream()
                .map(key -> outputs.include(key, "DISTINCT ON"))
                .distinct()
                .toList();
        List<Integer> sorted = order.stream().map(Key::output).distinct().toList();
        if (!keys.containsAll(sorted.subList(0, Math.min(keys.size(), sorted.size())))) {
            throw INVALID_COLUMN_REFERENCE.error(
                    "SELECT DISTINCT ON expressions must match initial ORDER BY expressions",
                    select.distinctOn().get(0).position());
        }
        keys.stream().filter(key -> !sorted.contains(key)).forEach(key -> order.add(new Key(key, false, false)));
        return keys;
    }

    private Scalar rowCount(@Nullable Expression expression, String clause) {
        if (expression == null) {
            return new Constant(Type.BIGINT, null);
        }
        Scalar count = binding.typing()
                .require(
                        new Binder(binding, scope, clause).bind(expression),
                        Type.BIGINT,
                        clause,
                        expression.position());
        if (count.reads().intersects(source.slots())) {
            throw INVALID_COLUMN_REFERENCE.error(
                    "argument of " + clause + " must not contain variables", expression.position());
        }
        return count;
    }

    /** Refuses a column on which the rows of a group may differ. */
    private void checkGrouped(Scalar scalar) {
        if (groupKeys.contains(scalar)) {
            return;
        } else if (scalar instanceof Field || scalar instanceof SubqueryScalar) {
            BitSet own = scalar.reads();
            own.and(source.slots());
            own.stream().filter(slot -> !isGrouped(slot)).findFirst().ifPresent(slot -> {
                throw GROUPING_ERROR.error("column " + quote(binding.slots().name(slot))
                        + " must appear in the GROUP BY clause or be used in an aggregate function");
            });
        }
        scalar.operands().forEach(this::checkGrouped);
    }

    /** Grouping by a whole primary key decides every column of its table. */
    private boolean isGrouped(int slot) {
        return groupKeys.stream().anyMatch(key -> key instanceof Field field && field.slot() == slot)
                || from.tables().stream()
                        .filter(table -> table.slots().get(slot))
                        .flatMap(table -> table.indexes().stream())
                        .anyMatch(index -> index.definition().isPrimary() && groupKeys.containsAll(index.keys()));
    }

    private List<LockRows.Target> locks(boolean grouped) {
        if (query.locking().isEmpty()) {
            return List.of();
        } else if (grouped
                || select.distinct()
                || !select.distinctOn().isEmpty()
                || !computations.windows.isEmpty()
                || !computations.generators.isEmpty()) {
            throw unsupported(
                    "FOR UPDATE with DISTINCT, GROUP BY, an aggregate, a window function or a function that returns rows");
        }
        query.locking().stream()
                .flatMap(clause -> clause.tables().stream())
                .filter(name -> !scope.hasRange(name.text()))
                .findFirst()
                .ifPresent(name -> {
                    throw UNDEFINED_TABLE.error(
                            "relation " + quote(name.text()) + " in FOR UPDATE clause not found in FROM clause",
                            name.position());
                });
        List<LockRows.Target> targets = new ArrayList<>();
        for (TableSource table : from.tables()) {
            List<Locking> clauses = from.lockingOf(table.alias());
            if (!clauses.isEmpty()) {
                if (mayBeNull(source, table.first())) {
                    throw unsupported("FOR UPDATE on the nullable side of an outer join");
                }
                binding.slots().use(table.first() + table.table().width());
                targets.add(new LockRows.Target(
                        table.table(),
                        table.first(),
                        Collections.max(clauses.stream().map(Locking::strength).toList()),
                        Collections.max(clauses.stream().map(Locking::ifBusy).toList())));
                binding.effects++;
                binding.locksRows = true;
            }
        }
        return targets;
    }

    private static boolean mayBeNull(Source source, int slot) {
        if (!(source instanceof JoinSource join)) {
            return false;
        }
        return join.left().slots().get(slot)
                ? join.keepsRight() || mayBeNull(join.left(), slot)
                : join.keepsLeft() || mayBeNull(join.right(), slot);
    }
}
