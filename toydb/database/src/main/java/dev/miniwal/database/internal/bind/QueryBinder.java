package dev.miniwal.database.internal.bind;

import static dev.miniwal.database.internal.SqlState.DUPLICATE_ALIAS;
import static dev.miniwal.database.internal.SqlState.SYNTAX_ERROR;
import static dev.miniwal.database.internal.SqlState.quote;
import static dev.miniwal.database.internal.SqlState.unsupported;

import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Field;
import dev.miniwal.database.internal.planner.CommonQuery;
import dev.miniwal.database.internal.planner.QueryBlock;
import dev.miniwal.database.internal.planner.Source;
import dev.miniwal.database.internal.planner.Source.SetSource;
import dev.miniwal.database.internal.planner.Source.ValuesSource;
import dev.miniwal.database.internal.syntax.Expression;
import dev.miniwal.database.internal.syntax.Expression.Star;
import dev.miniwal.database.internal.syntax.Query;
import dev.miniwal.database.internal.syntax.Query.CommonTable;
import dev.miniwal.database.internal.syntax.Query.Item;
import dev.miniwal.database.internal.syntax.Query.Select;
import dev.miniwal.database.internal.syntax.Query.SetOperation;
import dev.miniwal.database.internal.syntax.Query.ValuesList;
import dev.miniwal.database.internal.type.Base;
import dev.miniwal.database.internal.type.Ordering;
import dev.miniwal.database.internal.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Binds whole queries. {@code VALUES} and set operations become a source, of which the query then selects all. */
public final class QueryBinder {
    /** A query takes more of the stack than an expression does. */
    private static final int LEVELS_OF_QUERY = 3;

    private final Binding binding;
    private final Typing typing;

    public QueryBinder(Binding binding) {
        this.binding = binding;
        this.typing = binding.typing();
    }

    public QueryBlock bind(Query query, Scope outer) {
        return bind(query, outer, true);
    }

    /** A literal or parameter among its outputs is left without a type, for {@link #loosely} to pass on. */
    public QueryBlock bindUnsettled(Query query, Scope outer) {
        return bind(query, outer, false);
    }

    /** An output of an unsettled query. If it has no type yet, it takes that of the place where it goes. */
    public static Scalar loosely(QueryBlock block, int output) {
        return block.values().get(output).base() == Base.UNKNOWN
                ? block.values().get(output)
                : block.output(output);
    }

    private QueryBlock bind(Query query, Scope outer, boolean settles) {
        binding.nest(LEVELS_OF_QUERY, query.position());
        int effectsBefore = binding.effects;
        Scope scope = with(query.with(), outer);
        FromBinder from = new FromBinder(binding, scope, query.locking());
        Select select = query.body() instanceof Select written ? written : everything(query.position());
        FromBinder.Bound source = query.body() instanceof ValuesList values
                ? values(values, scope, query.position())
                : query.body() instanceof SetOperation set ? combine(set, query, scope) : from.bind(select.from());
        QueryBlock block = new SelectBinder(binding, query, select, from, source).bind(settles, effectsBefore);
        binding.nest(-LEVELS_OF_QUERY, 0);
        return block;
    }

    /** The scope of a statement, which has the queries of its {@code WITH} and no columns yet. */
    public Scope with(List<CommonTable> tables, Scope outer) {
        Scope scope = outer.nested();
        for (CommonTable table : tables) {
            String name = table.name().text();
            if (scope.level.commons.containsKey(name)) {
                throw DUPLICATE_ALIAS.error(
                        "WITH query name " + quote(name) + " specified more than once",
                        table.name().position());
            } else if (table.recursive()) {
                scope.level.commons.put(name, Optional.empty());
            }
            binding.countJoin();
            QueryBlock block = table.statement() instanceof Query query ? bind(query, scope) : written(table, scope);
            FromBinder.checkAliases(name, block.names().size(), table.columns());
            scope.level.commons.put(
                    name,
                    Optional.of(new Scope.Common(new CommonQuery(name, block, table.materialized()), table.columns())));
        }
        return scope;
    }

