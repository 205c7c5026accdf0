package dev.miniwal.database.internal.planner;

import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Field;
import dev.miniwal.database.internal.expression.Scalar.Junction;
import dev.miniwal.database.internal.operator.Aggregate;
import dev.miniwal.database.internal.operator.AggregateCall;
import dev.miniwal.database.internal.operator.Append;
import dev.miniwal.database.internal.operator.Carried;
import dev.miniwal.database.internal.operator.CteScan;
import dev.miniwal.database.internal.operator.Distinct;
import dev.miniwal.database.internal.operator.Filter;
import dev.miniwal.database.internal.operator.FunctionScan;
import dev.miniwal.database.internal.operator.HashLookup;
import dev.miniwal.database.internal.operator.KeyRanges;
import dev.miniwal.database.internal.operator.Limit;
import dev.miniwal.database.internal.operator.LockRows;
import dev.miniwal.database.internal.operator.Materialize;
import dev.miniwal.database.internal.operator.OneTimeFilter;
import dev.miniwal.database.internal.operator.Operator;
import dev.miniwal.database.internal.operator.Project;
import dev.miniwal.database.internal.operator.ProjectSet;
import dev.miniwal.database.internal.operator.SetOp;
import dev.miniwal.database.internal.operator.Sort;
import dev.miniwal.database.internal.operator.SortKey;
import dev.miniwal.database.internal.operator.TableScan;
import dev.miniwal.database.internal.operator.Values;
import dev.miniwal.database.internal.operator.Window;
import dev.miniwal.database.internal.operator.WindowCall;
import dev.miniwal.database.internal.operator.WrittenScan;
import dev.miniwal.database.internal.planner.Source.CommonSource;
import dev.miniwal.database.internal.planner.Source.FunctionSource;
import dev.miniwal.database.internal.planner.Source.JoinSource;
import dev.miniwal.database.internal.planner.Source.QuerySource;
import dev.miniwal.database.internal.planner.Source.SetSource;
import dev.miniwal.database.internal.planner.Source.TableSource;
import dev.miniwal.database.internal.planner.Source.ValuesSource;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans the queries of one statement, once it is wholly bound. Each condition goes down as far as it can: through
 * joins, into subqueries and views, and at last into an index. A slot that a source does not fill is known from outside,
 * so the same rules serve a constant, the outer side of a join and a correlated subquery.
 */
public final class Planner {
    private final RowSlots slots;
    private final Joins joins;

    public Planner(RowSlots slots) {
        this.slots = slots;
        this.joins = new Joins(this, slots);
    }

    public Operator plan(QueryBlock block) {
        return plan(block, List.of());
    }

    public Operator plan(Source source, Scalar where) {
        return plan(source, Term.of(where));
    }

    private Operator plan(QueryBlock block, List<Term> pushed) {
        List<Term> terms = Term.concat(Term.of(block.where()), pushed);
        Operator sorted = inOrder(block, terms);
        Operator plan = sorted != null ? sorted : plan(block.source(), terms);
        BitSet filled = block.source().slots();
        QueryBlock.Grouping grouping = block.grouping();
        if (grouping != null) {
            plan = filtered(
                    new Aggregate(plan, grouping.keys(), grouping.calls(), slots.carried(filled)),
                    Term.of(grouping.having()));
            filled = RowSlots.union(
                    filled,
                    RowSlots.of(
                            grouping.calls().stream().map(AggregateCall::slot).toList()));
        }
        for (WindowCall window : block.windows()) {
            plan = new Window(plan, window, slots.carried(filled));
            filled = RowSlots.union(filled, RowSlots.range(window.inner().slot(), 1));
        }
        if (!block.generators().calls().isEmpty()) {
            plan = new ProjectSet(
                    plan, block.generators().calls(), block.generators().slots());
            filled = RowSlots.union(filled, RowSlots.of(block.generators().slots()));
        }
        return finish(block, plan, filled, sorted == null && !block.order().isEmpty());
    }

