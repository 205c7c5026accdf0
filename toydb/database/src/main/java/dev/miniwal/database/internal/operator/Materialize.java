package dev.miniwal.database.internal.operator;

import dev.miniwal.database.internal.expression.Cursor;
import dev.miniwal.database.internal.expression.Deparser;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.type.Footprint;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a {@code WITH} query once, and keeps its rows for all who read it. It runs again if an outer value changes. */
public record Materialize(String name, Operator input, Carried outerSlots, List<Integer> outputs, Carried ownSlots)
        implements Operator {
    private record Result(List<@Nullable Object> outer, List<Object[]> rows) {}

    /** The rows, each with the outputs in their order. */
    List<Object[]> rows(Object[] row, Execution run) {
        List<@Nullable Object> outer = Arrays.asList(outerSlots.save(row));
        if (run.kept(this) instanceof Result known && known.outer.equals(outer)) {
            return known.rows;
        }
        Execution.Account memory = run.account(this, "WITH");
        List<Object[]> rows = new ArrayList<>();
        // One reader has these very slots, and may be in the middle of a row.
        Object[] before = ownSlots.save(row);
        for (Cursor all = open(row, run); all.next(); ) {
            Object[] values = outputs.stream().map(slot -> row[slot]).toArray();
            memory.hold(Footprint.ofRow(values));
            rows.add(values);
        }
        ownSlots.restore(before, row);
        run.keep(this, new Result(outer, rows));
        return rows;
    }

    @Override
    public Cursor open(Object[] row, Execution run) {
        return input.open(row, run);
    }

    @Override
    public String describe(Deparser sql) {
        return "Materialize " + name;
    }

    @Override
    public List<Operator> inputs() {
        return List.of(input);
    }
}
