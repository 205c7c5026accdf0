package dev.miniwal.database.internal.planner;

import dev.miniwal.database.internal.expression.Cursor;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Subplan;
import dev.miniwal.database.internal.operator.Operator;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A subquery in an expression. It is planned at its first use, since by then the whole statement is bound. */
public final class LazySubplan implements Subplan {
    private final QueryBlock block;
    private final Planner planner;
    private @Nullable Operator plan;

    public LazySubplan(QueryBlock block, Planner planner) {
        this.block = block;
        this.planner = planner;
    }

    Operator plan() {
        plan = plan == null ? planner.plan(block) : plan;
        return plan;
    }

    @Override
    public Cursor open(Object[] row, Execution run) {
        return plan().open(row, run);
    }

    @Override
    public BitSet outerSlots() {
        return block.outerSlots();
    }

    @Override
    public boolean isVolatile() {
        return block.isVolatile();
    }
}
