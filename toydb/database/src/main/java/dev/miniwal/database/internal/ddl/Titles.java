package dev.miniwal.database.internal.ddl;

import static dev.miniwal.database.internal.SqlState.DUPLICATE_COLUMN;
import static dev.miniwal.database.internal.SqlState.WRONG_OBJECT_TYPE;
import static dev.miniwal.database.internal.SqlState.quote;
import static dev.miniwal.database.internal.SqlState.unsupported;
import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.catalog.Attribute;
import dev.miniwal.database.internal.catalog.CatalogWriter;
import dev.miniwal.database.internal.catalog.Constraint;
import dev.miniwal.database.internal.catalog.Definition;
import dev.miniwal.database.internal.catalog.Index;
import dev.miniwal.database.internal.catalog.Schema;
import dev.miniwal.database.internal.catalog.Sequence;
import dev.miniwal.database.internal.catalog.Table;
import dev.miniwal.database.internal.catalog.Title;
import dev.miniwal.database.internal.catalog.View;
import dev.miniwal.database.internal.syntax.Ddl.Action;
import dev.miniwal.database.internal.syntax.Ddl.Comment;
import dev.miniwal.database.internal.syntax.Ddl.Rename;
import dev.miniwal.database.internal.syntax.Ddl.RenameColumn;
import dev.miniwal.database.internal.syntax.Ddl.RenameConstraint;
import dev.miniwal.database.internal.syntax.Ddl.SetSchema;
import dev.miniwal.database.internal.syntax.ObjectKind;
import dev.miniwal.database.internal.syntax.Statement.Name;
import dev.miniwal.database.internal.syntax.Statement.QualifiedName;
import dev.miniwal.storage.spi.lock.LockMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Changes names, schemas and comments. Nothing refers to an object but by its oid, so nothing else has to follow. */
final class Titles {
    private final Definer definer;
    private final CatalogWriter writer;

    Titles(Definer definer) {
        this.definer = definer;
        this.writer = definer.writer;
    }

    /** Returns false if the action is of another sort. */
    boolean apply(Definition target, Action action) {
        if (action instanceof Rename rename) {
            if (target.oid() == Schema.PUBLIC.oid()) {
                throw unsupported("renaming the schema public");
            } else if (target instanceof Schema) {
                ObjectCommands.checkSchemaName(rename.name());
            } else if (target instanceof Index index
                    && index.constraint() != null
                    && !index.name().equals(rename.name())) {
                Constraints.checkNameIsFree(definer.catalog.table(index.table()), rename.name());
            }
            definer.claim(target.title().schema(), rename.name(), target.kind(), false);
            writer.put(target.withTitle(target.title().withName(rename.name())));
        } else if (action instanceof SetSchema set) {
            move(
                    target,
                    definer.home(
                            new QualifiedName(
                                    set.schema().text(),
                                    target.name(),
                                    set.schema().position()),
                            false));
        } else if (action instanceof RenameColumn rename) {
            changeColumn(target, rename.column(), column -> {
                if (columnsOf(target).stream().anyMatch(other -> other.name().equals(rename.name()))) {
                    throw DUPLICATE_COLUMN.error("column " + quote(rename.name()) + " of relation "
                            + quote(target.name()) + " already exists");
                }
                return column.withName(rename.name());
            });
        } else if (action instanceof RenameConstraint rename && target instanceof Table table) {
            changeConstraint(table, rename.constraint(), title -> {
                if (table.keyConstraint(title.name()).isPresent()) {
                    definer.claim(title.schema(), rename.name(), ObjectKind.INDEX, false);
                }
                Constraints.checkNameIsFree(table, rename.name());
                return title.withName(rename.name());
            });
        } else {
            return false;
        }
        return true;
    }

    private void move(Definition target, Schema schema) {
        if (target instanceof Index
                || target instanceof Schema
                || (target instanceof Sequence sequence && sequence.table() != 0)
                || schema.isTemporary()
                || definer.catalog.schemaOf(target).isTemporary()) {
            throw unsupported("moving " + target.describe() + " to that schema");
        } else if (schema.oid() == target.title().schema()) {
            return;
        }
        List<Definition> all = new ArrayList<>(List.of(target));
        if (target instanceof Table table) {
            all.addAll(table.indexes());
            all.addAll(definer.catalog.sequencesOf(table));
        }
        all.forEach(moved -> definer.claim(schema.oid(), moved.name(), moved.kind(), false));
        all.stream()
                .filter(moved -> moved.holder() == moved.oid())
                .map(moved -> requireNonNull(definer.exclusive(moved.oid())))
                .forEach(moved -> writer.put(moved.withTitle(moved.title().withSchema(schema.oid()))));
    }

    void comment(Comment comment) {
        Definition target = definer.require(
                comment.name(), comment.column() != null ? null : comment.kind(), LockMode.SHARE_UPDATE_EXCLUSIVE);
        if (comment.column() != null) {
            changeColumn(target, comment.column(), column -> column.withComment(comment.text()));
        } else if (comment.constraint() != null) {
            changeConstraint((Table) target, comment.constraint(), title -> title.withComment(comment.text()));
        } else {
            writer.put(target.withTitle(target.title().withComment(comment.text())));
        }
    }

    private static List<Attribute> columnsOf(Definition relation) {
        if (!(relation instanceof Table || relation instanceof View)) {
            throw WRONG_OBJECT_TYPE.error(quote(relation.name()) + " is not a table or a view");
        }
        return relation instanceof Table table ? table.columns() : ((View) relation).columns();
    }

    private void changeColumn(Definition relation, Name name, UnaryOperator<Attribute> change) {
        Table shape = new Table(relation.title(), columnsOf(relation), List.of(), List.of(), List.of());
        int number = shape.require(name);
        Attribute changed = change.apply(shape.columns().get(number));
        writer.put(
                relation instanceof View view
                        ? new View(
                                view.title(), shape.withColumn(number, changed).columns(), view.query())
                        : ((Table) relation).withColumn(number, changed));
    }

    private void changeConstraint(Table table, Name name, UnaryOperator<Title> change) {
        Optional<Index> key = table.keyConstraint(name.text());
        if (key.isPresent()) {
            writer.put(key.get()
                    .withConstraint(change.apply(requireNonNull(key.get().constraint()))));
        } else {
            Constraint constraint =
                    table.constraint(name.text()).orElseThrow(() -> AlterTable.noConstraint(table, name));
            writer.put(table.with(constraint.with(change.apply(constraint.title()), constraint.valid())));
        }
    }
}
