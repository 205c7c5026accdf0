package dev.miniwal.database.internal.syntax;

import dev.miniwal.database.internal.syntax.Expression.TypeName;
import dev.miniwal.database.internal.syntax.Query.CommonTable;
import dev.miniwal.database.internal.syntax.Query.From;
import dev.miniwal.database.internal.syntax.Query.Item;
import dev.miniwal.database.internal.syntax.Query.NamedTable;
import dev.miniwal.storage.spi.lock.LockMode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A statement as it was written. Queries are in {@link Query}, and changes to definitions in {@link Ddl}. */
public interface Statement {
    record Name(String text, int position) {}

    /** The name of something that lives in a schema. */
    record QualifiedName(@Nullable String schema, String text, int position) {
        @Override
        public String toString() {
            return schema == null ? text : schema + "." + text;
        }
    }

    record Assignment(Name column, Expression value) {}

    sealed interface Write extends Statement {
        List<CommonTable> with();

        NamedTable table();

        List<Item> returning();
    }

    /**
     * With no query it inserts one row of defaults.
     *
     * @param overriding {@code system}, {@code user} or empty
     */
    record Insert(
            List<CommonTable> with,
            NamedTable table,
            List<Name> columns,
            String overriding,
            @Nullable Query query,
            @Nullable OnConflict onConflict,
            List<Item> returning)
            implements Write {}

    /** The index is given by its keys and condition, by its constraint, or not at all. No assignments means {@code DO NOTHING}. */
    record OnConflict(
            List<Expression> keys,
            @Nullable Expression indexCondition,
            @Nullable Name constraint,
            List<Assignment> assignments,
            @Nullable Expression where) {}

    /** An {@code UPDATE} or, with no assignments, a {@code DELETE}. */
    record Change(
            List<CommonTable> with,
            NamedTable table,
            List<Assignment> assignments,
            List<From> from,
            @Nullable Expression where,
            List<Item> returning)
            implements Write {}

    record CopyIn(QualifiedName table, List<Name> columns, CopyFormat format) implements Statement {}

    record CopyOut(Query query, CopyFormat format) implements Statement {}

    /** The quote and its escape matter only to CSV. */
    record CopyFormat(
            boolean csv, boolean header, char delimiter, String nullText, char quote, char escape, boolean quotesAll) {}

    record Explain(Statement statement, boolean analyze, boolean wal) implements Statement {}

    /** No tables means all. {@code ANALYZE} only looks them up, since the planner keeps no statistics. */
    record Vacuum(List<QualifiedName> tables, boolean onlyAnalyze) implements Statement {}

    record LockTables(List<QualifiedName> tables, LockMode mode, boolean waits) implements Statement {}

    /** {@code BEGIN} or {@code SET TRANSACTION}, with the modes as the settings that they stand for. */
    record SetModes(String tag, Map<String, String> settings, Reach reach) implements Statement {}

    record EndBlock(boolean commit, boolean chain) implements Statement {}

    record SetSavepoint(String name) implements Statement {}

    record EndSavepoint(String name, boolean rollBack) implements Statement {}

    /** No names means all. */
    record SetConstraints(List<QualifiedName> names, boolean deferred) implements Statement {}

    /** A null value means the default, and a null name all settings. */
    record SetSetting(
            String tag, @Nullable String name, @Nullable String value, Reach reach) implements Statement {}

    enum Reach {
        TRANSACTION,
        SESSION,
        SYSTEM
    }

    record Show(String name) implements Statement {}

    record Prepare(String name, List<TypeName> parameterTypes, Statement statement) implements Statement {}

    record Execute(Name name, List<Expression> arguments) implements Statement {}

    /** A null name means all. */
    record Deallocate(@Nullable String name) implements Statement {}

    /** The statements with nothing to say but their name. */
    enum Simple implements Statement {
        EMPTY,
        CHECKPOINT,
        /** Of one that is built in. */
        CREATE_EXTENSION,
        DISCARD_ALL,
        DISCARD_PLANS,
        DISCARD_SEQUENCES,
        DISCARD_TEMP
    }
}
