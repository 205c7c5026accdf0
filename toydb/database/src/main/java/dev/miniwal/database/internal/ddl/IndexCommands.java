package dev.miniwal.database.internal.ddl;

import static dev.miniwal.database.internal.SqlState.INVALID_OBJECT_DEFINITION;
import static dev.miniwal.database.internal.SqlState.INVALID_TABLE_DEFINITION;
import static dev.miniwal.database.internal.SqlState.TOO_MANY_COLUMNS;
import static dev.miniwal.database.internal.SqlState.UNDEFINED_OBJECT;
import static dev.miniwal.database.internal.SqlState.quote;
import static dev.miniwal.database.internal.SqlState.unsupported;

import dev.miniwal.database.internal.bind.Binder;
import dev.miniwal.database.internal.bind.Binding;
import dev.miniwal.database.internal.bind.Outputs;
import dev.miniwal.database.internal.catalog.CatalogWriter;
import dev.miniwal.database.internal.catalog.Index;
import dev.miniwal.database.internal.catalog.PlainTables;
import dev.miniwal.database.internal.catalog.StoredSql;
import dev.miniwal.database.internal.catalog.Table;
import dev.miniwal.database.internal.catalog.Title;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Call;
import dev.miniwal.database.internal.expression.Scalar.Cast;
import dev.miniwal.database.internal.function.Routine;
import dev.miniwal.database.internal.syntax.Ddl.CreateIndex;
import dev.miniwal.database.internal.syntax.Ddl.IndexKey;
import dev.miniwal.database.internal.syntax.Ddl.KeyClause;
import dev.miniwal.database.internal.syntax.Ddl.Written;
import dev.miniwal.database.internal.syntax.Expression;
import dev.miniwal.database.internal.syntax.Expression.Reference;
import dev.miniwal.database.internal.syntax.ObjectKind;
import dev.miniwal.database.internal.syntax.Statement.Name;
import dev.miniwal.database.internal.table.Keys;
import dev.miniwal.database.internal.table.TypedIndex;
import dev.miniwal.database.internal.table.TypedTable;
import dev.miniwal.database.internal.type.Base;
import dev.miniwal.database.internal.type.Casts;
import dev.miniwal.database.internal.type.Ordering;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.internal.write.TableWriter;
import dev.miniwal.storage.spi.Snapshot;
import dev.miniwal.storage.spi.lock.LockMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes indexes, for {@code CREATE INDEX} and for keys. */
final class IndexCommands {
    private static final int MAX_KEYS = 32;

    private final Definer definer;

    IndexCommands(Definer definer) {
        this.definer = definer;
    }

    /** Writers wait while it is built, and readers go on. */
    void create(CreateIndex create) {
        Table table = (Table) definer.require(create.table(), ObjectKind.TABLE, LockMode.SHARE_ROW_EXCLUSIVE);
        StoredSql condition = create.condition() == null ? null : store(table, create.condition(), true);
        List<Index.Key> keys = new ArrayList<>();
        List<String> names = new ArrayList<>();
        for (IndexKey key : create.keys()) {
            Expression value = key.value().tree();
            int column = value instanceof Reference name && name.table() == null
                    ? table.require(new Name(name.column(), name.position()))
                    : -1;
            keys.add(new Index.Key(
                    column, column < 0 ? store(table, key.value(), false) : null, key.descending(), key.nullsFirst()));
            String name = Outputs.nameOf(value, Map.of()).replace("?column?", "expr");
            names.add(IntStream.iterate(0, i -> i + 1)
                    .mapToObj(i -> name + (i == 0 ? "" : i))
                    .filter(numbered -> !names.contains(numbered))
                    .findFirst()
                    .orElseThrow());
        }
        checkKeys(table, keys);
        List<Integer> included = table.require(create.included());
        names.addAll(Definer.namesOf(table, included));
        int schema = table.title().schema();
        if (create.name() == null || definer.claim(schema, create.name(), ObjectKind.INDEX, create.ifNotExists())) {
            Title title = new Title(
                    definer.writer.newOid(),
                    schema,
                    create.name() != null ? create.name() : definer.claimMemberName(table, names, "idx"));
            build(new Index(
                    title,
                    table.oid(),
                    create.unique() ? Index.Role.UNIQUE : Index.Role.PLAIN,
                    null,
                    keys,
                    included,
                    create.nullsDistinct(),
                    condition));
        }
    }

