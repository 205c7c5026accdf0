package dev.miniwal.database.internal.ddl;

import static dev.miniwal.database.internal.SqlState.FEATURE_NOT_SUPPORTED;
import static dev.miniwal.database.internal.SqlState.INVALID_TABLE_DEFINITION;
import static dev.miniwal.database.internal.SqlState.SUCCESSFUL_COMPLETION;
import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.bind.Binding;
import dev.miniwal.database.internal.catalog.Attribute;
import dev.miniwal.database.internal.catalog.Catalog;
import dev.miniwal.database.internal.catalog.ForeignKey;
import dev.miniwal.database.internal.catalog.PlainTables;
import dev.miniwal.database.internal.catalog.Schema;
import dev.miniwal.database.internal.catalog.Sequence;
import dev.miniwal.database.internal.catalog.StoredSql;
import dev.miniwal.database.internal.catalog.Table;
import dev.miniwal.database.internal.catalog.Title;
import dev.miniwal.database.internal.function.Rows;
import dev.miniwal.database.internal.plan.Plan;
import dev.miniwal.database.internal.plan.Plan.Outcome;
import dev.miniwal.database.internal.plan.QueryPlan;
import dev.miniwal.database.internal.syntax.Ddl.ColumnClause;
import dev.miniwal.database.internal.syntax.Ddl.ConstraintClause;
import dev.miniwal.database.internal.syntax.Ddl.CreateTable;
import dev.miniwal.database.internal.syntax.Ddl.CreateTableAs;
import dev.miniwal.database.internal.syntax.Ddl.KeyClause;
import dev.miniwal.database.internal.syntax.Ddl.Truncate;
import dev.miniwal.database.internal.syntax.ObjectKind;
import dev.miniwal.database.internal.syntax.Statement.Name;
import dev.miniwal.database.internal.write.TableWriter;
import dev.miniwal.storage.spi.lock.LockMode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code CREATE TABLE} and {@code TRUNCATE}. */
final class TableCommands {
    private final Definer definer;
    private final Catalog catalog;

    TableCommands(Definer definer) {
        this.definer = definer;
        this.catalog = definer.catalog;
    }

    void create(CreateTable create) {
        Schema schema = definer.home(create.name(), create.temporary());
        Columns columns = new Columns(definer);
        boolean skipped = create.ifNotExists()
                && catalog.relation(schema.oid(), create.name().text()) != null;
        Table table = begin(
                create,
                schema,
                skipped
                        ? List.of()
                        : create.columns().stream().map(columns::attribute).toList());
        if (table == null) {
            return;
        }
        for (int number = 0; number < create.columns().size(); number++) {
            ColumnClause clause = create.columns().get(number);
            Attribute column = table.columns().get(number);
            if (Columns.isSerial(clause)) {
                Title title = new Title(
                        definer.writer.memberOid(
                                table.oid(),
                                PlainTables.FIRST_SERIAL + table.serials().size()),
                        schema.oid(),
                        definer.claimMemberName(table, List.of(column.name()), "seq"));
                table = table.with(new Sequence(title, Sequence.Steps.of(column.type()), table.oid(), number, true))
                        .withColumn(number, column.withDefault(StoredSql.nextValueOf(title), Attribute.Identity.NONE));
            } else if (clause.identity() != null) {
                table = table.withColumn(number, columns.withSequence(table, number, column, clause.identity()));
            }
        }
        List<ConstraintClause> later = new ArrayList<>();
        for (ConstraintClause clause : create.constraints()) {
            if (clause instanceof KeyClause key && key.primary()) {
                table = IndexCommands.withPrimaryKey(table, new IndexCommands(definer).forKey(table, key, true));
            } else if (!repeatsKey(clause, create.constraints(), later)) {
                later.add(clause);
            }
        }
        put(table, create);
        new Constraints(definer).addAll(table.oid(), later);
    }

    private void put(Table table, CreateTable create) {
        definer.writer.put(table);
        if (create.unlogged()) {
            definer.writer.makeUnlogged(table);
        }
    }

