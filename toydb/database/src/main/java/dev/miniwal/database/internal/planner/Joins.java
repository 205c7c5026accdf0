package dev.miniwal.database.internal.planner;

import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.expression.Scalar.Junction;
import dev.miniwal.database.internal.operator.Carried;
import dev.miniwal.database.internal.operator.HashJoin;
import dev.miniwal.database.internal.operator.KeyRanges;
import dev.miniwal.database.internal.operator.Memoize;
import dev.miniwal.database.internal.operator.NestedLoop;
import dev.miniwal.database.internal.operator.Operator;
import dev.miniwal.database.internal.planner.Source.JoinSource;
import dev.miniwal.database.internal.planner.Source.TableSource;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Plans joins: which conditions go to which side, and whether the second side is looked up or hashed. */
final class Joins {
    private final Planner planner;
    private final RowSlots slots;

    Joins(Planner planner, RowSlots slots) {
        this.planner = planner;
        this.slots = slots;
    }

    Operator plan(JoinSource join, List<Term> terms) {
        // A join under a correlated condition runs many times, and should not hash a whole table each time.
        boolean repeats = terms.stream().anyMatch(term -> !term.readsOnly(join.slots()));
        JoinSource simple = simplified(join, terms);
        return !simple.keepsLeft()
                ? inner(simple, terms, repeats)
                : simple.keepsRight() ? full(simple, terms) : left(simple, terms, repeats);
    }

    /** An outer join keeps no rows that a later condition is sure to reject. */
    private static JoinSource simplified(JoinSource join, List<Term> terms) {
        if (!join.keepsLeft()) {
            return join;
        }
        boolean keepsLeft =
                terms.stream().noneMatch(term -> term.rejectsNulls(join.right().slots()));
        boolean keepsRight = join.keepsRight()
                && terms.stream()
                        .noneMatch(term -> term.rejectsNulls(join.left().slots()));
        return JoinSource.of(join.left(), join.right(), keepsLeft, keepsRight, join.on());
    }

    private Operator inner(JoinSource join, List<Term> terms, boolean repeats) {
        List<Source> sources = new ArrayList<>();
        List<Term> pending = new ArrayList<>(terms);
        flatten(join, sources, pending);
        BitSet unjoined = (BitSet) join.slots().clone();
        BitSet joined = new BitSet();
        Operator plan = null;
        for (Source next : JoinOrder.of(sources, pending)) {
            unjoined.andNot(next.slots());
            List<Term> testable = Term.take(
                    pending, term -> !term.isVolatile() && !term.reads().intersects(unjoined));
            plan = plan == null ? planner.plan(next, testable) : join(plan, joined, next, testable, false, repeats);
            joined = RowSlots.union(joined, next.slots());
        }
        return Planner.filtered(requireNonNull(plan), pending);
    }

    private static void flatten(Source source, List<Source> sources, List<Term> terms) {
        Source simple = source instanceof JoinSource join ? simplified(join, terms) : source;
        if (simple instanceof JoinSource join && !join.keepsLeft()) {
            terms.addAll(Term.of(join.on()));
            flatten(join.left(), sources, terms);
            flatten(join.right(), sources, terms);
        } else {
            sources.add(simple);
        }
    }

    private Operator left(JoinSource join, List<Term> terms, boolean repeats) {
        List<Term> afterwards = new ArrayList<>(terms);
        BitSet right = join.right().slots();
        Operator left = planner.plan(
                join.left(),
                Term.take(
                        afterwards, term -> !term.isVolatile() && !term.reads().intersects(right)));
        return Planner.filtered(
                join(left, join.left().slots(), join.right(), Term.of(join.on()), true, repeats), afterwards);
    }

    private Operator full(JoinSource join, List<Term> terms) {
        Term.Split split = Term.split(Term.of(join.on()), join.right().slots());
        HashJoin.Side left = new HashJoin.Side(
                planner.plan(join.left(), List.of()),
                split.outside(),
                slots.carried(join.left().slots()),
                true);
        HashJoin.Side right = new HashJoin.Side(
                planner.plan(join.right(), List.of()),
                split.inside(),
                slots.carried(join.right().slots()),
                true);
        return Planner.filtered(new HashJoin(left, right, Junction.and(Term.conditions(split.rest()))), terms);
    }

    private Operator join(
            Operator left, BitSet leftSlots, Source right, List<Term> terms, boolean keepsLeft, boolean repeats) {
        BitSet rightSlots = right.slots();
        Carried carried = slots.carried(rightSlots);
        KeyRanges ranges = Indexes.best(right, terms);
        boolean hashable = !Term.split(
                        terms.stream()
                                .filter(term -> term.reads().intersects(leftSlots))
                                .toList(),
                        rightSlots)
                .inside()
                .isEmpty();
        boolean looksUp = ranges != null
                && Indexes.reads(ranges, leftSlots::intersects)
                && (!ranges.equalities().isEmpty() || !hashable);
        if (looksUp
                || right.outerSlots().intersects(leftSlots)
                || (repeats && hashable && right.outerSlots().isEmpty())) {
            Operator inner = planner.plan(right, terms);
            if (right instanceof TableSource
                    && ranges != null
                    && ranges.isSingle()
                    && terms.stream().noneMatch(Term::isVolatile)) {
                BitSet outer = RowSlots.without(
                        terms.stream().map(Term::reads).reduce(new BitSet(), RowSlots::union), rightSlots);
                inner = new Memoize(inner, new Carried(outer), carried);
            }
            return new NestedLoop(left, inner, keepsLeft, carried);
        }
        List<Term> connecting = new ArrayList<>(terms);
        Operator second = planner.plan(
                right,
                Term.take(
                        connecting, term -> !term.isVolatile() && !term.reads().intersects(leftSlots)));
        Term.Split split = Term.split(connecting, rightSlots);
        return new HashJoin(
                new HashJoin.Side(left, split.outside(), slots.carried(leftSlots), keepsLeft),
                new HashJoin.Side(second, split.inside(), carried, false),
                Junction.and(Term.conditions(split.rest())));
    }
}
