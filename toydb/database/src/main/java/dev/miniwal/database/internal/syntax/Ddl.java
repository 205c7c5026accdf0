package dev.miniwal.database.internal.syntax;

import dev.miniwal.database.internal.syntax.Expression.TypeName;
import dev.miniwal.database.internal.syntax.Statement.Name;
import dev.miniwal.database.internal.syntax.Statement.QualifiedName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A statement that changes definitions, as it was written. */
public sealed interface Ddl extends Statement {
    /** The command tag. */
    String tag();

    /** An expression or a query that is stored as its text. */
    record Written<T>(T tree, String sql) {}

    /**
     * With a query, the columns have only names.
     *
     * @param onCommit {@code drop}, {@code delete} or {@code preserve}
     */
    record CreateTable(
            QualifiedName name,
            boolean temporary,
            boolean unlogged,
            boolean ifNotExists,
            List<ColumnClause> columns,
            List<ConstraintClause> constraints,
            String onCommit)
            implements Ddl {
        @Override
        public String tag() {
            return "CREATE TABLE";
        }
    }

    /** The table has no columns yet. */
    record CreateTableAs(CreateTable table, List<Name> columns, Query query, boolean withData) implements Ddl {
        @Override
        public String tag() {
            return "CREATE TABLE AS";
        }
    }

    record ColumnClause(
            Name name,
            TypeName type,
            boolean notNull,
            @Nullable Written<Expression> defaultValue,
            @Nullable IdentityClause identity) {}

    record IdentityClause(boolean always, SequenceOptions options) {}

    /** An option that was not given is absent, and one given as {@code NO MINVALUE} or a bare {@code RESTART} is empty. */
    record SequenceOptions(
            @Nullable TypeName type,
            Map<String, Optional<Long>> numbers,
            @Nullable Boolean cycle,
            @Nullable List<Name> ownedBy,
            @Nullable QualifiedName name) {
        public static final SequenceOptions NONE = new SequenceOptions(null, Map.of(), null, null, null);
    }

    sealed interface ConstraintClause extends Action {
        @Nullable
        String name();
    }

    record KeyClause(
            @Nullable String name,
            boolean primary,
            List<Name> columns,
            List<Name> included,
            boolean nullsDistinct,
            int position)
            implements ConstraintClause {}

    record CheckClause(@Nullable String name, Written<Expression> condition, boolean valid)
            implements ConstraintClause {}

    /** The actions are in lower case, as in {@code set null}. */
    record ReferencesClause(
            @Nullable String name,
            List<Name> columns,
            QualifiedName parent,
            List<Name> parentColumns,
            boolean matchFull,
            String onDelete,
            String onUpdate,
            boolean deferrable,
            boolean deferred,
            boolean valid)
            implements ConstraintClause {}

    record CreateIndex(
            @Nullable String name,
            QualifiedName table,
            boolean unique,
            boolean concurrently,
            boolean ifNotExists,
            List<IndexKey> keys,
            List<Name> included,
            boolean nullsDistinct,
            @Nullable Written<Expression> condition)
            implements Ddl {
        @Override
        public String tag() {
            return "CREATE INDEX";
        }
    }

    record IndexKey(Written<Expression> value, boolean descending, boolean nullsFirst) {}

    record CreateView(QualifiedName name, boolean temporary, boolean replace, List<Name> columns, Written<Query> query)
            implements Ddl {
        @Override
        public String tag() {
            return "CREATE VIEW";
        }
    }

    record CreateSequence(QualifiedName name, boolean temporary, boolean ifNotExists, SequenceOptions options)
            implements Ddl {
        @Override
        public String tag() {
            return "CREATE SEQUENCE";
        }
    }

    record CreateSchema(Name name, boolean ifNotExists) implements Ddl {
        @Override
        public String tag() {
            return "CREATE SCHEMA";
        }
    }

    record CreateEnum(QualifiedName name, List<String> labels) implements Ddl {
        @Override
        public String tag() {
            return "CREATE TYPE";
        }
    }

    record Drop(ObjectKind kind, List<QualifiedName> names, boolean ifExists, boolean cascade) implements Ddl {
        @Override
        public String tag() {
            return "DROP " + kind;
        }
    }

    record Truncate(List<QualifiedName> tables, boolean restartIdentity, boolean cascade) implements Ddl {
        @Override
        public String tag() {
            return "TRUNCATE TABLE";
        }
    }

    /** On an object, or on a column or a constraint of it. The empty text removes the comment. */
    record Comment(
            ObjectKind kind,
            QualifiedName name,
            @Nullable Name column,
            @Nullable Name constraint,
            String text) implements Ddl {
        @Override
        public String tag() {
            return "COMMENT";
        }
    }

    record Alter(ObjectKind kind, QualifiedName name, boolean ifExists, List<Action> actions) implements Ddl {
        @Override
        public String tag() {
            return "ALTER " + kind;
        }
    }

    sealed interface Action {}

    record Rename(String name) implements Action {}

    record SetSchema(Name schema) implements Action {}

    record RenameColumn(Name column, String name) implements Action {}

    record RenameConstraint(Name constraint, String name) implements Action {}

    record AddColumn(ColumnClause column, List<ConstraintClause> constraints, boolean ifNotExists) implements Action {}

    record DropColumn(Name column, boolean ifExists, boolean cascade) implements Action {}

    record DropConstraint(Name constraint, boolean ifExists, boolean cascade) implements Action {}

    record ValidateConstraint(Name constraint) implements Action {}

    record SetType(Name column, TypeName type, @Nullable Expression using) implements Action {}

    record SetDefault(Name column, @Nullable Written<Expression> value) implements Action {}

    record SetNotNull(Name column, boolean notNull) implements Action {}

    record AddIdentity(Name column, IdentityClause identity) implements Action {}

    record AlterIdentity(Name column, @Nullable Boolean always, SequenceOptions options) implements Action {}

    record DropIdentity(Name column, boolean ifExists) implements Action {}

    record AlterSequence(SequenceOptions options) implements Action {}

    /** With no neighbour the label comes last. */
    record AddLabel(
            String label, boolean ifNotExists, @Nullable String neighbour, boolean before) implements Action {}

    record RenameLabel(String label, String name) implements Action {}
}
