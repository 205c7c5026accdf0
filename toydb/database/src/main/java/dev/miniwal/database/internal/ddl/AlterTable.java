package dev.miniwal.database.internal.ddl;

import static dev.miniwal.database.internal.SqlState.DATATYPE_MISMATCH;
import static dev.miniwal.database.internal.SqlState.DUPLICATE_COLUMN;
import static dev.miniwal.database.internal.SqlState.FEATURE_NOT_SUPPORTED;
import static dev.miniwal.database.internal.SqlState.INVALID_TABLE_DEFINITION;
import static dev.miniwal.database.internal.SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE;
import static dev.miniwal.database.internal.SqlState.SYNTAX_ERROR;
import static dev.miniwal.database.internal.SqlState.UNDEFINED_COLUMN;
import static dev.miniwal.database.internal.SqlState.UNDEFINED_OBJECT;
import static dev.miniwal.database.internal.SqlState.quote;
import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.bind.Binding;
import dev.miniwal.database.internal.catalog.Attribute;
import dev.miniwal.database.internal.catalog.Catalog;
import dev.miniwal.database.internal.catalog.Constraint;
import dev.miniwal.database.internal.catalog.ForeignKey;
import dev.miniwal.database.internal.catalog.Index;
import dev.miniwal.database.internal.catalog.Sequence;
import dev.miniwal.database.internal.catalog.Table;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Cast;
import dev.miniwal.database.internal.expression.Scalar.Constant;
import dev.miniwal.database.internal.expression.Scalar.Field;
import dev.miniwal.database.internal.syntax.Ddl.Action;
import dev.miniwal.database.internal.syntax.Ddl.AddColumn;
import dev.miniwal.database.internal.syntax.Ddl.AddIdentity;
import dev.miniwal.database.internal.syntax.Ddl.AlterIdentity;
import dev.miniwal.database.internal.syntax.Ddl.ColumnClause;
import dev.miniwal.database.internal.syntax.Ddl.ConstraintClause;
import dev.miniwal.database.internal.syntax.Ddl.DropColumn;
import dev.miniwal.database.internal.syntax.Ddl.DropConstraint;
import dev.miniwal.database.internal.syntax.Ddl.DropIdentity;
import dev.miniwal.database.internal.syntax.Ddl.ReferencesClause;
import dev.miniwal.database.internal.syntax.Ddl.SequenceOptions;
import dev.miniwal.database.internal.syntax.Ddl.SetDefault;
import dev.miniwal.database.internal.syntax.Ddl.SetNotNull;
import dev.miniwal.database.internal.syntax.Ddl.SetType;
import dev.miniwal.database.internal.syntax.Ddl.ValidateConstraint;
import dev.miniwal.database.internal.syntax.Statement.Name;
import dev.miniwal.database.internal.table.TypedTable;
import dev.miniwal.database.internal.type.Base;
import dev.miniwal.database.internal.type.Casts;
import dev.miniwal.database.internal.type.Casts.Strength;
import dev.miniwal.database.internal.type.TextForm;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.sql.SqlException;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** The actions of {@code ALTER TABLE}, on a table that is locked. Only a new type, key or volatile default rewrites it. */
final class AlterTable {
    private final Definer definer;
    private final Catalog catalog;
    private final int oid;
    private final Columns columns;
    private final Constraints constraints;

    AlterTable(Definer definer, int oid) {
        this.definer = definer;
        this.catalog = definer.catalog;
        this.oid = oid;
        this.columns = new Columns(definer);
        this.constraints = new Constraints(definer);
    }

    private Table table() {
        return catalog.table(oid);
    }

    /** As in PostgreSQL, what is dropped goes first, and constraints come last. */
    void applyAll(List<Action> actions) {
        actions.stream()
                .sorted(Comparator.comparingInt(
                        action -> action instanceof DropColumn || action instanceof DropConstraint
                                ? 0
                                : action instanceof ReferencesClause ? 3 : action instanceof ConstraintClause ? 2 : 1))
                .forEach(this::apply);
    }

