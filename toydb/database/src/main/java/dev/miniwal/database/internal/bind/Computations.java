package dev.miniwal.database.internal.bind;

import static dev.miniwal.database.internal.SqlState.GROUPING_ERROR;
import static dev.miniwal.database.internal.SqlState.UNDEFINED_OBJECT;
import static dev.miniwal.database.internal.SqlState.WINDOWING_ERROR;
import static dev.miniwal.database.internal.SqlState.quote;
import static dev.miniwal.database.internal.SqlState.unsupported;

import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Call;
import dev.miniwal.database.internal.expression.Scalar.Field;
import dev.miniwal.database.internal.operator.AggregateCall;
import dev.miniwal.database.internal.operator.SortKey;
import dev.miniwal.database.internal.operator.WindowCall;
import dev.miniwal.database.internal.syntax.Expression.Frame;
import dev.miniwal.database.internal.syntax.Expression.Over;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/** The aggregates, window functions and functions that return rows of one query. Each gets a slot for its value. */
final class Computations {
    final List<AggregateCall> aggregates = new ArrayList<>();
    final List<WindowCall> windows = new ArrayList<>();
    final List<Call> generators = new ArrayList<>();
    final List<Integer> generatorSlots = new ArrayList<>();
    private final Map<List<Object>, Field> known = new HashMap<>();
    private final Binding binding;
    private final Map<String, Over> namedWindows;

    Computations(Binding binding, Map<String, Over> namedWindows) {
        this.binding = binding;
        this.namedWindows = namedWindows;
    }

    /** The same call twice is computed once. */
    private Field slotFor(Call call, List<Object> identity, IntConsumer add) {
        return known.computeIfAbsent(identity, none -> {
            int slot = binding.slots().addUsed(sql -> sql.sql(call));
            add.accept(slot);
            return new Field(call.type(), slot);
        });
    }

    Scalar aggregate(Call call, boolean distinct, List<SortKey> order, Scalar filter) {
        return slotFor(
                call,
                List.of(call, distinct, order, filter),
                slot -> aggregates.add(new AggregateCall(call, distinct, order, filter, slot)));
    }

    Scalar window(Call call, Scalar filter, List<Scalar> partitionBy, List<SortKey> orderBy, Frame frame) {
        return slotFor(call, List.of(call, filter, partitionBy, orderBy, frame), slot -> {
            binding.countJoin();
            windows.add(new WindowCall(
                    new AggregateCall(call, false, List.of(), filter, slot), partitionBy, orderBy, frame));
        });
    }

    Scalar generator(Call call) {
        return slotFor(call, List.of(call), slot -> {
            generators.add(call);
            generatorSlots.add(slot);
        });
    }

    /** Adds to a window what the named one that it builds on says. */
    Over complete(Over over) {
        Over whole = over;
        for (int steps = 0; whole.base() != null; steps++) {
            Over base = namedWindows.get(whole.base().text());
            if (base == null || steps > namedWindows.size()) {
                throw UNDEFINED_OBJECT.error(
                        "window " + quote(whole.base().text()) + " does not exist",
                        whole.base().position());
            } else if (!whole.partitionBy().isEmpty()
                    || (!whole.orderBy().isEmpty() && !base.orderBy().isEmpty())) {
                throw WINDOWING_ERROR.error(
                        "cannot override a clause of window "
                                + quote(whole.base().text()),
                        whole.base().position());
            }
            whole = new Over(
                    base.base(),
                    base.partitionBy(),
                    whole.orderBy().isEmpty() ? base.orderBy() : whole.orderBy(),
                    whole.frame() == null ? base.frame() : whole.frame());
        }
        return whole;
    }

    /** Refuses a key of {@code GROUP BY} that is an output with one of these in it. */
    void checkAbsentFrom(Scalar key, int position) {
        BitSet reads = key.reads();
        if (aggregates.stream().anyMatch(call -> reads.get(call.slot()))) {
            throw GROUPING_ERROR.error("aggregate functions are not allowed in GROUP BY", position);
        } else if (windows.stream().anyMatch(call -> reads.get(call.inner().slot()))) {
            throw WINDOWING_ERROR.error("window functions are not allowed in GROUP BY", position);
        } else if (generatorSlots.stream().anyMatch(reads::get)) {
            throw unsupported("a function that returns rows, in GROUP BY,").withPosition(position);
        }
    }

    /** All that is evaluated after grouping, besides the outputs. */
    Stream<Scalar> afterGrouping() {
        return Stream.concat(
                generators.stream(),
                windows.stream()
                        .flatMap(window -> Stream.of(
                                        Stream.of(
                                                window.inner().call(),
                                                window.inner().filter()),
                                        window.partitionBy().stream(),
                                        window.orderBy().stream().map(SortKey::value))
                                .flatMap(some -> some)));
    }
}
