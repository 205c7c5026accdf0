package dev.miniwal.database.internal.ddl;

import static dev.miniwal.database.internal.SqlState.DUPLICATE_OBJECT;
import static dev.miniwal.database.internal.SqlState.DUPLICATE_SCHEMA;
import static dev.miniwal.database.internal.SqlState.DUPLICATE_TABLE;
import static dev.miniwal.database.internal.SqlState.INSUFFICIENT_PRIVILEGE;
import static dev.miniwal.database.internal.SqlState.INVALID_SCHEMA_NAME;
import static dev.miniwal.database.internal.SqlState.INVALID_TABLE_DEFINITION;
import static dev.miniwal.database.internal.SqlState.OBJECT_IN_USE;
import static dev.miniwal.database.internal.SqlState.UNDEFINED_OBJECT;
import static dev.miniwal.database.internal.SqlState.UNDEFINED_TABLE;
import static dev.miniwal.database.internal.SqlState.WRONG_OBJECT_TYPE;
import static dev.miniwal.database.internal.SqlState.quote;
import static java.util.Objects.requireNonNullElse;

import dev.miniwal.database.internal.SqlState;
import dev.miniwal.database.internal.bind.Binder;
import dev.miniwal.database.internal.bind.Binding;
import dev.miniwal.database.internal.bind.Scope;
import dev.miniwal.database.internal.catalog.Catalog;
import dev.miniwal.database.internal.catalog.CatalogWriter;
import dev.miniwal.database.internal.catalog.Definition;
import dev.miniwal.database.internal.catalog.PlainTables;
import dev.miniwal.database.internal.catalog.Schema;
import dev.miniwal.database.internal.catalog.SearchPath;
import dev.miniwal.database.internal.catalog.Table;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.function.Context;
import dev.miniwal.database.internal.syntax.ObjectKind;
import dev.miniwal.database.internal.syntax.Statement.QualifiedName;
import dev.miniwal.database.internal.table.Tables;
import dev.miniwal.database.internal.table.TypedIndex;
import dev.miniwal.database.internal.table.TypedTable;
import dev.miniwal.database.internal.write.TableWriter;
import dev.miniwal.database.sql.Notice;
import dev.miniwal.database.sql.SqlException;
import dev.miniwal.storage.spi.Scan;
import dev.miniwal.storage.spi.Snapshot;
import dev.miniwal.storage.spi.StoredRow;
import dev.miniwal.storage.spi.lock.LockMode;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What every change to definitions needs: finding and locking its objects, choosing names, and binding stored SQL. */
final class Definer {
    final Execution run;
    final Context context;
    final Catalog catalog;
    final CatalogWriter writer;
    final SearchPath path;
    final Tables tables;
    final TemporaryObjects temporaries;
    private final IntPredicate isInUse;

    Definer(Execution run, Tables tables, TemporaryObjects temporaries, IntPredicate isInUse) {
        this.run = run;
        this.context = run.context();
        this.catalog = context.catalog().refresh();
        this.writer = new CatalogWriter(catalog);
        this.path = context.searchPath();
        this.tables = tables;
        this.temporaries = temporaries;
        this.isInUse = isInUse;
    }

    Binding binding() {
        return new Binding(context, tables, null);
    }

    /** Locks an object, or returns null if none has the name. With null for the kind, any relation will do. */
    @Nullable
    Definition find(QualifiedName name, @Nullable ObjectKind kind, LockMode mode) {
        Definition found;
        if (kind == ObjectKind.SCHEMA || kind == ObjectKind.TYPE) {
            Definition named = kind == ObjectKind.TYPE ? path.enumType(name) : path.schema(name.text());
            if (named instanceof Schema schema && (schema.isSystem() || schema.isTemporary())) {
                throw INSUFFICIENT_PRIVILEGE.error("schema " + quote(name.text()) + " belongs to the system");
            }
            found = named == null ? null : catalog.lock(named.oid(), mode);
        } else if (binding().lookup().systemRelation(name) != null) {
            throw WRONG_OBJECT_TYPE.error(quote(name.text()) + " is a view of the system's", name.position());
        } else {
            found = path.lockRelation(name, mode, true);
        }
        if (found != null && kind != null && found.kind() != kind) {
            throw WRONG_OBJECT_TYPE.error(
                    quote(name.text()) + " is not " + (kind == ObjectKind.INDEX ? "an " : "a ") + kind.word());
        }
        return found != null && mode == LockMode.ACCESS_EXCLUSIVE ? idle(found) : found;
    }

    Definition require(QualifiedName name, @Nullable ObjectKind kind, LockMode mode) {
        Definition found = find(name, kind, mode);
        if (found == null) {
            throw missing(name, kind, "relation");
        }
        return found;
    }

    SqlException missing(QualifiedName name, @Nullable ObjectKind kind, String noun) {
        if (kind == ObjectKind.SCHEMA || name.schema() != null) {
            path.requireSchema(requireNonNullElse(name.schema(), name.text()), name.position());
        }
        return (kind == ObjectKind.TYPE || noun.equals("index") ? UNDEFINED_OBJECT : UNDEFINED_TABLE)
                .error((kind == ObjectKind.TYPE ? "type" : noun) + " " + quote(name.toString()) + " does not exist");
    }

