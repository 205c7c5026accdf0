package dev.miniwal.database.internal.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement as it was written. */
public sealed interface Statement {
    record Name(String text, int position) {}

    record Item(Expression expression, @Nullable String alias) {}

    record Order(Expression expression, boolean descending, boolean nullsFirst) {}

    /** A table, a view or, if there is a call, a function. */
    record Source(
            Name name,
            Expression.@Nullable Invocation call,
            @Nullable String alias,
            List<Name> columnAliases) {}

    record Assignment(Name column, Expression value) {}

    record Select(
            boolean distinct,
            List<Item> items,
            @Nullable Source from,
            @Nullable Expression where,
            List<Expression> groupBy,
            @Nullable Expression having,
            List<Order> orderBy,
            @Nullable Expression limit,
            @Nullable Expression offset,
            boolean forUpdate)
            implements Statement {}

    sealed interface Write extends Statement {
        List<Item> returning();
    }

    /** The rows come from the query if there is one. */
    record Insert(
            Source table,
            List<Name> columns,
            List<List<Expression>> values,
            @Nullable Select query,
            @Nullable OnConflict onConflict,
            List<Item> returning)
            implements Write {}

    /** No assignments means {@code DO NOTHING}. */
    record OnConflict(
            List<Name> columns,
            List<Assignment> assignments,
            @Nullable Expression where) {}

    record Update(
            Source table,
            List<Assignment> assignments,
            @Nullable Expression where,
            List<Item> returning) implements Write {}

    record Delete(Source table, @Nullable Expression where, List<Item> returning) implements Write {}

    record CopyIn(Name table, List<Name> columns, CopyFormat format) implements Statement {}

    record CopyOut(Select query, CopyFormat format) implements Statement {}

    record CopyFormat(char delimiter, String nullText) {}

    record CreateTable(Name table, boolean ifNotExists, List<ColumnClause> columns, List<PrimaryKey> keys)
            implements Statement {}

    record ColumnClause(
            Name name,
            Expression.TypeName type,
            boolean notNull,
            @Nullable DefaultClause defaultValue) {}

    record DefaultClause(Expression expression, String sql) {}

    record PrimaryKey(@Nullable String name, List<Name> columns, int position) {}

    record AddPrimaryKey(Name table, PrimaryKey key) implements Statement {}

    record DropTable(List<Name> tables, boolean ifExists) implements Statement {}

    record Truncate(List<Name> tables, boolean restartIdentity) implements Statement {}

    /** No tables means all. */
    record Vacuum(List<Name> tables) implements Statement {}

    /** The access mode is null if none was given. */
    record Begin(String tag, @Nullable Boolean readOnly) implements Statement {}

    /** A null value means the default, and a null name all settings. */
    record SetSetting(
            String tag, @Nullable String name, @Nullable String value, Reach reach) implements Statement {}

    enum Reach {
        TRANSACTION,
        SESSION,
        SYSTEM
    }

    record Show(String name) implements Statement {}

    /** The statements with nothing to say but their name. */
    enum Simple implements Statement {
        EMPTY,
        COMMIT,
        ROLLBACK,
        CHECKPOINT,
        /** Of one that is built in. */
        CREATE_EXTENSION
    }
}
