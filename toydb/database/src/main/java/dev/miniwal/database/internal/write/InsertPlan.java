package dev.miniwal.database.internal.write;

import static dev.miniwal.database.internal.SqlState.SYNTAX_ERROR;

import dev.miniwal.database.internal.bind.Binder;
import dev.miniwal.database.internal.bind.Binding;
import dev.miniwal.database.internal.bind.FromBinder;
import dev.miniwal.database.internal.bind.QueryBinder;
import dev.miniwal.database.internal.bind.Scope;
import dev.miniwal.database.internal.expression.Cursor;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Field;
import dev.miniwal.database.internal.operator.Operator;
import dev.miniwal.database.internal.operator.Values;
import dev.miniwal.database.internal.plan.Plan;
import dev.miniwal.database.internal.plan.Plan.Outcome;
import dev.miniwal.database.internal.plan.Plan.ResultColumn;
import dev.miniwal.database.internal.planner.PlanText;
import dev.miniwal.database.internal.planner.QueryBlock;
import dev.miniwal.database.internal.planner.Source.TableSource;
import dev.miniwal.database.internal.syntax.Expression;
import dev.miniwal.database.internal.syntax.Query;
import dev.miniwal.database.internal.syntax.Query.ValuesList;
import dev.miniwal.database.internal.syntax.Statement.Insert;
import dev.miniwal.database.internal.table.TypedTable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An {@code INSERT} of values or of a query's rows. */
public final class InsertPlan implements Plan {
    private final Binding binding;
    private final DeferredChecks deferred;
    private final TypedTable table;
    private final Targets targets;
    private final List<Scalar> given = new ArrayList<>();
    private final List<Scalar> newRow;
    private final Operator input;
    private final @Nullable Upsert upsert;
    private final Returning returning;

    public InsertPlan(Insert insert, Scope outer, Binding binding, DeferredChecks deferred) {
        this.binding = binding;
        this.deferred = deferred;
        Scope base = new QueryBinder(binding).with(insert.with(), outer);
        table = binding.lookup().target(insert.table().name());
        targets = new Targets(table, binding);
        List<Integer> columns = targets.columns(insert.columns());
        Query query = insert.query();
        Supplier<Operator> planning = query == null
                ? () -> new Values(List.of(List.of()), 0)
                : query.isBare() && query.body() instanceof ValuesList values
                        ? values(insert, values, columns, base)
                        : query(insert, query, columns, base);
        newRow = targets.wholeRow(columns, given);
        FromBinder.Bound target = new FromBinder(binding, base, List.of()).table(table, insert.table());
        TableSource source = (TableSource) target.source();
        upsert = insert.onConflict() == null
                ? null
                : new Upsert(insert.onConflict(), source, target.scope(), targets, binding);
        returning = new Returning(insert.returning(), target.scope(), source.first(), binding);
        input = planning.get();
    }

    private Supplier<Operator> values(Insert insert, ValuesList values, List<Integer> columns, Scope base) {
        Binder binder = new Binder(binding, base, "VALUES");
        List<List<Scalar>> rows = new ArrayList<>();
        for (List<Expression> row : values.rows()) {
            QueryBinder.checkLength(row, values);
            checkCount(insert, columns, row.size());
            rows.add(IntStream.range(0, row.size())
                    .mapToObj(i -> targets.value(columns.get(i), row.get(i), binder, insert.overriding()))
                    .toList());
        }
        int first = binding.slots().size();
        rows.get(0)
                .forEach(value ->
                        given.add(new Field(value.type(), binding.slots().addUsed(sql -> "column"))));
        return () -> new Values(rows, first);
    }

    private Supplier<Operator> query(Insert insert, Query query, List<Integer> columns, Scope base) {
        QueryBlock block = new QueryBinder(binding).bindUnsettled(query, base);
        checkCount(insert, columns, block.names().size());
        for (int i = 0; i < block.names().size(); i++) {
            given.add(targets.given(
                    columns.get(i), QueryBinder.loosely(block, i), insert.overriding(), query.position()));
        }
        return () -> binding.planner().plan(block);
    }

    private static void checkCount(Insert insert, List<Integer> columns, int values) {
        if (values > columns.size() || values < insert.columns().size()) {
            throw SYNTAX_ERROR.error(
                    "INSERT has " + values + " expressions for " + columns.size() + " target columns",
                    insert.table().name().position());
        }
    }

    @Override
    public List<ResultColumn> columns() {
        return returning.columns();
    }

    @Override
    public Outcome start(Execution run) {
        run.context().checkWritable("INSERT");
        Object[] row = new Object[binding.slots().size()];
        TableWriter writer = new TableWriter(table, run.snapshot(), run);
        ForeignKeys keys = new ForeignKeys(binding.tables(), deferred, run);
        Returning.Results results = returning.start(run);
        for (Cursor rows = input.open(row, run); rows.next(); ) {
            Object[] written = Scalar.evaluateAll(newRow, row, run);
            if (upsert == null) {
                writer.insert(written);
                keys.changed(table, null, written);
            } else {
                written = upsert.write(written, writer, keys, row, run);
            }
            if (written != null) {
                results.add(written, row);
            }
        }
        WithPlan.finish(keys, run);
        return results.outcome("INSERT 0");
    }

    @Override
    public List<String> explain(ZoneId zone) {
        return PlanText.of("Insert on " + table.definition().name(), input, binding.slots(), zone);
    }
}