    private void apply(Action action) {
        if (action instanceof ConstraintClause clause) {
            constraints.add(table(), clause);
        } else if (action instanceof AddColumn add) {
            addColumn(add);
        } else if (action instanceof DropColumn drop) {
            if (table().indexOf(drop.column().text()) < 0 && drop.ifExists()) {
                definer.skipOrThrow(
                        true,
                        UNDEFINED_COLUMN.error("column " + quote(drop.column().text()) + " does not exist"));
            } else {
                new Drops(definer, drop.cascade()).column(oid, table().require(drop.column()));
            }
        } else if (action instanceof DropConstraint drop) {
            dropConstraint(drop);
        } else if (action instanceof ValidateConstraint validate) {
            Constraint constraint = table().constraint(validate.constraint().text())
                    .orElseThrow(() -> noConstraint(table(), validate.constraint()));
            definer.writer.put(table().with(constraint.with(constraint.title(), true)));
            constraints.validate(oid, constraint);
        } else if (action instanceof SetType set) {
            setType(table().require(set.column()), set);
        } else if (action instanceof SetDefault set) {
            change(set.column(), (number, column) -> columns.withDefault(plain(column), set.value()));
        } else if (action instanceof SetNotNull set) {
            setNotNull(set);
        } else {
            identity(action);
        }
    }

    private void change(Name name, BiFunction<Integer, Attribute, Attribute> change) {
        int number = table().require(name);
        Attribute changed = change.apply(number, table().columns().get(number));
        definer.writer.put(table().withColumn(number, changed));
    }

    private static Attribute plain(Attribute column) {
        if (column.identity() != Attribute.Identity.NONE) {
            throw SYNTAX_ERROR.error("column " + quote(column.name()) + " is an identity column");
        }
        return column;
    }

    /** Old rows keep their bytes, and take their value from the definition, if it is the same for all. */
    private void addColumn(AddColumn add) {
        ColumnClause clause = add.column();
        if (table().indexOf(clause.name().text()) >= 0) {
            definer.skipOrThrow(
                    add.ifNotExists(),
                    DUPLICATE_COLUMN.error("column " + quote(clause.name().text()) + " of relation "
                            + quote(table().name()) + " already exists"));
            return;
        }
        int number = table().columns().size();
        Attribute column = columns.attribute(clause);
        Columns.checkNames(table().withColumn(number, column).columns());
        column = Columns.isSerial(clause) || clause.identity() != null
                ? columns.withSequence(table(), number, column, clause.identity())
                : column;
        Scalar value = column.defaultValue() == null
                ? new Constant(column.type(), null)
                : new Cast(column.type(), definer.tables.bind(table(), column.defaultValue()), false);
        // A label can be renamed, so its text would not do.
        if (value.isVolatile() || (column.defaultValue() != null && Table.enumOf(column.type()) != 0)) {
            definer.rewrite(table().withColumn(number, column), row -> with(row, number, value));
        } else {
            Object missing = value.evaluate(Scalar.NO_ROW, definer.run);
            definer.writer.put(table().withColumn(
                            number,
                            column.withMissing(
                                    missing == null ? null : TextForm.format(missing, column.type(), ZoneOffset.UTC))));
            if (missing == null && column.notNull()) {
                constraints.validateRows(oid);
            }
        }
        constraints.addAll(oid, add.constraints());
    }

    private Object[] with(Object[] row, int column, Scalar value) {
        row[column] = value.evaluate(row, definer.run);
        return row;
    }

    private void dropConstraint(DropConstraint drop) {
        String name = drop.constraint().text();
        Optional<Constraint> constraint = table().constraint(name);
        Optional<Index> key = table().keyConstraint(name);
        if (constraint.isPresent()) {
            definer.writer.put(table().without(constraint.get().title().oid()));
        } else if (key.isPresent()) {
            new Drops(definer, drop.cascade()).drop(key.get().oid());
        } else {
            definer.skipOrThrow(drop.ifExists(), noConstraint(table(), drop.constraint()));
        }
    }

    static SqlException noConstraint(Table table, Name name) {
        return UNDEFINED_OBJECT.error(
                "constraint " + quote(name.text()) + " of relation " + quote(table.name()) + " does not exist");
    }

    private void setNotNull(SetNotNull set) {
        change(set.column(), (number, column) -> {
            if (!set.notNull()
                    && plain(column).notNull()
                    && table().primaryKey()
                            .filter(key -> key.columns().contains(number))
                            .isPresent()) {
                throw INVALID_TABLE_DEFINITION.error("column " + quote(column.name()) + " is in a primary key");
            }
            return column.withNotNull(set.notNull());
        });
        if (set.notNull()) {
            constraints.validateRows(oid);
        }
    }

