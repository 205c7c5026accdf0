package dev.miniwal.database.internal.ddl;

import static dev.miniwal.database.internal.SqlState.DATATYPE_MISMATCH;
import static dev.miniwal.database.internal.SqlState.DUPLICATE_OBJECT;
import static dev.miniwal.database.internal.SqlState.INVALID_FOREIGN_KEY;
import static dev.miniwal.database.internal.SqlState.INVALID_TABLE_DEFINITION;
import static dev.miniwal.database.internal.SqlState.UNDEFINED_OBJECT;
import static dev.miniwal.database.internal.SqlState.quote;
import static dev.miniwal.database.internal.SqlState.unsupported;
import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.bind.Binding;
import dev.miniwal.database.internal.catalog.Attribute;
import dev.miniwal.database.internal.catalog.Check;
import dev.miniwal.database.internal.catalog.Constraint;
import dev.miniwal.database.internal.catalog.ForeignKey;
import dev.miniwal.database.internal.catalog.Index;
import dev.miniwal.database.internal.catalog.StoredSql;
import dev.miniwal.database.internal.catalog.Table;
import dev.miniwal.database.internal.catalog.Title;
import dev.miniwal.database.internal.syntax.Ddl.CheckClause;
import dev.miniwal.database.internal.syntax.Ddl.ConstraintClause;
import dev.miniwal.database.internal.syntax.Ddl.KeyClause;
import dev.miniwal.database.internal.syntax.Ddl.ReferencesClause;
import dev.miniwal.database.internal.syntax.ObjectKind;
import dev.miniwal.database.internal.table.TypedTable;
import dev.miniwal.database.internal.type.Casts;
import dev.miniwal.database.internal.type.Casts.Strength;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.internal.write.Relationship;
import dev.miniwal.storage.spi.Snapshot;
import dev.miniwal.storage.spi.lock.LockMode;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Adds constraints to a table that is locked, and holds its rows to them. */
final class Constraints {
    private final Definer definer;

    Constraints(Definer definer) {
        this.definer = definer;
    }

    /** Checks come first and foreign keys last, since one may refer to a key of the same statement. */
    void addAll(int table, List<? extends ConstraintClause> clauses) {
        clauses.stream()
                .sorted(Comparator.comparingInt(
                        clause -> clause instanceof CheckClause ? 0 : clause instanceof KeyClause ? 1 : 2))
                .forEach(clause -> add(definer.catalog.table(table), clause));
    }

    void add(Table table, ConstraintClause clause) {
        if (clause instanceof KeyClause key) {
            IndexCommands indexes = new IndexCommands(definer);
            Index index = indexes.forKey(table, key, false);
            if (key.primary()) {
                definer.rewrite(IndexCommands.withPrimaryKey(table, index), row -> row);
            } else {
                indexes.build(index);
            }
            return;
        }
        Constraint constraint = clause instanceof CheckClause check
                ? check(table, check)
                : foreignKey(table, (ReferencesClause) clause);
        definer.writer.put(table.with(constraint));
        if (constraint.valid()) {
            validate(table.oid(), constraint);
        }
    }

    void validate(int table, Constraint constraint) {
        if (constraint instanceof ForeignKey key) {
            Relationship relationship = requireNonNull(Relationship.open(key, definer.tables, LockMode.ROW_SHARE));
            try (Snapshot latest = definer.context.storage().latestSnapshot()) {
                relationship.validate(latest, definer.run);
            }
        } else {
            validateRows(table);
        }
    }

    void validateRows(int oid) {
        TypedTable table = definer.tables.get(oid);
        definer.forEachRow(table, (stored, row) -> Validation.checkRow(table, row, definer.run));
    }

    private Title title(Table table, @Nullable String given, List<Integer> columns, String suffix) {
        if (given != null) {
            checkNameIsFree(table, given);
        }
        String name = given != null
                ? given
                : Definer.chooseName(
                        table.name(), Definer.namesOf(table, columns), suffix, chosen -> isFree(table, chosen));
        return new Title(definer.writer.newOid(), table.title().schema(), name);
    }