    private StoredSql store(Table table, Written<Expression> written, boolean isCondition) {
        Binding binding = definer.binding();
        Binder binder = Definer.over(table, binding, "an index");
        Scalar value = isCondition ? binder.condition(written.tree()) : binder.bind(written.tree());
        checkValue(value);
        return binding.lookup().store(written.sql());
    }

    static void checkValue(Scalar value) {
        if (value.contains(part -> part instanceof Call call
                ? call.routine().kind() != Routine.Kind.IMMUTABLE
                : part instanceof Cast cast
                        && Casts.dependsOnSession(cast.operand().type(), cast.type()))) {
            throw INVALID_OBJECT_DEFINITION.error("functions in an index must be marked IMMUTABLE");
        }
        checkType(value.type());
    }

    private static void checkType(Type type) {
        if (!Keys.canHold(type) || type.base() == Base.UNKNOWN) {
            throw Ordering.exists(type)
                    ? unsupported("an index on type " + type)
                    : UNDEFINED_OBJECT.error(
                            "data type " + type + " has no default operator class for access method \"btree\"");
        }
    }

    private static void checkKeys(Table table, List<Index.Key> keys) {
        if (keys.size() > MAX_KEYS) {
            throw TOO_MANY_COLUMNS.error("cannot use more than " + MAX_KEYS + " columns in an index");
        }
        keys.stream()
                .filter(key -> key.column() >= 0)
                .forEach(key -> checkType(table.columns().get(key.column()).type()));
    }

    /** The index of a constraint, with its name taken. Only the primary key of a new table has derived oids. */
    Index forKey(Table table, KeyClause key, boolean withNewTable) {
        List<Integer> columns = table.require(key.columns());
        List<Integer> included = table.require(key.included());
        if (key.primary() && table.primaryKey().isPresent()) {
            throw INVALID_TABLE_DEFINITION.error(
                    "multiple primary keys for table " + quote(table.name()) + " are not allowed", key.position());
        }
        List<Index.Key> keys = columns.stream().map(Index.Key::of).toList();
        checkKeys(table, keys);
        int schema = table.title().schema();
        String name = key.name();
        if (name == null) {
            name = definer.claimMemberName(
                    table,
                    key.primary()
                            ? List.of()
                            : Definer.namesOf(
                                    table,
                                    Stream.concat(columns.stream(), included.stream())
                                            .toList()),
                    key.primary() ? "pkey" : "key");
        } else {
            definer.claim(schema, name, ObjectKind.INDEX, false);
            Constraints.checkNameIsFree(table, name);
        }
        CatalogWriter writer = definer.writer;
        Title title = new Title(
                withNewTable ? writer.memberOid(table.oid(), PlainTables.KEY_INDEX) : writer.newOid(), schema, name);
        Title constraint = new Title(
                withNewTable ? writer.memberOid(table.oid(), PlainTables.KEY_CONSTRAINT) : writer.newOid(),
                schema,
                name);
        return new Index(
                title,
                table.oid(),
                key.primary() ? Index.Role.PRIMARY_KEY : Index.Role.UNIQUE,
                constraint,
                keys,
                included,
                key.nullsDistinct(),
                null);
    }

    static Table withPrimaryKey(Table table, Index key) {
        Table keyed = table.with(key);
        for (int column : key.columns()) {
            keyed = keyed.withColumn(column, table.columns().get(column).withNotNull(true));
        }
        return keyed;
    }

    void build(Index definition) {
        definer.writer.put(definition);
        TypedTable table = definer.tables.get(definition.table());
        TypedIndex index = table.index(definition.oid());
        try (Snapshot statement = definer.context.storage().latestSnapshot()) {
            TableWriter writer = new TableWriter(table, statement, definer.run);
            definer.forEachRow(table, (stored, row) -> {
                if (!writer.addEntry(index, index.entryKey(row, stored.key(), definer.run), stored.key())) {
                    throw Validation.duplicated(table, index, row, definer.run);
                }
            });
        }
    }
}
