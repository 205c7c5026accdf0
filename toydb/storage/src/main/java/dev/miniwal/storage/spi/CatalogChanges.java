package dev.miniwal.storage.spi;

import dev.miniwal.storage.internal.transaction.Transactions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells one session which rows of the catalog have changed since it last asked, so that it can keep a copy of them. */
final class CatalogChanges {
    private final Transactions transactions;
    private final Set<String> known = new HashSet<>();
    /** What the session itself has written, and what it has rolled back. */
    private final Map<String, StoredDefinition> written = new HashMap<>();

    private final Set<String> undone = new HashSet<>();

    private long version = -1;

    CatalogChanges(Transactions transactions) {
        this.transactions = transactions;
    }

    void wrote(String name, @Nullable CatalogEntry entry) {
        written.put(name, new StoredDefinition(name, entry));
    }

    void rolledBack(String name) {
        undone.add(name);
    }

    /** The session has seen what it has just committed. If nobody else has changed anything, there is nothing to read again. */
    void committed(int names) {
        if (names > 0 && version >= 0 && transactions.catalogVersion() == version + names) {
            version += names;
        }
    }

    /** It reads until no commit has come in between, so it never returns half of what one did. */
    List<StoredDefinition> take(Catalog catalog) {
        if (written.isEmpty() && undone.isEmpty() && version == transactions.catalogVersion()) {
            return List.of();
        }
        Map<String, StoredDefinition> changes = new TreeMap<>(written);
        Consumer<String> read = name -> changes.put(name, new StoredDefinition(name, catalog.entry(name)));
        undone.forEach(read);
        long seen = version;
        for (long next = transactions.catalogVersion(); next != seen; next = transactions.catalogVersion()) {
            List<String> names = transactions.catalogChangesSince(seen);
            if (names != null) {
                names.forEach(read);
            } else {
                Stream.concat(known.stream(), List.copyOf(changes.keySet()).stream())
                        .forEach(name -> changes.put(name, new StoredDefinition(name, null)));
                catalog.entries()
                        .forEach(entry -> changes.put(entry.name(), new StoredDefinition(entry.name(), entry)));
            }
            seen = next;
        }
        version = seen;
        written.clear();
        undone.clear();
        known.addAll(changes.keySet());
        changes.values().stream().filter(change -> !change.exists()).forEach(change -> known.remove(change.name()));
        return List.copyOf(changes.values());
    }
}