    private static boolean isFree(Table table, String name) {
        return table.constraint(name).isEmpty() && table.keyConstraint(name).isEmpty();
    }

    static void checkNameIsFree(Table table, String name) {
        if (!isFree(table, name)) {
            throw DUPLICATE_OBJECT.error(
                    "constraint " + quote(name) + " for relation " + quote(table.name()) + " already exists");
        }
    }

    private Check check(Table table, CheckClause clause) {
        Binding binding = definer.binding();
        Definer.over(table, binding, "CHECK").condition(clause.condition().tree());
        StoredSql condition = binding.lookup().store(clause.condition().sql());
        Set<Integer> columns = condition.columnsOf(table.oid());
        return new Check(
                title(table, clause.name(), columns.size() == 1 ? List.copyOf(columns) : List.of(), "check"),
                condition,
                clause.valid());
    }

    /** The parent's writers wait too, and afterwards know of the new child. */
    private ForeignKey foreignKey(Table table, ReferencesClause clause) {
        if (clause.name() != null) {
            checkNameIsFree(table, clause.name());
        }
        Table parent = (Table) definer.require(clause.parent(), ObjectKind.TABLE, LockMode.SHARE_ROW_EXCLUSIVE);
        if (definer.catalog.schemaOf(parent).isTemporary()
                != definer.catalog.schemaOf(table).isTemporary()) {
            throw INVALID_TABLE_DEFINITION.error("a foreign key cannot join a temporary table and a permanent one");
        }
        if (definer.catalog.isUnlogged(parent) && !definer.catalog.isUnlogged(table)) {
            throw INVALID_TABLE_DEFINITION.error("constraints on permanent tables may reference only permanent tables");
        }
        List<Integer> columns = clause.columns().stream().map(table::require).toList();
        List<Integer> named =
                clause.parentColumns().stream().map(parent::require).toList();
        Index index = named.isEmpty()
                ? parent.primaryKey()
                        .orElseThrow(() -> UNDEFINED_OBJECT.error(
                                "there is no primary key for referenced table " + quote(parent.name())))
                : parent.indexes().stream()
                        .filter(known -> known.isReferable()
                                && known.keys().size() == named.size()
                                && Set.copyOf(named).size() == named.size()
                                && known.columns().containsAll(named))
                        .findFirst()
                        .orElseThrow(() -> INVALID_FOREIGN_KEY.error(
                                "there is no unique constraint matching given keys for referenced table "
                                        + quote(parent.name())));
        if (index.keys().size() != columns.size()) {
            throw INVALID_FOREIGN_KEY.error("number of referencing and referenced columns for foreign key disagree");
        }
        ForeignKey key = new ForeignKey(
                title(table, clause.name(), columns, "fkey"),
                table.oid(),
                columns,
                parent.oid(),
                named.isEmpty() ? index.columns() : named,
                index.oid(),
                clause.matchFull(),
                rule(clause.onDelete()),
                rule(clause.onUpdate()),
                clause.deferrable(),
                clause.deferred(),
                clause.valid());
        checkTypes(key, table, parent);
        return key;
    }

    static void checkTypes(ForeignKey key, Table child, Table parent) {
        for (int i = 0; i < key.columns().size(); i++) {
            Attribute ours = child.columns().get(key.columns().get(i));
            Attribute theirs = parent.columns().get(key.parentColumns().get(i));
            Type from = ours.type().unmodified();
            Type to = theirs.type().unmodified();
            if (from.base().isDated() && to.base().isDated() && !from.equals(to)) {
                throw unsupported("a foreign key from type " + from + " to " + to);
            } else if (!Casts.allows(from, to, Strength.IMPLICIT) && !Casts.changesNothing(to, from)) {
                throw DATATYPE_MISMATCH
                        .error("foreign key constraint " + quote(key.title().name()) + " cannot be implemented")
                        .withDetail("Key columns " + quote(ours.name()) + " and " + quote(theirs.name())
                                + " are of incompatible types: " + from + " and " + to + ".");
            }
        }
    }

    private static ForeignKey.Rule rule(String words) {
        return ForeignKey.Rule.valueOf(words.toUpperCase(Locale.ROOT).replace(' ', '_'));
    }
}
