package dev.miniwal.storage.spi;

import dev.miniwal.storage.internal.transaction.Participant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The committed rows of the catalog that one session has read, kept until anyone commits a change to any. */
final class CatalogCache {
    private final Participant me;
    private final Map<String, StoredRow> rows = new HashMap<>();
    private long version = -1;

    CatalogCache(Participant me) {
        this.me = me;
    }

    @Nullable
    StoredRow get(String name, Function<String, @Nullable StoredRow> read) {
        if (!me.changedNames().isEmpty()) {
            return read.apply(name);
        }
        // Asked before the row is read, so a row that a commit overtakes is not used again.
        long current = me.transactions().catalogVersion();
        if (version != current) {
            rows.clear();
            version = current;
        }
        return rows.computeIfAbsent(name, read);
    }
}