    /**
     * As in PostgreSQL, outputs that do something are computed after the sort, for the rows that are asked for. So are all
     * outputs of locked rows, which may turn out to have changed.
     */
    private Operator finish(QueryBlock block, Operator input, BitSet filled, boolean sorts) {
        BitSet keys = RowSlots.of(Stream.concat(block.order().stream().map(SortKey::value), block.distinctOn().stream())
                .map(key -> ((Field) key).slot())
                .toList());
        boolean locks = !block.locks().isEmpty();
        IntPredicate early = i -> block.distinct()
                || (locks
                        ? sorts && keys.get(block.slots().get(i))
                        : keys.get(block.slots().get(i))
                                || !sorts
                                || !block.values().get(i).isVolatile());
        IntPredicate late =
                locks ? i -> !early.test(i) || !block.values().get(i).isVolatile() : early.negate();
        Operator plan = projected(input, block, early);
        plan = block.distinct() ? new Distinct(plan, block.outputs()) : plan;
        if (sorts) {
            BitSet kept = RowSlots.of(block.slots());
            boolean dropsRows = locks || !block.distinctOn().isEmpty();
            plan = new Sort(
                    plan,
                    block.order(),
                    slots.carried(
                            locks || IntStream.range(0, block.values().size()).anyMatch(late)
                                    ? RowSlots.union(filled, kept)
                                    : kept),
                    dropsRows ? null : block.limit());
        }
        plan = block.distinctOn().isEmpty() ? plan : new Distinct(plan, block.distinctOn());
        plan = locks
                ? new LockRows(plan, block.locks(), recheck(block.source(), block.where()), slots.carried(filled))
                : plan;
        plan = projected(plan, block, late);
        return block.limit() == null ? plan : new Limit(plan, block.limit());
    }

    private static Operator projected(Operator input, QueryBlock block, IntPredicate which) {
        List<Integer> computed = IntStream.range(0, block.values().size())
                .filter(i -> which.test(i) && !block.values().get(i).equals(block.output(i)))
                .boxed()
                .toList();
        return computed.isEmpty()
                ? input
                : new Project(
                        input,
                        computed.stream().map(block.values()::get).toList(),
                        computed.stream().map(block.slots()::get).toList());
    }

    /** Reads one table in the order that is asked for, if its best index has it, or if a limit makes any index worth it. */
    private @Nullable Operator inOrder(QueryBlock block, List<Term> terms) {
        if (block.order().isEmpty()
                || block.grouping() != null
                || !block.windows().isEmpty()
                || !block.generators().calls().isEmpty()
                || !(block.source() instanceof TableSource table)) {
            return null;
        }
        List<SortKey> order = block.order().stream()
                .map(key -> new SortKey(
                        block.values().get(block.slots().indexOf(((Field) key.value()).slot())),
                        key.descending(),
                        key.nullsFirst()))
                .toList();
        KeyRanges best = Indexes.best(table, terms);
        if (best == null && terms.stream().anyMatch(term -> !term.readsOnly(table.slots()))) {
            return null;
        }
        Stream<KeyRanges> choices = best != null
                ? Stream.of(best)
                : Indexes.usable(table, terms)
                        .filter(ranges -> block.limit() != null
                                || ranges.index().definition().isPrimary());
        return choices.filter(ranges -> Indexes.gives(ranges, order))
                .findFirst()
                .map(ranges -> scan(table, ranges, terms))
                .orElse(null);
    }

    /** The rows of a source that meet all the terms. */
    Operator plan(Source source, List<Term> terms) {
        List<Term> rest = new ArrayList<>(terms);
        BitSet own = source.slots();
        List<Term> once =
                Term.take(rest, term -> !term.isVolatile() && !term.reads().intersects(own));
        Operator plan = source instanceof JoinSource join ? joins.plan(join, rest) : lookUp(source, rest);
        return once.isEmpty() ? plan : new OneTimeFilter(plan, Junction.and(Term.conditions(once)));
    }

    /** Equalities with outer values are served by an index or, for want of one, by a hash table. */
    private Operator lookUp(Source source, List<Term> terms) {
        BitSet own = source.slots();
        Term.Split split = Term.split(terms, own);
        KeyRanges ranges = Indexes.best(source, terms);
        boolean indexed = ranges != null
                && (ranges.pinsWholeKey()
                        || (!ranges.equalities().isEmpty() && Indexes.reads(ranges, reads -> !reads.isEmpty())));
        if (split.inside().isEmpty() || indexed || !source.outerSlots().isEmpty()) {
            return read(source, ranges, terms);
        }
        List<Term> correlated = new ArrayList<>(terms);
        List<Term> local = Term.take(correlated, term -> !term.isVolatile() && term.readsOnly(own));
        return filtered(
                new HashLookup(
                        read(source, Indexes.best(source, local), local),
                        split.inside(),
                        split.outside(),
                        slots.carried(own)),
                correlated);
    }

