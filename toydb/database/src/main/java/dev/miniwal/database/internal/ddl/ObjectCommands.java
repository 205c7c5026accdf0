package dev.miniwal.database.internal.ddl;

import static dev.miniwal.database.internal.SqlState.DUPLICATE_OBJECT;
import static dev.miniwal.database.internal.SqlState.INVALID_NAME;
import static dev.miniwal.database.internal.SqlState.INVALID_PARAMETER_VALUE;
import static dev.miniwal.database.internal.SqlState.INVALID_TABLE_DEFINITION;
import static dev.miniwal.database.internal.SqlState.PROGRAM_LIMIT_EXCEEDED;
import static dev.miniwal.database.internal.SqlState.RESERVED_NAME;
import static dev.miniwal.database.internal.SqlState.UNIQUE_VIOLATION;
import static dev.miniwal.database.internal.SqlState.quote;
import static dev.miniwal.database.internal.SqlState.unsupported;

import dev.miniwal.database.internal.Unicode;
import dev.miniwal.database.internal.bind.Binding;
import dev.miniwal.database.internal.catalog.Attribute;
import dev.miniwal.database.internal.catalog.CatalogWriter;
import dev.miniwal.database.internal.catalog.Definition;
import dev.miniwal.database.internal.catalog.EnumType;
import dev.miniwal.database.internal.catalog.Schema;
import dev.miniwal.database.internal.catalog.StoredSql;
import dev.miniwal.database.internal.catalog.Table;
import dev.miniwal.database.internal.catalog.Title;
import dev.miniwal.database.internal.catalog.View;
import dev.miniwal.database.internal.plan.QueryPlan;
import dev.miniwal.database.internal.syntax.Ddl.AddLabel;
import dev.miniwal.database.internal.syntax.Ddl.CreateEnum;
import dev.miniwal.database.internal.syntax.Ddl.CreateSchema;
import dev.miniwal.database.internal.syntax.Ddl.CreateView;
import dev.miniwal.database.internal.syntax.Ddl.RenameLabel;
import dev.miniwal.database.internal.syntax.ObjectKind;
import dev.miniwal.database.internal.syntax.Statement.QualifiedName;
import dev.miniwal.database.internal.type.Enumeration;
import dev.miniwal.storage.spi.lock.LockMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes schemas, views and enum types. */
final class ObjectCommands {
    private final Definer definer;
    private final CatalogWriter writer;

    ObjectCommands(Definer definer) {
        this.definer = definer;
        this.writer = definer.writer;
    }

    void createSchema(CreateSchema create) {
        String name = create.name().text();
        checkSchemaName(name);
        if (definer.claim(0, name, ObjectKind.SCHEMA, create.ifNotExists())) {
            writer.put(new Schema(new Title(name.equals("public") ? Schema.PUBLIC.oid() : writer.newOid(), 0, name)));
        }
    }

    static void checkSchemaName(String name) {
        if (name.startsWith("pg_")) {
            throw RESERVED_NAME
                    .error("unacceptable schema name " + quote(name))
                    .withDetail("The prefix \"pg_\" is reserved for system schemas.");
        }
    }

    void createView(CreateView create) {
        Binding binding = definer.binding();
        List<Attribute> columns =
                new ArrayList<>(Columns.of(new QueryPlan(create.query().tree(), binding).columns(), create.columns()));
        columns.stream()
                .filter(column -> column.type().base().category() == 'P')
                .forEach(column -> Columns.storable(column.type()));
        StoredSql query = binding.lookup().store(create.query().sql());
        boolean readsTemporary = query.objects().values().stream()
                .map(definer.catalog::find)
                .anyMatch(read -> read != null && definer.catalog.schemaOf(read).isTemporary());
        Schema schema = definer.home(create.name(), create.temporary() || readsTemporary);
        String name = create.name().text();
        if (!(create.replace()
                && definer.find(new QualifiedName(schema.name(), name, 0), ObjectKind.VIEW, LockMode.ACCESS_EXCLUSIVE)
                        instanceof View old)) {
            definer.claim(schema.oid(), name, ObjectKind.VIEW, false);
            writer.put(new View(new Title(writer.newOid(), schema.oid(), name), columns, query));
            return;
        }
        for (int i = 0; i < old.columns().size(); i++) {
            Attribute kept = old.columns().get(i);
            if (i >= columns.size()
                    || !columns.get(i).name().equals(kept.name())
                    || !columns.get(i).type().equals(kept.type())) {
                throw INVALID_TABLE_DEFINITION.error(
                        "cannot drop column " + quote(kept.name()) + " of a view, or change its name or type");
            }
            columns.set(i, kept);
        }
        writer.put(new View(old.title(), columns, query));
    }

