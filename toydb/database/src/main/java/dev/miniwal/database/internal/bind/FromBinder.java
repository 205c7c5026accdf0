package dev.miniwal.database.internal.bind;

import static dev.miniwal.database.internal.SqlState.DUPLICATE_COLUMN;
import static dev.miniwal.database.internal.SqlState.INVALID_COLUMN_REFERENCE;
import static dev.miniwal.database.internal.SqlState.UNDEFINED_COLUMN;
import static dev.miniwal.database.internal.SqlState.WRONG_OBJECT_TYPE;
import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.SqlState;
import dev.miniwal.database.internal.catalog.Definition;
import dev.miniwal.database.internal.catalog.Sequence;
import dev.miniwal.database.internal.catalog.StoredSql;
import dev.miniwal.database.internal.catalog.Table;
import dev.miniwal.database.internal.catalog.View;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Call;
import dev.miniwal.database.internal.expression.Scalar.Constant;
import dev.miniwal.database.internal.expression.Scalar.Field;
import dev.miniwal.database.internal.expression.Scalar.Junction;
import dev.miniwal.database.internal.expression.Scalar.Pick;
import dev.miniwal.database.internal.function.Routine;
import dev.miniwal.database.internal.function.SequenceFunctions;
import dev.miniwal.database.internal.planner.QueryBlock;
import dev.miniwal.database.internal.planner.Source;
import dev.miniwal.database.internal.planner.Source.CommonSource;
import dev.miniwal.database.internal.planner.Source.FunctionSource;
import dev.miniwal.database.internal.planner.Source.JoinSource;
import dev.miniwal.database.internal.planner.Source.QuerySource;
import dev.miniwal.database.internal.planner.Source.TableSource;
import dev.miniwal.database.internal.planner.Source.ValuesSource;
import dev.miniwal.database.internal.syntax.Parser;
import dev.miniwal.database.internal.syntax.Query;
import dev.miniwal.database.internal.syntax.Query.Alias;
import dev.miniwal.database.internal.syntax.Query.DerivedTable;
import dev.miniwal.database.internal.syntax.Query.From;
import dev.miniwal.database.internal.syntax.Query.FunctionTable;
import dev.miniwal.database.internal.syntax.Query.JoinedTable;
import dev.miniwal.database.internal.syntax.Query.Locking;
import dev.miniwal.database.internal.syntax.Query.NamedTable;
import dev.miniwal.database.internal.syntax.Statement.Name;
import dev.miniwal.database.internal.syntax.Statement.QualifiedName;
import dev.miniwal.database.internal.table.TypedTable;
import dev.miniwal.database.internal.type.Comparing;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.sql.SqlException;
import dev.miniwal.storage.spi.lock.LockMode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Binds the {@code FROM} of one query. */
public final class FromBinder {
    /** A source, and the names that it brings. */
    public record Bound(Source source, Scope scope) {}

    private final Binding binding;
    private final Scope base;
    private final List<Locking> locking;
    private final List<TableSource> tables = new ArrayList<>();

    /** The scope is the query's own, with no columns yet. */
    public FromBinder(Binding binding, Scope base, List<Locking> locking) {
        this.binding = binding;
        this.base = base;
        this.locking = locking;
    }

    /** The tables that it has bound. */
    List<TableSource> tables() {
        return tables;
    }

    public Bound bind(List<From> items) {
        return items.isEmpty()
                ? new Bound(ValuesSource.oneEmptyRow(), base)
                : crossed(item(items.get(0), base), items.subList(1, items.size()));
    }

    /** Joins more items to one, with no condition. */
    public Bound crossed(Bound first, List<From> items) {
        Bound all = first;
        for (From item : items) {
            binding.countJoin();
            Bound next = item(item, all.scope);
            all = new Bound(
                    JoinSource.of(all.source, next.source, false, false, Constant.TRUE), all.scope.plus(next.scope));
        }
        return all;
    }

    /** A function, or a subquery that says {@code LATERAL}, may read the items before it. */
    private Bound item(From item, Scope before) {
        if (item instanceof NamedTable table) {
            return named(table);
        } else if (item instanceof FunctionTable function) {
            return function(new Calls(new Binder(binding, before, "FROM"), function.call()).plain(), function);
        } else if (item instanceof DerivedTable derived) {
            QueryBlock block =
                    subquery(derived.query(), aliasOf(derived.alias(), ""), derived.lateral() ? before : base);
            return bound(new QuerySource(block), "", derived.alias(), variables(block.names(), block.outputs()));
        }
        binding.countJoin();
        return join((JoinedTable) item, before);
    }

    /** {@code FOR UPDATE} reaches into subqueries and views. */
    private QueryBlock subquery(Query query, String alias, Scope outer) {
        List<Locking> all = new ArrayList<>(query.locking());
        lockingOf(alias).forEach(clause -> all.add(new Locking(clause.strength(), clause.ifBusy(), List.of())));
        return new QueryBinder(binding)
                .bind(
                        new Query(
                                query.with(),
                                query.body(),
                                query.orderBy(),
                                query.limit(),
                                query.offset(),
                                all,
                                query.position()),
                        outer);
    }

