package dev.miniwal.database.internal.table;

import dev.miniwal.database.internal.catalog.Catalog;
import dev.miniwal.database.internal.catalog.StoredSql;
import dev.miniwal.database.internal.catalog.Table;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.storage.spi.lock.LockMode;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** One session's {@link TypedTable}s, each bound once until some definition changes. */
public final class Tables {
    private final Catalog catalog;
    private final BiFunction<Table, StoredSql, Scalar> binder;
    private final Map<Integer, TypedTable> bound = new HashMap<>();
    private long version = -1;

    /** {@code binder} binds an expression over a row of a table. */
    public Tables(Catalog catalog, BiFunction<Table, StoredSql, Scalar> binder) {
        this.catalog = catalog;
        this.binder = binder;
    }

    /** For a table that is locked. */
    public TypedTable get(int oid) {
        if (version != catalog.version()) {
            bound.clear();
            version = catalog.version();
        }
        TypedTable table = bound.get(oid);
        if (table == null) {
            table = bind(catalog.table(oid));
            bound.put(oid, table);
        }
        return table;
    }

    /** Locks a table. Returns null if it is gone. */
    public @Nullable TypedTable lock(int oid, LockMode mode) {
        return catalog.lock(oid, mode) == null ? null : get(oid);
    }

    /** For a definition that is not stored yet. */
    public TypedTable bind(Table definition) {
        return new TypedTable(catalog, definition, sql -> binder.apply(definition, sql));
    }

    public Scalar bind(Table table, StoredSql sql) {
        return binder.apply(table, sql);
    }
}