    void createEnum(CreateEnum create) {
        int schema = definer.home(create.name(), false).oid();
        definer.claim(schema, create.name().text(), ObjectKind.TYPE, false);
        create.labels().forEach(ObjectCommands::checkLabel);
        if (Set.copyOf(create.labels()).size() < create.labels().size()) {
            throw UNIQUE_VIOLATION.error("enum " + quote(create.name().text()) + " has a label twice");
        }
        writer.put(new EnumType(
                new Title(writer.newOid(), schema, create.name().text()),
                writer.newOid(),
                IntStream.range(0, create.labels().size())
                        .mapToObj(i -> new Enumeration.Label(create.labels().get(i), i + 1.0))
                        .toList()));
    }

    private static void checkLabel(String label) {
        if (!Unicode.toName(label).equals(label)) {
            throw INVALID_NAME
                    .error("invalid enum label " + quote(label))
                    .withDetail("Labels must be 63 bytes or less.");
        }
    }

    void addLabel(EnumType type, AddLabel add) {
        List<Enumeration.Label> labels = new ArrayList<>(type.labels());
        if (isNew(type, add.label(), add.ifNotExists())) {
            int place =
                    add.neighbour() == null ? labels.size() : placeOf(type, add.neighbour()) + (add.before() ? 0 : 1);
            double rank = labels.isEmpty()
                    ? 1
                    : place == 0
                            ? labels.get(0).rank() - 1
                            : place == labels.size()
                                    ? labels.get(place - 1).rank() + 1
                                    : (labels.get(place - 1).rank()
                                                    + labels.get(place).rank())
                                            / 2;
            if (labels.stream().anyMatch(label -> label.rank() == rank)) {
                throw PROGRAM_LIMIT_EXCEEDED.error(
                        "too many labels have been added between the same two of enum " + quote(type.name()));
            }
            labels.add(place, new Enumeration.Label(add.label(), rank));
            writer.put(new EnumType(type.title(), type.arrayOid(), labels));
        }
    }

    void renameLabel(EnumType type, RenameLabel rename) {
        List<Enumeration.Label> labels = new ArrayList<>(type.labels());
        int place = placeOf(type, rename.label());
        isNew(type, rename.name(), false);
        Pattern mention =
                Pattern.compile("['{,\"]\\s*" + Pattern.quote(rename.label().replace("'", "''")) + "\\s*['},\"]");
        for (Definition holder : definer.catalog.all()) {
            if ((holder instanceof Table table
                            ? table.expressions()
                            : holder instanceof View view ? Stream.of(view.query()) : Stream.<StoredSql>empty())
                    .anyMatch(sql -> mention.matcher(sql.sql()).find())) {
                throw unsupported("renaming a label that the definition of " + holder.describe() + " mentions");
            }
        }
        labels.set(place, new Enumeration.Label(rename.name(), labels.get(place).rank()));
        writer.put(new EnumType(type.title(), type.arrayOid(), labels));
    }

    private boolean isNew(EnumType type, String label, boolean ifNotExists) {
        checkLabel(label);
        boolean exists = type.labels().stream().anyMatch(known -> known.text().equals(label));
        if (exists) {
            definer.skipOrThrow(ifNotExists, DUPLICATE_OBJECT.error("enum label " + quote(label) + " already exists"));
        }
        return !exists;
    }

    private static int placeOf(EnumType type, String label) {
        int place = type.labels().stream().map(Enumeration.Label::text).toList().indexOf(label);
        if (place < 0) {
            throw INVALID_PARAMETER_VALUE.error(quote(label) + " is not an existing enum label");
        }
        return place;
    }
}
