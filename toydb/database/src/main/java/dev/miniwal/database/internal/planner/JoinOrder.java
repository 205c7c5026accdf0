package dev.miniwal.database.internal.planner;

import dev.miniwal.database.internal.operator.KeyRanges;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.ToIntFunction;

/**
 * Orders the relations of inner joins, greedily and along their conditions.
 *
 * <p>It begins with the relation that an index narrows most. Failing that, it takes one that no other could look up by
 * a unique key, which in an ordinary schema is the child: going from there to its parents never multiplies rows. Each
 * next relation is the one that is cheapest to reach from those so far.
 */
final class JoinOrder {
    private enum Reach {
        UNCONNECTED,
        BY_CONDITION,
        BY_HASH,
        BY_INDEX,
        BY_UNIQUE_KEY
    }

    /** A relation, and the terms that mention it. */
    private record Item(Source source, BitSet slots, BitSet outerSlots, List<Term> terms) {}

    private final List<Item> remaining = new ArrayList<>();
    private final BitSet unjoined = new BitSet();
    private final BitSet joined = new BitSet();

    private JoinOrder(List<Source> sources, List<Term> terms) {
        for (Source source : sources) {
            BitSet slots = source.slots();
            remaining.add(new Item(
                    source,
                    slots,
                    source.outerSlots(),
                    terms.stream()
                            .filter(term -> !term.isVolatile() && term.reads().intersects(slots))
                            .toList()));
            unjoined.or(slots);
        }
    }

    static List<Source> of(List<Source> sources, List<Term> terms) {
        JoinOrder order = new JoinOrder(sources, terms);
        List<Source> chosen = new ArrayList<>();
        while (chosen.size() < sources.size()) {
            chosen.add(order.takeBest(chosen.isEmpty() ? order::meritAsFirst : order::meritAsNext));
        }
        return chosen;
    }

    /** A tie goes to the one that was written first. A lateral one waits for those that it reads. */
    private Source takeBest(ToIntFunction<Item> merit) {
        int best = 0;
        int bestMerit = -1;
        for (int i = 0; i < remaining.size(); i++) {
            int next = remaining.get(i).outerSlots.intersects(unjoined) ? -1 : merit.applyAsInt(remaining.get(i));
            if (next > bestMerit) {
                best = i;
                bestMerit = next;
            }
        }
        Item item = remaining.remove(best);
        unjoined.andNot(item.slots);
        joined.or(item.slots);
        return item.source;
    }

    private List<Term> testable(Item item) {
        BitSet others = RowSlots.without(unjoined, item.slots);
        return item.terms.stream()
                .filter(term -> !term.reads().intersects(others))
                .toList();
    }

    private int meritAsFirst(Item item) {
        List<Term> own = testable(item);
        KeyRanges alone = Indexes.best(item.source, own);
        if (alone != null) {
            return alone.pinsWholeKey() ? 8 : alone.equalities().isEmpty() ? 6 : 7;
        }
        KeyRanges fromOthers = Indexes.best(item.source, item.terms);
        return (fromOthers == null ? 4 : fromOthers.isSingle() ? 0 : 2) + (own.isEmpty() ? 0 : 1);
    }

    /** Among equals, one with a filter of its own comes first, since it drops rows. */
    private int meritAsNext(Item item) {
        List<Term> terms = testable(item);
        List<Term> connecting =
                terms.stream().filter(term -> term.reads().intersects(joined)).toList();
        KeyRanges ranges = Indexes.best(item.source, terms);
        Reach reach;
        if (ranges != null && ranges.isSingle()) {
            reach = Reach.BY_UNIQUE_KEY;
        } else if (ranges != null && !ranges.equalities().isEmpty() && Indexes.reads(ranges, joined::intersects)) {
            reach = Reach.BY_INDEX;
        } else if (!Term.split(connecting, item.slots).inside().isEmpty()) {
            reach = Reach.BY_HASH;
        } else {
            reach = connecting.isEmpty() && !item.outerSlots.intersects(joined)
                    ? Reach.UNCONNECTED
                    : Reach.BY_CONDITION;
        }
        return 2 * List.of(Reach.values()).indexOf(reach) + (terms.size() > connecting.size() ? 1 : 0);
    }
}
