package dev.miniwal.database.internal.ddl;

import static dev.miniwal.database.internal.SqlState.WRONG_OBJECT_TYPE;
import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.catalog.Definition;
import dev.miniwal.database.internal.catalog.EnumType;
import dev.miniwal.database.internal.catalog.Schema;
import dev.miniwal.database.internal.catalog.SearchPath;
import dev.miniwal.database.internal.catalog.Sequence;
import dev.miniwal.database.internal.catalog.Table;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.plan.Plan.Outcome;
import dev.miniwal.database.internal.syntax.Ddl;
import dev.miniwal.database.internal.syntax.Ddl.Action;
import dev.miniwal.database.internal.syntax.Ddl.AddLabel;
import dev.miniwal.database.internal.syntax.Ddl.Alter;
import dev.miniwal.database.internal.syntax.Ddl.AlterSequence;
import dev.miniwal.database.internal.syntax.Ddl.Comment;
import dev.miniwal.database.internal.syntax.Ddl.CreateEnum;
import dev.miniwal.database.internal.syntax.Ddl.CreateIndex;
import dev.miniwal.database.internal.syntax.Ddl.CreateSchema;
import dev.miniwal.database.internal.syntax.Ddl.CreateSequence;
import dev.miniwal.database.internal.syntax.Ddl.CreateTable;
import dev.miniwal.database.internal.syntax.Ddl.CreateTableAs;
import dev.miniwal.database.internal.syntax.Ddl.CreateView;
import dev.miniwal.database.internal.syntax.Ddl.Drop;
import dev.miniwal.database.internal.syntax.Ddl.ReferencesClause;
import dev.miniwal.database.internal.syntax.Ddl.RenameLabel;
import dev.miniwal.database.internal.syntax.Ddl.Truncate;
import dev.miniwal.database.internal.syntax.ObjectKind;
import dev.miniwal.database.internal.syntax.Statement.Vacuum;
import dev.miniwal.database.internal.table.Tables;
import dev.miniwal.database.internal.table.TypedTable;
import dev.miniwal.storage.spi.lock.LockMode;
import java.util.List;
import java.util.function.IntPredicate;

/** Runs one session's statements on definitions. */
public final class Definitions {
    private final Tables tables;
    private final IntPredicate isInUse;
    private final TemporaryObjects temporaries = new TemporaryObjects();

    /** {@code isInUse} says whether the session itself is in the middle of using a relation. */
    public Definitions(Tables tables, IntPredicate isInUse) {
        this.tables = tables;
        this.isInUse = isInUse;
    }

    private Definer definer(Execution run) {
        return new Definer(run, tables, temporaries, isInUse);
    }

    public Outcome run(Ddl statement, Execution run) {
        run.context().checkWritable(statement.tag());
        Definer definer = definer(run);
        if (statement instanceof CreateTableAs create) {
            return new TableCommands(definer).createAs(create);
        } else if (statement instanceof CreateTable create) {
            new TableCommands(definer).create(create);
        } else if (statement instanceof Truncate truncate) {
            new TableCommands(definer).truncate(truncate);
        } else if (statement instanceof CreateIndex create) {
            new IndexCommands(definer).create(create);
        } else if (statement instanceof CreateSequence create) {
            new SequenceCommands(definer).create(create);
        } else if (statement instanceof CreateSchema create) {
            new ObjectCommands(definer).createSchema(create);
        } else if (statement instanceof CreateView create) {
            new ObjectCommands(definer).createView(create);
        } else if (statement instanceof CreateEnum create) {
            new ObjectCommands(definer).createEnum(create);
        } else if (statement instanceof Drop drop) {
            new Drops(definer, drop.cascade()).run(drop);
        } else if (statement instanceof Comment comment) {
            new Titles(definer).comment(comment);
        } else {
            alter((Alter) statement, definer);
        }
        return Outcome.done(statement.tag());
    }

    private static void alter(Alter alter, Definer definer) {
        // ALTER TABLE also renames any other relation. A new label, or a foreign key, lets readers go on.
        Action first = alter.actions().get(0);
        LockMode mode = alter.actions().stream()
                        .allMatch(action -> action instanceof AddLabel || action instanceof ReferencesClause)
                ? LockMode.SHARE_ROW_EXCLUSIVE
                : LockMode.ACCESS_EXCLUSIVE;
        Definition target = definer.find(alter.name(), alter.kind() == ObjectKind.TABLE ? null : alter.kind(), mode);
        if (target == null) {
            definer.skipOrThrow(
                    alter.ifExists(),
                    alter.ifExists()
                            ? SearchPath.noSuchRelation(alter.name())
                            : definer.missing(alter.name(), alter.kind(), "relation"));
        } else if (!new Titles(definer).apply(target, first)) {
            if (target instanceof Table) {
                new AlterTable(definer, target.oid()).applyAll(alter.actions());
            } else if (target instanceof Sequence sequence && first instanceof AlterSequence change) {
                new SequenceCommands(definer).alter(sequence, change.options(), null);
            } else if (target instanceof EnumType type && first instanceof AddLabel add) {
                new ObjectCommands(definer).addLabel(type, add);
            } else if (target instanceof EnumType type && first instanceof RenameLabel rename) {
                new ObjectCommands(definer).renameLabel(type, rename);
            } else {
                throw WRONG_OBJECT_TYPE.error(quote(target.name()) + " is not a table");
            }
        }
    }

    public Outcome vacuum(Vacuum vacuum, Execution run) {
        if (run.context().engine().isInRecovery()) {
            run.context().checkWritable("VACUUM");
        }
        Definer definer = definer(run);
        List<? extends Definition> named = vacuum.tables().isEmpty()
                ? definer.catalog.all(Table.class)
                : vacuum.tables().stream()
                        .map(name -> definer.require(name, ObjectKind.TABLE, LockMode.ACCESS_SHARE))
                        .toList();
        if (vacuum.onlyAnalyze()) {
            return Outcome.done("ANALYZE");
        }
        for (Definition listed : named) {
            TypedTable table = tables.lock(listed.oid(), LockMode.ACCESS_SHARE);
            if (table != null) {
                table.stored().vacuum();
                table.secondaryIndexes().forEach(index -> table.stored(index).vacuum());
            }
        }
        return Outcome.done("VACUUM");
    }

    /** Whether the session may have temporary objects. */
    public boolean hasTemporaries() {
        return temporaries.wasUsed();
    }

    public boolean hasCommitActions() {
        return temporaries.hasCommitActions();
    }

    public void beforeCommit(Execution run) {
        temporaries.beforeCommit(definer(run));
    }

    /** Drops the session's temporary schema, or else every one. */
    public void dropTemporaries(boolean ofAllSessions, Execution run) {
        Definer definer = definer(run);
        new Drops(definer, true)
                .dropAll(definer.catalog.all(Schema.class).stream()
                        .filter(schema -> ofAllSessions
                                ? schema.isTemporary()
                                : schema.name().equals(definer.path.temporaryName()))
                        .map(Schema::oid)
                        .toList());
    }
}
