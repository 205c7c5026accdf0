package dev.miniwal.database.internal.planner;

import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Call;
import dev.miniwal.database.internal.expression.Scalar.Field;
import dev.miniwal.database.internal.operator.AggregateCall;
import dev.miniwal.database.internal.operator.Limit;
import dev.miniwal.database.internal.operator.LockRows;
import dev.miniwal.database.internal.operator.SortKey;
import dev.miniwal.database.internal.operator.WindowCall;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One query, bound, with its clauses in the order that they apply in.
 *
 * @param values the outputs, and then the sort keys that are not among them
 * @param slots where each value goes. A plain column stays in the slot that it has
 * @param order its keys, like those of {@code distinctOn}, are fields in those slots
 * @param outerSlots the slots of enclosing queries that it reads
 */
public record QueryBlock(
        Source source,
        Scalar where,
        @Nullable Grouping grouping,
        List<WindowCall> windows,
        Generators generators,
        List<String> names,
        List<Scalar> values,
        List<Integer> slots,
        boolean distinct,
        List<SortKey> order,
        List<Scalar> distinctOn,
        List<LockRows.Target> locks,
        Limit.@Nullable Counts limit,
        BitSet outerSlots,
        boolean isVolatile) {
    public record Grouping(List<Scalar> keys, List<AggregateCall> calls, Scalar having) {}

    /** The functions in the select list that return rows. */
    public record Generators(List<Call> calls, List<Integer> slots) {}

    public List<Integer> outputSlots() {
        return slots.subList(0, names.size());
    }

    public Field output(int index) {
        return new Field(values.get(index).type(), slots.get(index));
    }

    public List<Scalar> outputs() {
        return IntStream.range(0, names.size()).<Scalar>mapToObj(this::output).toList();
    }

    /** The same rows with nothing computed for them, as far as that leaves their number alone. */
    public QueryBlock withoutOutputs() {
        return distinct || !distinctOn.isEmpty() || isVolatile
                ? this
                : new QueryBlock(
                        source,
                        where,
                        grouping,
                        windows,
                        generators,
                        List.of(),
                        List.of(),
                        List.of(),
                        false,
                        List.of(),
                        List.of(),
                        locks,
                        limit,
                        outerSlots,
                        false);
    }

    /** The slots about which a condition may as well be tested inside the query as after it. */
    BitSet transparentSlots() {
        if (limit != null || isVolatile || !windows.isEmpty() || !distinctOn.isEmpty()) {
            return new BitSet();
        }
        return grouping == null
                ? source.slots()
                : RowSlots.of(grouping.keys.stream()
                        .filter(Field.class::isInstance)
                        .map(key -> ((Field) key).slot())
                        .toList());
    }
}