    private void setType(int number, SetType set) {
        Attribute old = table().columns().get(number);
        Binding binding = definer.binding();
        Attribute column = old.withType(Columns.storable(binding.lookup().type(set.type())));
        Scalar value = binding.typing()
                .assign(
                        set.using() == null
                                ? new Field(old.type(), number)
                                : Definer.over(table(), binding, "USING").bind(set.using()),
                        column,
                        set.type().position());
        if (old.defaultValue() != null) {
            Type ofDefault = definer.tables.bind(table(), old.defaultValue()).type();
            if (!Casts.allows(
                    ofDefault.base() == Base.UNKNOWN ? old.type() : ofDefault, column.type(), Strength.ASSIGNMENT)) {
                throw DATATYPE_MISMATCH.error("default for column " + quote(old.name())
                        + " cannot be cast automatically to type " + column.type());
            }
        }
        if (old.identity() != Attribute.Identity.NONE) {
            new SequenceCommands(definer).alter(identityOf(number), SequenceOptions.NONE, column.type());
        }
        if (!Drops.viewsOf(catalog, oid, number).isEmpty()) {
            throw FEATURE_NOT_SUPPORTED.error("cannot alter type of a column used by a view or rule");
        }
        Table changed = table().withColumn(number, column);
        TypedTable rebound = definer.tables.bind(changed);
        rebound.indexes().forEach(index -> index.keys().forEach(IndexCommands::checkValue));
        List<ForeignKey> affected = Stream.concat(
                        changed.foreignKeys().stream()
                                .filter(key -> key.columns().contains(number)),
                        catalog.referencesTo(oid).stream()
                                .filter(key -> key.parentColumns().contains(number)))
                .toList();
        for (ForeignKey key : affected) {
            definer.exclusive(key.table() == oid ? key.parent() : key.table());
            Constraints.checkTypes(
                    key,
                    key.table() == oid ? changed : catalog.table(key.table()),
                    key.parent() == oid ? changed : catalog.table(key.parent()));
        }
        if (set.using() == null && onlyWidens(old.type(), column.type())) {
            definer.writer.put(changed);
        } else {
            definer.rewrite(changed, row -> with(row, number, value));
            affected.stream().filter(ForeignKey::valid).forEach(key -> constraints.validate(oid, key));
        }
    }

    private static boolean onlyWidens(Type from, Type to) {
        return from.equals(to)
                || (from.base().isString()
                        && Casts.changesNothing(from, to.unmodified())
                        && from.base() != Base.CHAR
                        && (to.modifier() < 0 || (from.modifier() >= 0 && from.modifier() <= to.modifier())));
    }

    private Sequence identityOf(int number) {
        Sequence sequence = catalog.sequencesOf(table()).stream()
                .filter(owned -> owned.column() == number && SequenceCommands.isIdentity(owned, catalog))
                .findAny()
                .orElseThrow(() -> OBJECT_NOT_IN_PREREQUISITE_STATE.error(
                        "column " + quote(table().columns().get(number).name()) + " is not an identity column"));
        return (Sequence) requireNonNull(definer.exclusive(sequence.oid()));
    }

    private void identity(Action action) {
        if (action instanceof AddIdentity add) {
            change(add.column(), (number, column) -> {
                if (!column.notNull() || column.defaultValue() != null) {
                    throw OBJECT_NOT_IN_PREREQUISITE_STATE.error("column " + quote(column.name())
                            + " must be NOT NULL, and have no default, to become an identity");
                }
                return columns.withSequence(table(), number, column, add.identity());
            });
        } else if (action instanceof AlterIdentity alter) {
            change(alter.column(), (number, column) -> {
                new SequenceCommands(definer).alter(identityOf(number), alter.options(), null);
                return alter.always() == null
                        ? column
                        : column.withDefault(
                                column.defaultValue(),
                                alter.always() ? Attribute.Identity.ALWAYS : Attribute.Identity.BY_DEFAULT);
            });
        } else if (action instanceof DropIdentity drop
                && !(drop.ifExists()
                        && table().columns().get(table().require(drop.column())).identity()
                                == Attribute.Identity.NONE)) {
            Sequence sequence = identityOf(table().require(drop.column()));
            change(drop.column(), (number, column) -> column.withDefault(null, Attribute.Identity.NONE));
            new Drops(definer, false).drop(sequence.oid());
        }
    }
}