    private Operator read(Source source, @Nullable KeyRanges ranges, List<Term> terms) {
        QueryBlock block = inlined(source);
        if (block != null) {
            List<Term> outside = new ArrayList<>(terms);
            BitSet opaque = RowSlots.without(source.slots(), block.transparentSlots());
            return filtered(
                    plan(
                            block,
                            Term.take(
                                    outside,
                                    term -> !term.isVolatile() && !term.reads().intersects(opaque))),
                    outside);
        } else if (source instanceof TableSource table) {
            return scan(table, ranges, terms);
        } else if (source instanceof FunctionSource function) {
            return filtered(new FunctionScan(function.call(), function.first(), function.columns()), terms);
        } else if (source instanceof ValuesSource values) {
            return filtered(new Values(values.rows(), values.first()), terms);
        }
        return filtered(
                source instanceof CommonSource common
                        ? new CteScan(materialized(common.query()), common.columns())
                        : source instanceof Source.WrittenSource written
                                ? new WrittenScan(written.owner(), written.name(), written.columns())
                                : combine((SetSource) source),
                terms);
    }

    /** The query that a source stands for, if it is planned in place. */
    static @Nullable QueryBlock inlined(Source source) {
        return source instanceof QuerySource query
                ? query.block()
                : source instanceof CommonSource common && common.query().isInlined()
                        ? common.query().block()
                        : null;
    }

    private Operator scan(TableSource table, @Nullable KeyRanges ranges, List<Term> terms) {
        // The index answers for its equalities exactly. Its bounds let NULLs through.
        List<Term> rest = new ArrayList<>(terms);
        if (ranges != null) {
            rest.removeIf(term -> ranges.equalities().stream()
                    .anyMatch(bound -> bound.condition().equals(term.condition())));
        }
        return filtered(new TableScan(table.table(), table.alias(), table.first(), slots.used(), ranges), rest);
    }

    private Materialize materialized(CommonQuery query) {
        QueryBlock block = query.block();
        if (query.plan == null) {
            query.plan = new Materialize(
                    query.name(),
                    plan(block),
                    new Carried(block.outerSlots()),
                    block.outputSlots(),
                    new Carried(RowSlots.of(block.outputSlots())));
        }
        return query.plan;
    }

    private Operator combine(SetSource set) {
        List<Scalar> columns = List.copyOf(set.columns());
        List<Integer> targets = set.columns().stream().map(Field::slot).toList();
        List<Operator> inputs = IntStream.range(0, set.operands().size())
                .<Operator>mapToObj(i ->
                        new Project(plan(set.operands().get(i)), set.casts().get(i), targets))
                .toList();
        if (set.operator().equals("UNION")) {
            return set.all() ? new Append(inputs) : new Distinct(new Append(inputs), columns);
        }
        return new SetOp(
                set.all() ? inputs.get(0) : new Distinct(inputs.get(0), columns),
                inputs.get(1),
                set.operator().equals("INTERSECT"),
                columns);
    }

    static Operator filtered(Operator input, List<Term> terms) {
        return terms.isEmpty() ? input : new Filter(input, Junction.and(Term.conditions(terms)));
    }

    /** Tests a joined row again, after a newer version of some table's row has been put into it. */
    public BiPredicate<Object[], Execution> recheck(Source source, Scalar where) {
        return (row, run) -> stillJoins(source, row, run) && where.holds(row, run);
    }

    private boolean stillJoins(Source source, Object[] row, Execution run) {
        if (!(source instanceof JoinSource join) || join.keepsRight()) {
            return true;
        }
        if (!stillJoins(join.left(), row, run)) {
            return false;
        }
        boolean matches = stillJoins(join.right(), row, run) && join.on().holds(row, run);
        if (!matches && join.keepsLeft()) {
            slots.carried(join.right().slots()).clear(row);
        }
        return matches || join.keepsLeft();
    }
}
