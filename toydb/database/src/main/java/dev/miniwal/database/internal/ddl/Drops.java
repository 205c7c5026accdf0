package dev.miniwal.database.internal.ddl;

import static dev.miniwal.database.internal.SqlState.DEPENDENT_OBJECTS_STILL_EXIST;
import static dev.miniwal.database.internal.SqlState.SUCCESSFUL_COMPLETION;
import static dev.miniwal.database.internal.SqlState.quote;
import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.catalog.Attribute;
import dev.miniwal.database.internal.catalog.Catalog;
import dev.miniwal.database.internal.catalog.Check;
import dev.miniwal.database.internal.catalog.Constraint;
import dev.miniwal.database.internal.catalog.Definition;
import dev.miniwal.database.internal.catalog.ForeignKey;
import dev.miniwal.database.internal.catalog.Index;
import dev.miniwal.database.internal.catalog.Schema;
import dev.miniwal.database.internal.catalog.Sequence;
import dev.miniwal.database.internal.catalog.Table;
import dev.miniwal.database.internal.catalog.View;
import dev.miniwal.database.internal.syntax.Ddl.Drop;
import dev.miniwal.database.internal.syntax.Statement.QualifiedName;
import dev.miniwal.storage.spi.lock.LockMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Drops objects. What belongs to one goes with it. What only needs it stops the statement, unless that says {@code CASCADE}. */
final class Drops {
    private final Definer definer;
    private final Catalog catalog;
    private final boolean cascade;
    /** What the statement drops in any case, so that it stands in nothing's way. */
    private final Set<Integer> doomed = new HashSet<>();

    private final Set<Integer> underWay = new HashSet<>();

    Drops(Definer definer, boolean cascade) {
        this.definer = definer;
        this.catalog = definer.catalog;
        this.cascade = cascade;
    }

    void run(Drop statement) {
        List<Integer> targets = new ArrayList<>();
        for (QualifiedName name : statement.names()) {
            Definition found = definer.find(name, statement.kind(), LockMode.ACCESS_EXCLUSIVE);
            if (found == null && statement.ifExists()) {
                definer.context.notice(SUCCESSFUL_COMPLETION.notice(
                        statement.kind().word() + " " + quote(name.text()) + " does not exist, skipping"));
            } else if (found == null) {
                throw definer.missing(name, statement.kind(), statement.kind().word());
            } else if ((found instanceof Index index && index.constraint() != null)
                    || (found instanceof Sequence sequence && SequenceCommands.isIdentity(sequence, catalog))) {
                throw DEPENDENT_OBJECTS_STILL_EXIST.error("cannot drop " + found.describe() + " because a "
                        + (found instanceof Index ? "constraint" : "column") + " requires it");
            } else {
                targets.add(found.oid());
            }
        }
        dropAll(targets);
    }

    void dropAll(List<Integer> targets) {
        doomed.addAll(targets);
        targets.forEach(this::drop);
    }

    void drop(int oid) {
        Definition target = definer.exclusive(oid);
        if (target == null || !underWay.add(oid)) {
            return;
        } else if (target instanceof Schema) {
            List<Definition> members = membersOf(oid, catalog);
            members.forEach(member -> allow(target.describe(), member.describe()));
            dropAll(members.stream().map(Definition::oid).toList());
        } else if (target instanceof Table table) {
            Stream.concat(table.serials().stream(), table.indexes().stream())
                    .forEach(member -> release(member, target));
        }
        release(target, target);
        if (target instanceof Index index && index.isPrimary()) {
            definer.rewrite(catalog.table(index.table()).without(oid), row -> row);
        } else {
            definer.writer.remove(requireNonNull(catalog.find(oid)));
        }
    }

    static List<Definition> membersOf(int schema, Catalog catalog) {
        return catalog.all().stream()
                .filter(member -> member.title().schema() == schema && member.holder() == member.oid())
                .toList();
    }

    /** Takes away all that needs an object. */
    private void release(Definition needed, Definition target) {
        for (Definition dependent : catalog.dependentsOf(needed.oid())) {
            if (underWay.contains(dependent.oid())) {
                continue;
            }
            if (dependent instanceof Sequence || doomed.contains(dependent.oid())) {
                drop(dependent.oid());
            } else if (dependent instanceof View) {
                allow(target.describe(), dependent.describe());
                drop(dependent.oid());
            } else if (definer.exclusive(dependent.oid()) instanceof Table table) {
                detach(table, needed.oid(), target.describe());
            }
        }
    }

    private void detach(Table table, int needed, String target) {
        for (Constraint constraint : table.constraints()) {
            if (constraint instanceof ForeignKey key
                    ? key.parent() == needed || key.parentIndex() == needed
                    : ((Check) constraint).condition().names(needed)) {
                allow(target, "constraint " + constraint.title().name() + " on " + table.describe());
                definer.writer.put(
                        catalog.table(table.oid()).without(constraint.title().oid()));
            }
        }
        for (int number : table.liveColumns()) {
            Attribute column = table.columns().get(number);
            if (Table.enumOf(column.type()) == needed) {
                allow(target, "column " + column.name() + " of " + table.describe());
                column(table.oid(), number);
            } else if (column.defaultValue() != null && column.defaultValue().names(needed)) {
                allow(target, "default value for column " + column.name() + " of " + table.describe());
                definer.writer.put(catalog.table(table.oid())
                        .withColumn(
                                number,
                                catalog.table(table.oid())
                                        .columns()
                                        .get(number)
                                        .withDefault(null, Attribute.Identity.NONE)));
            }
        }
        for (Index index : catalog.table(table.oid()).indexes()) {
            if (index.expressions().anyMatch(sql -> sql.names(needed))) {
                allow(target, index.describe());
                drop(index.oid());
            }
        }
    }

    /** Its values stay in the rows until those are next written. */
    void column(int oid, int number) {
        Table table = catalog.table(oid);
        Attribute column = table.columns().get(number);
        for (View view : viewsOf(catalog, oid, number)) {
            allow("column " + column.name() + " of " + table.describe(), view.describe());
            drop(view.oid());
        }
        for (Constraint constraint : table.constraints()) {
            if ((constraint instanceof ForeignKey key && key.columns().contains(number))
                    || (constraint instanceof Check check
                            && check.condition().columnsOf(oid).contains(number))) {
                definer.writer.put(catalog.table(oid).without(constraint.title().oid()));
            }
        }
        table.indexes().stream()
                .filter(index -> index.uses(number))
                .sorted(Comparator.comparing(Index::isPrimary))
                .forEach(index -> drop(index.oid()));
        definer.writer.put(catalog.table(oid).withColumn(number, column.dropped()));
        catalog.sequencesOf(table).stream()
                .filter(sequence -> sequence.column() == number)
                .forEach(sequence -> drop(sequence.oid()));
    }

    static List<View> viewsOf(Catalog catalog, int table, int column) {
        return catalog.dependentsOf(table).stream()
                .filter(View.class::isInstance)
                .map(View.class::cast)
                .filter(view -> view.query().columnsOf(table).contains(column))
                .toList();
    }

    private void allow(String target, String dependent) {
        if (!cascade) {
            throw DEPENDENT_OBJECTS_STILL_EXIST
                    .error("cannot drop " + target + " because other objects depend on it")
                    .withDetail(dependent + " depends on " + target)
                    .withHint("Use DROP ... CASCADE to drop the dependent objects too.");
        }
        definer.context.notice(SUCCESSFUL_COMPLETION.notice("drop cascades to " + dependent));
    }
}
