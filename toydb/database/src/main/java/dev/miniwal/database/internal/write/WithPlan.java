package dev.miniwal.database.internal.write;

import dev.miniwal.database.internal.bind.Binding;
import dev.miniwal.database.internal.bind.Scope;
import dev.miniwal.database.internal.bind.WritesWithin;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.function.Rows;
import dev.miniwal.database.internal.plan.Plan;
import dev.miniwal.database.internal.plan.QueryPlan;
import dev.miniwal.database.internal.syntax.Query;
import dev.miniwal.database.internal.syntax.Query.CommonTable;
import dev.miniwal.database.internal.syntax.Statement;
import dev.miniwal.database.internal.syntax.Statement.Change;
import dev.miniwal.database.internal.syntax.Statement.Insert;
import dev.miniwal.database.internal.syntax.Statement.Write;
import dev.miniwal.database.internal.type.Footprint;
import dev.miniwal.database.internal.type.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A statement whose {@code WITH} writes. Each write runs to its end, read or not, and then the statement itself. They
 * share one snapshot, so none sees another's changes but by {@code RETURNING}, and foreign keys are checked after all.
 */
public final class WithPlan implements Plan {
    private record Step(CommonTable table, Plan plan) {}

    private record Unfinished(List<ForeignKeys> keys) {}

    private final List<Step> steps = new ArrayList<>();
    private final Plan main;

    private WithPlan(Statement statement, List<CommonTable> with, Binding binding, DeferredChecks deferred) {
        binding.planWritesBy((table, scope) -> {
            if (with.stream().noneMatch(own -> own.name().equals(table.name()))) {
                return WritesWithin.REFUSED.bind(table, scope);
            }
            Plan plan = single(table.statement(), scope, binding, deferred);
            steps.add(new Step(table, plan));
            return plan.columns().stream()
                    .map(column -> new Type.Member(column.name(), column.type()))
                    .toList();
        });
        main = single(statement, Scope.empty(), binding, deferred);
    }

    /** The plan of any query or write. */
    public static Plan of(Statement statement, Binding binding, DeferredChecks deferred) {
        List<CommonTable> with = statement instanceof Query query ? query.with() : ((Write) statement).with();
        return with.stream().anyMatch(table -> table.statement() instanceof Write)
                ? new WithPlan(statement, with, binding, deferred)
                : single(statement, Scope.empty(), binding, deferred);
    }

    private static Plan single(Statement statement, Scope outer, Binding binding, DeferredChecks deferred) {
        if (statement instanceof Query query) {
            return new QueryPlan(query, binding);
        }
        return statement instanceof Insert insert
                ? new InsertPlan(insert, outer, binding, deferred)
                : new ChangePlan((Change) statement, outer, binding, deferred);
    }

    /** Acts on a write's foreign keys once its whole statement has run, which is at once unless it is one of these. */
    static void finish(ForeignKeys keys, Execution run) {
        if (run.kept(Unfinished.class) instanceof Unfinished unfinished) {
            unfinished.keys.add(keys);
        } else {
            keys.finish();
        }
    }

    @Override
    public List<ResultColumn> columns() {
        return main.columns();
    }

    @Override
    public Outcome start(Execution run) {
        Unfinished unfinished = new Unfinished(new ArrayList<>());
        run.keep(Unfinished.class, unfinished);
        for (Step step : steps) {
            run.keep(step.table, readAll(step.plan.start(run), row -> {}));
        }
        Outcome outcome = main.start(run);
        if (outcome.count() == Outcome.AS_READ) {
            // As with RETURNING, no row is shown before the statement is sure to succeed.
            Execution.Account memory = run.account(this, "a query that writes");
            List<Object[]> rows = readAll(outcome, row -> memory.hold(Footprint.ofRow(row)));
            outcome = new Outcome(outcome.command(), rows.size(), Rows.of(rows));
        }
        unfinished.keys.forEach(ForeignKeys::finish);
        return outcome;
    }

    private static List<Object[]> readAll(Outcome outcome, Consumer<Object[]> each) {
        List<Object[]> rows = new ArrayList<>();
        for (Object[] row = outcome.rows().next();
                row != null;
                row = outcome.rows().next()) {
            each.accept(row);
            rows.add(row);
        }
        return rows;
    }

    @Override
    public List<String> explain(ZoneId zone) {
        return Stream.concat(steps.stream().map(Step::plan), Stream.of(main))
                .flatMap(plan -> plan.explain(zone).stream())
                .toList();
    }
}
