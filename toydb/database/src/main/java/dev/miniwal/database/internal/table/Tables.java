package dev.miniwal.database.internal.table;

import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.function.Rows;
import dev.miniwal.storage.spi.Snapshot;
import dev.miniwal.storage.spi.StorageSession;
import dev.miniwal.storage.spi.StorageSession.Access;
import dev.miniwal.storage.spi.StoredTable;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tables as one session sees them. Opening one locks it until the transaction ends. */
public final class Tables {
    private record Decoded(ByteBuffer bytes, Definition definition) {}

    private final StorageSession storage;
    private final Map<String, Decoded> decoded = new HashMap<>();
    private final RowCodec codec = new RowCodec();

    public Tables(StorageSession storage) {
        this.storage = storage;
    }

    public List<String> names() {
        return storage.tableNames();
    }

    public @Nullable TypedTable open(String name) {
        return typed(storage.open(name, Access.SHARED));
    }

    public @Nullable TypedTable openExclusively(String name) {
        return typed(storage.open(name, Access.EXCLUSIVE));
    }

    /** Returns false if the name is taken. */
    public boolean create(Definition definition) {
        return storage.create(definition.name(), definition.encode()) != null;
    }

    public void drop(TypedTable table) {
        storage.drop(table.stored());
        decoded.remove(table.definition().name());
    }

    public void truncate(TypedTable table, boolean restartSerials) {
        storage.replace(table.stored(), table.stored().definition(), restartSerials);
    }

    /** Copies every row into a new tree, under the new definition's key. A rollback brings the old tree back. */
    public void rewrite(TypedTable old, Definition definition) {
        TypedTable fresh = requireNonNull(typed(storage.replace(old.stored(), definition.encode(), false)));
        try (Snapshot snapshot = storage.snapshot()) {
            Rows rows = old.scan(snapshot, List.of(KeyRange.ALL));
            for (Object[] row = rows.next(); row != null; row = rows.next()) {
                fresh.insert(snapshot, row);
            }
        }
    }

    public void vacuum(TypedTable table) {
        table.stored().vacuum();
    }

    private @Nullable TypedTable typed(@Nullable StoredTable stored) {
        if (stored == null) {
            return null;
        }
        ByteBuffer bytes = ByteBuffer.wrap(stored.definition());
        Decoded known = decoded.get(stored.name());
        if (known == null || !known.bytes.equals(bytes)) {
            known = new Decoded(bytes, Definition.decode(stored.name(), stored.definition()));
            decoded.put(stored.name(), known);
        }
        return new TypedTable(storage, stored, known.definition, codec);
    }
}
