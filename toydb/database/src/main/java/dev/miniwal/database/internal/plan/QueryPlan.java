package dev.miniwal.database.internal.plan;

import dev.miniwal.database.internal.bind.Binding;
import dev.miniwal.database.internal.bind.QueryBinder;
import dev.miniwal.database.internal.bind.Scope;
import dev.miniwal.database.internal.expression.Cursor;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.operator.Operator;
import dev.miniwal.database.internal.plan.Plan.Outcome;
import dev.miniwal.database.internal.plan.Plan.ResultColumn;
import dev.miniwal.database.internal.planner.PlanText;
import dev.miniwal.database.internal.planner.QueryBlock;
import dev.miniwal.database.internal.syntax.Query;
import java.time.ZoneId;
import java.util.List;

/** A query, which does its work as its rows are asked for. */
public final class QueryPlan implements Plan {
    private final Binding binding;
    private final QueryBlock block;
    private final Operator operator;
    private final List<Scalar> outputs;

    public QueryPlan(Query query, Binding binding) {
        this.binding = binding;
        this.block = new QueryBinder(binding).bind(query, Scope.empty());
        this.operator = binding.planner().plan(block);
        this.outputs = block.outputs();
    }

    @Override
    public List<ResultColumn> columns() {
        return ResultColumn.of(block.names(), outputs, binding);
    }

    @Override
    public Outcome start(Execution run) {
        if (binding.locksRows()) {
            run.context().checkWritable("SELECT FOR UPDATE");
        }
        Object[] row = new Object[binding.slots().size()];
        Cursor rows = operator.open(row, run);
        return new Outcome("SELECT", Outcome.AS_READ, () -> rows.next() ? Scalar.evaluateAll(outputs, row, run) : null);
    }

    @Override
    public List<String> explain(ZoneId zone) {
        return PlanText.of("", operator, binding.slots(), zone);
    }
}