    List<Locking> lockingOf(String alias) {
        return locking.stream()
                .filter(clause -> clause.tables().isEmpty()
                        || clause.tables().stream().anyMatch(name -> name.text().equals(alias)))
                .toList();
    }

    private Bound named(NamedTable written) {
        QualifiedName name = written.name();
        String alias = aliasOf(written.alias(), name.text());
        Scope.Common common = base.common(name);
        String system = binding.lookup().systemRelation(name);
        if (common != null) {
            return common(common, written);
        } else if (system != null) {
            String sql = binding.context().views().queryOf(system);
            if (sql == null) {
                return computed(binding.context().views().overloads(system).get(0), written);
            }
            QueryBlock block = binding.within(
                    StoredSql.of(sql), () -> new QueryBinder(binding).bind(Parser.query(sql), Scope.empty()));
            return bound(
                    new QuerySource(block), name.text(), written.alias(), variables(block.names(), block.outputs()));
        }
        Definition found = binding.lookup()
                .relation(name, lockingOf(alias).isEmpty() ? LockMode.ACCESS_SHARE : LockMode.ROW_SHARE);
        if (found instanceof Table) {
            return table(binding.tables().get(found.oid()), written);
        } else if (found instanceof View view) {
            return view(view, written);
        } else if (found instanceof Sequence sequence) {
            return computed(SequenceFunctions.asRelation(sequence), written);
        }
        throw WRONG_OBJECT_TYPE.error(quote(name.text()) + " is an index", name.position());
    }

    public Bound table(TypedTable table, NamedTable written) {
        Table definition = table.definition();
        String alias = aliasOf(written.alias(), written.name().text());
        int first = binding.addSlots(definition, alias);
        TableSource source = new TableSource(
                table,
                alias,
                first,
                definition.indexes().stream()
                        .map(index -> TypedTable.bind(
                                definition, index, first, sql -> binding.stored(definition, sql, first)))
                        .toList());
        tables.add(source);
        Bound named = bound(
                source,
                alias,
                written.alias(),
                binding.range(definition, alias, first).columns());
        return new Bound(source, named.scope().hiding(RowIdentity.of(first + table.width())));
    }

    private Bound view(View view, NamedTable written) {
        QueryBlock block;
        try {
            block = binding.within(
                    view.query(),
                    () -> subquery(
                            Parser.query(view.query().sql()),
                            aliasOf(written.alias(), written.name().text()),
                            Scope.empty()));
        } catch (SqlException e) {
            throw e.withPosition(written.name().position());
        }
        List<Scope.Variable> variables = new ArrayList<>();
        binding.lookup().columnsOf(view.oid(), view.columns()).forEach((column, name) -> {
            Binding.Origin origin = new Binding.Origin(view.oid(), column, name);
            binding.setOrigin(block.slots().get(column), origin);
            variables.add(new Scope.Variable(name, block.output(column), origin));
        });
        return bound(new QuerySource(block), written.name().text(), written.alias(), variables);
    }

    private Bound common(Scope.Common common, NamedTable written) {
        QueryBlock block = common.query().block();
        if (block.source() instanceof Source.WrittenSource && block.names().isEmpty()) {
            throw SqlState.FEATURE_NOT_SUPPORTED.error(
                    "WITH query " + quote(written.name().text()) + " has no RETURNING",
                    written.name().position());
        }
        List<Scalar> columns = new ArrayList<>(block.outputs());
        if (!common.query().use()) {
            for (int i = 0; i < columns.size(); i++) {
                String name = aliasOf(written.alias(), written.name().text()) + "."
                        + block.names().get(i);
                columns.set(i, new Field(columns.get(i).type(), binding.slots().add(sql -> name)));
            }
        }
        Source source = new CommonSource(
                common.query(),
                columns.stream().map(column -> ((Field) column).slot()).toList());
        return bound(
                source,
                written.name().text(),
                written.alias(),
                renamed(written.name().text(), variables(block.names(), columns), common.aliases()));
    }

    private Bound computed(Routine relation, NamedTable written) {
        return scan(
                new Call(Type.recordOf(relation.results()), relation, List.of(), List.of()),
                relation.results(),
                false,
                written.name().text(),
                written.alias());
    }

    private Bound function(Call call, FunctionTable written) {
        String name = written.call().name().substring(written.call().name().indexOf('.') + 1);
        String only = call.routine().results().get(0).name();
        List<Type.Member> columns = call.routine().results().size() > 1
                ? call.type().members()
                : List.of(new Type.Member(
                        only.equals(call.routine().name()) ? aliasOf(written.alias(), name) : only, call.type()));
        return scan(call, columns, written.ordinality(), name, written.alias());
    }