    /** As in PostgreSQL, a nameless unique constraint that says what another key says is left out. */
    private static boolean repeatsKey(
            ConstraintClause clause, List<ConstraintClause> all, List<ConstraintClause> kept) {
        Function<KeyClause, List<String>> columns =
                key -> key.columns().stream().map(Name::text).toList();
        return clause instanceof KeyClause key
                && key.name() == null
                && all.stream()
                        .anyMatch(other -> other instanceof KeyClause known
                                && (known.primary() || kept.contains(known))
                                && known.nullsDistinct() == key.nullsDistinct()
                                && columns.apply(known).equals(columns.apply(key)));
    }

    /** Takes the name and an oid. Returns null if the statement is to be skipped. */
    private @Nullable Table begin(CreateTable create, Schema schema, List<Attribute> columns) {
        Columns.checkNames(columns);
        if (!create.onCommit().equals("preserve") && !schema.isTemporary()) {
            throw INVALID_TABLE_DEFINITION.error("ON COMMIT can only be used on temporary tables");
        } else if (!definer.claim(schema.oid(), create.name().text(), ObjectKind.TABLE, create.ifNotExists())) {
            return null;
        }
        Table table = new Table(
                new Title(definer.writer.newOid(), schema.oid(), create.name().text()),
                columns,
                List.of(),
                List.of(),
                List.of());
        definer.temporaries.onCommit(table.oid(), create.onCommit());
        return table;
    }

    Outcome createAs(CreateTableAs create) {
        Binding binding = definer.binding();
        Plan query = new QueryPlan(create.query(), binding);
        List<Attribute> columns = Columns.of(query.columns(), create.columns());
        columns.forEach(column -> Columns.storable(column.type()));
        Table table = begin(
                create.table(),
                definer.home(create.table().name(), create.table().temporary()),
                columns);
        if (table != null) {
            put(table, create.table());
        }
        if (table == null || !create.withData()) {
            return Outcome.done(create.tag());
        }
        binding.typing().throwIfConstantFailed();
        TableWriter writer = new TableWriter(definer.tables.get(table.oid()), definer.run.snapshot(), definer.run);
        Rows rows = query.start(definer.run).rows();
        long count = 0;
        for (Object[] row = rows.next(); row != null; row = rows.next()) {
            writer.insert(row);
            count++;
        }
        return new Outcome("SELECT", count, Rows.NONE);
    }

    void truncate(Truncate truncate) {
        List<Integer> all = new ArrayList<>(truncate.tables().stream()
                .map(name -> definer.require(name, ObjectKind.TABLE, LockMode.ACCESS_EXCLUSIVE)
                        .oid())
                .distinct()
                .toList());
        for (int i = 0; i < all.size(); i++) {
            for (ForeignKey key : catalog.referencesTo(all.get(i))) {
                if (!all.contains(key.table()) && definer.exclusive(key.table()) instanceof Table child) {
                    if (!truncate.cascade()) {
                        throw FEATURE_NOT_SUPPORTED
                                .error("cannot truncate a table referenced in a foreign key constraint")
                                .withDetail("Table " + quote(child.name()) + " references "
                                        + quote(catalog.table(key.parent()).name()) + ".")
                                .withHint("Truncate both at once, or use TRUNCATE ... CASCADE.");
                    }
                    definer.context.notice(
                            SUCCESSFUL_COMPLETION.notice("truncate cascades to table " + quote(child.name())));
                    all.add(key.table());
                }
            }
        }
        for (int oid : all) {
            definer.writer.replaceFiles(catalog.table(oid), truncate.restartIdentity());
            for (Sequence owned : catalog.sequencesOf(catalog.table(oid))) {
                // A sequence that a salvage quarantined goes on in a new file, past all that it can have given out.
                if (!owned.inTable()
                        && (truncate.restartIdentity()
                                || catalog.open(owned.oid()).isQuarantined())
                        && definer.exclusive(owned.oid()) instanceof Sequence sequence) {
                    definer.writer.replaceFiles(sequence, truncate.restartIdentity());
                }
            }
        }
    }
}