    /** Locks an object for a change that no one may see half done. Returns null if it is gone. */
    @Nullable
    Definition exclusive(int oid) {
        Definition found = catalog.lock(oid, LockMode.ACCESS_EXCLUSIVE);
        return found == null ? null : idle(found);
    }

    private Definition idle(Definition definition) {
        if (isInUse.test(definition.holder())) {
            throw OBJECT_IN_USE.error(
                    definition.describe() + " is in use by an open result or a deferred check of this session");
        }
        return definition;
    }

    /** The schema that a new object goes to. */
    Schema home(QualifiedName name, boolean temporary) {
        if (temporary && name.schema() != null && !name.schema().equals("pg_temp")) {
            throw INVALID_TABLE_DEFINITION.error(
                    "cannot create temporary relation in non-temporary schema", name.position());
        } else if (temporary || "pg_temp".equals(name.schema())) {
            return temporaries.schema(this);
        }
        Schema schema = name.schema() != null
                ? path.requireSchema(name.schema(), name.position())
                : path.schemas().stream()
                        .findFirst()
                        .orElseThrow(() ->
                                INVALID_SCHEMA_NAME.error("no schema has been selected to create in", name.position()));
        if (schema.isSystem()) {
            throw INSUFFICIENT_PRIVILEGE.error(
                    "permission denied to create " + quote(schema.name() + "." + name.text()));
        }
        return schema;
    }

    /** Takes a name for a new object. If it is taken, that is an error, or with {@code IF NOT EXISTS} a notice and false. */
    boolean claim(int schema, String name, ObjectKind kind, boolean ifNotExists) {
        boolean system = schema == Schema.PUBLIC.oid()
                && name.startsWith("pg_")
                && context.views().has(name);
        if (!system && writer.claim(schema, name, kind)) {
            return true;
        }
        boolean isType = kind == ObjectKind.TYPE
                || (kind != ObjectKind.SCHEMA && !system && catalog.relation(schema, name) == null);
        SqlState state = kind == ObjectKind.SCHEMA ? DUPLICATE_SCHEMA : isType ? DUPLICATE_OBJECT : DUPLICATE_TABLE;
        skipOrThrow(
                ifNotExists && !isType,
                state.error((kind == ObjectKind.SCHEMA ? "schema " : isType ? "type " : "relation ") + quote(name)
                        + " already exists"));
        return false;
    }

    void skipOrThrow(boolean skips, SqlException error) {
        if (!skips) {
            throw error;
        }
        context.notice(new Notice(
                "NOTICE",
                error.sqlState().matches("42(P0[67]|7[01][01])") ? error.sqlState() : "00000",
                error.getMessage() + ", skipping"));
    }

    /** PostgreSQL's name for a member that was given none. A number is added until it is free. */
    static String chooseName(String table, List<String> columns, String suffix, Predicate<String> isFree) {
        for (int attempt = 0; ; attempt++) {
            String name =
                    PlainTables.memberName(table, String.join("_", columns), suffix + (attempt == 0 ? "" : attempt));
            if (isFree.test(name)) {
                return name;
            }
        }
    }

    /** Chooses and takes the name of an index or a sequence. */
    String claimMemberName(Table table, List<String> columns, String suffix) {
        return chooseName(
                table.name(),
                columns,
                suffix,
                name -> table.constraint(name).isEmpty()
                        && table.serials().stream()
                                .noneMatch(serial -> serial.name().equals(name))
                        && writer.claim(table.title().schema(), name, ObjectKind.INDEX));
    }

    static List<String> namesOf(Table table, List<Integer> columns) {
        return columns.stream()
                .map(column -> table.columns().get(column).name())
                .toList();
    }

    /** A binder for an expression over a row of the table. */
    static Binder over(Table table, Binding binding, String clause) {
        return new Binder(binding, Scope.empty().over(binding.range(table, table.name(), 0)), clause);
    }

    /** Hands each of the latest rows to an action. */
    void forEachRow(TypedTable table, BiConsumer<StoredRow, Object[]> action) {
        try (Snapshot latest = context.storage().latestSnapshot()) {
            Scan rows = table.scan(latest);
            for (StoredRow row = rows.next(); row != null; row = rows.next()) {
                action.accept(row, table.decode(row));
            }
        }
    }

    /** Copies every row into new files, under a new definition. A rollback brings the old files back. */
    void rewrite(Table changed, UnaryOperator<Object[]> convert) {
        TypedTable old = tables.get(changed.oid());
        Table whole = changed;
        for (int column = 0; column < changed.columns().size(); column++) {
            whole = whole.withColumn(column, changed.columns().get(column).withMissing(null));
        }
        try (Snapshot latest = context.storage().latestSnapshot()) {
            Scan rows = old.scan(latest);
            writer.replaceFiles(whole, false);
            TypedTable fresh = tables.get(changed.oid());
            TableWriter copier = new TableWriter(fresh, latest, run);
            for (StoredRow next = rows.next(); next != null; next = rows.next()) {
                Object[] row = convert.apply(Arrays.copyOf(old.decode(next), fresh.width()));
                Validation.checkRow(fresh, row, run);
                TypedIndex taken = copier.tryInsert(row);
                if (taken != null) {
                    throw Validation.duplicated(fresh, taken, row, run);
                }
            }
        }
    }
}