    private Bound scan(Call call, List<Type.Member> columns, boolean ordinality, String name, Alias alias) {
        int first = binding.slots().size();
        List<Scope.Variable> variables = new ArrayList<>();
        for (Type.Member column : Stream.concat(columns.stream(), Stream.of(new Type.Member("ordinality", Type.BIGINT)))
                .toList()) {
            variables.add(new Scope.Variable(
                    column.name(),
                    new Field(column.type(), binding.slots().add(sql -> aliasOf(alias, name) + "." + column.name())),
                    null));
        }
        return bound(
                new FunctionSource(call, first, columns.size()),
                name,
                alias,
                variables.subList(0, columns.size() + (ordinality ? 1 : 0)));
    }

    private Bound join(JoinedTable join, Scope before) {
        Bound left = item(join.left(), before);
        Bound right = item(join.right(), before.plus(left.scope));
        if (join.keepsRight() && right.source.outerSlots().intersects(left.source.slots())) {
            throw INVALID_COLUMN_REFERENCE.error("a LATERAL item cannot read the other side of a RIGHT or FULL join");
        }
        Scope both = left.scope.plus(right.scope);
        Binder binder = new Binder(binding, both, "JOIN conditions");
        List<Name> using = !join.natural()
                ? join.using()
                : left.scope.columns().stream()
                        .map(Scope.Variable::name)
                        .filter(right.scope::has)
                        .map(name -> new Name(name, 0))
                        .toList();
        List<Scalar> conditions = new ArrayList<>(Junction.termsOf(binder.condition(join.on())));
        List<Scope.Variable> columns = new ArrayList<>();
        Set<String> merged = new HashSet<>();
        for (Name name : using) {
            if (!merged.add(name.text())) {
                throw DUPLICATE_COLUMN.error(
                        "column name " + quote(name.text()) + " appears more than once in USING clause",
                        name.position());
            }
            List<Scalar> sides =
                    List.of(binder.use(shared(left, name, "left")), binder.use(shared(right, name, "right")));
            Type type = Typing.common(Typing.typesOf(sides), "JOIN/USING", name.position());
            conditions.add(binding.typing().compare(Comparing.EQUAL, sides.get(0), sides.get(1), name.position()));
            List<Scalar> cast = binding.typing().castAll(sides, type);
            boolean fromRight = join.keepsRight()
                    || (!join.keepsLeft()
                            && !cast.get(0).equals(sides.get(0))
                            && cast.get(1).equals(sides.get(1)));
            columns.add(new Scope.Variable(
                    name.text(),
                    join.keepsLeft() && join.keepsRight() ? new Pick(type, 0, cast) : cast.get(fromRight ? 1 : 0),
                    null));
        }
        both.columns().stream()
                .filter(column -> !merged.contains(column.name()))
                .forEach(columns::add);
        Source source =
                JoinSource.of(left.source, right.source, join.keepsLeft(), join.keepsRight(), Junction.and(conditions));
        return join.alias().table() == null
                ? new Bound(source, both.withColumns(columns))
                : bound(source, "", join.alias(), columns);
    }

    private static Scope.Variable shared(Bound side, Name name, String which) {
        Scope.Variable column = Scope.only(side.scope.columns(), name.text(), name.position());
        if (column == null) {
            throw UNDEFINED_COLUMN.error(
                    "column " + quote(name.text()) + " specified in USING clause does not exist in " + which + " table",
                    name.position());
        }
        return column;
    }

    private Bound bound(Source source, String name, Alias alias, List<Scope.Variable> columns) {
        String table = aliasOf(alias, name);
        return new Bound(source, base.over(new Scope.Range(table, renamed(table, columns, alias.columns()))));
    }

    /** Aliases go by position, so stored SQL must remember each column that has one. */
    private List<Scope.Variable> renamed(String table, List<Scope.Variable> columns, List<Name> aliases) {
        checkAliases(table, columns.size(), aliases);
        List<Scope.Variable> renamed = new ArrayList<>(columns);
        for (int i = 0; i < aliases.size(); i++) {
            Optional.ofNullable(columns.get(i).origin()).ifPresent(binding.lookup()::use);
            renamed.set(
                    i,
                    new Scope.Variable(
                            aliases.get(i).text(),
                            columns.get(i).value(),
                            columns.get(i).origin()));
        }
        return renamed;
    }

    static void checkAliases(String table, int columns, List<Name> aliases) {
        if (aliases.size() > columns) {
            throw INVALID_COLUMN_REFERENCE.error(
                    quote(table) + " has " + columns + " columns but " + aliases.size() + " are named");
        }
    }

    static List<Scope.Variable> variables(List<String> names, List<? extends Scalar> values) {
        return IntStream.range(0, names.size())
                .mapToObj(i -> new Scope.Variable(names.get(i), values.get(i), null))
                .toList();
    }

    private static String aliasOf(Alias alias, String otherwise) {
        return alias.table() == null ? otherwise : alias.table().text();
    }
}