    private static Select everything(int position) {
        return new Select(
                false,
                List.of(),
                List.of(new Item(new Star(null, position), null)),
                List.of(),
                null,
                List.of(),
                null,
                Map.of());
    }

    /** A query of the rows that a statement within {@code WITH} has returned. */
    private QueryBlock written(CommonTable table, Scope scope) {
        String name = table.name().text();
        List<Scope.Variable> columns = new ArrayList<>();
        List<Integer> slots = new ArrayList<>();
        for (Type.Member column : binding.writesWithin().bind(table, scope)) {
            int slot = binding.slots().addUsed(sql -> name + "." + column.name());
            slots.add(slot);
            columns.add(new Scope.Variable(column.name(), new Field(column.type(), slot), null));
        }
        Select select = everything(table.name().position());
        FromBinder.Bound rows = new FromBinder.Bound(
                new Source.WrittenSource(table, name, slots), scope.over(new Scope.Range(name, columns)));
        return new SelectBinder(
                        binding,
                        Query.of(select, table.name().position()),
                        select,
                        new FromBinder(binding, scope, List.of()),
                        rows)
                .bind(true, binding.effects);
    }

    private FromBinder.Bound values(ValuesList values, Scope scope, int position) {
        Binder binder = new Binder(binding, scope, "VALUES");
        List<List<Scalar>> rows = new ArrayList<>();
        for (List<Expression> row : values.rows()) {
            checkLength(row, values);
            rows.add(new ArrayList<>(row.stream().map(binder::bind).toList()));
        }
        int first = binding.slots().size();
        List<Scope.Variable> columns = new ArrayList<>();
        for (int i = 0; i < rows.get(0).size(); i++) {
            int column = i;
            String name = "column" + (i + 1);
            Type type = Typing.common(
                    rows.stream().map(row -> row.get(column).type()).toList(), "VALUES", position);
            rows.forEach(row -> row.set(column, typing.cast(row.get(column), type, false)));
            columns.add(new Scope.Variable(name, new Field(type, binding.slots().add(sql -> name)), null));
        }
        return new FromBinder.Bound(
                new ValuesSource(rows, first, scope.level.outerSlots),
                scope.over(new Scope.Range("*VALUES*", columns)));
    }

    public static void checkLength(List<Expression> row, ValuesList values) {
        if (row.size() != values.rows().get(0).size()) {
            throw SYNTAX_ERROR.error(
                    "VALUES lists must all be the same length", row.get(0).position());
        }
    }

    private FromBinder.Bound combine(SetOperation set, Query query, Scope scope) {
        String operator = set.operator();
        List<QueryBlock> operands = new ArrayList<>();
        List<Type> types = new ArrayList<>();
        for (Query operand : set.operands()) {
            QueryBlock block = bindUnsettled(operand, scope);
            if (!operands.isEmpty() && block.names().size() != types.size()) {
                throw SYNTAX_ERROR.error(
                        "each " + operator + " query must have the same number of columns", operand.position());
            }
            for (int i = 0; i < block.names().size(); i++) {
                if (operands.isEmpty()) {
                    types.add(block.output(i).type());
                } else {
                    types.set(
                            i,
                            Typing.common(List.of(types.get(i), block.output(i).type()), operator, operand.position()));
                }
            }
            operands.add(block);
        }
        List<String> names = operands.get(0).names();
        List<List<Scalar>> casts = operands.stream()
                .map(block -> IntStream.range(0, types.size())
                        .mapToObj(i -> typing.cast(loosely(block, i), types.get(i), false))
                        .toList())
                .toList();
        List<Field> columns = IntStream.range(0, types.size())
                .mapToObj(i -> new Field(types.get(i), binding.slots().addUsed(sql -> names.get(i))))
                .toList();
        if (!set.all() || !operator.equals("UNION")) {
            types.forEach(type -> Ordering.require(type, query.position()));
        }
        if (!query.locking().isEmpty()) {
            throw unsupported("FOR UPDATE with " + operator).withPosition(query.position());
        }
        return new FromBinder.Bound(
                new SetSource(operator, set.all(), operands, casts, columns),
                scope.over(new Scope.Range("*" + operator + "*", FromBinder.variables(names, columns))));
    }
}
