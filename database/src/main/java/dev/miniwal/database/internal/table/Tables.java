package dev.miniwal.database.internal.table;

import static dev.miniwal.database.internal.SqlState.unsupported;

import dev.miniwal.engine.Engine;
import dev.miniwal.engine.Transaction;
import dev.miniwal.engine.settings.Settings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One session's transaction. There is no storage under it yet, so there are no tables. */
public final class Tables {
    private final Transaction log;

    public Tables(Engine engine) {
        log = engine.newTransaction();
    }

    public Transaction log() {
        return log;
    }

    public void startStatement() {}

    public void commit(Settings settings) {
        log.commit(settings);
    }

    public void rollBack() {
        log.abort();
    }

    public List<String> names() {
        return List.of();
    }

    public @Nullable TypedTable open(String name) {
        return null;
    }

    public @Nullable TypedTable openExclusively(String name) {
        return null;
    }

    public boolean create(Definition definition) {
        return refuse();
    }

    public void rewrite(TypedTable table, Definition definition) {
        refuse();
    }

    public void drop(TypedTable table) {
        refuse();
    }

    public void truncate(TypedTable table, boolean restart) {
        refuse();
    }

    public void vacuum(TypedTable table) {
        refuse();
    }

    private static boolean refuse() {
        throw unsupported("a table");
    }
}
