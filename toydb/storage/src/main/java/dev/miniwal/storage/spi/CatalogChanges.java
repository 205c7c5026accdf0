package dev.miniwal.storage.spi;

import dev.miniwal.storage.internal.transaction.Transactions;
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
    /** What the start found, which serves until the first change. Null if the start has not looked. */
    private final @Nullable List<CatalogEntry> atStart;

    private final Set<String> known = new HashSet<>();
    /** What the session itself has changed, or rolled back. */
    private final Set<String> own = new HashSet<>();

    private long version = -1;

    CatalogChanges(Transactions transactions, @Nullable List<CatalogEntry> atStart) {
        this.transactions = transactions;
        this.atStart = atStart;
    }

    void note(String name) {
        own.add(name);
    }

    /** The session has noted what it has just committed. If nobody else has changed anything, it need not hear of it again. */
    void committed(int names) {
        if (names > 0 && version >= 0 && transactions.catalogVersion() == version + names) {
            version += names;
        }
    }

    /** It reads until no commit has come in between, so it never returns half of what one did. */
    List<StoredDefinition> take(StoredCatalog catalog) {
        if (own.isEmpty() && version == transactions.catalogVersion()) {
            return List.of();
        }
        Map<String, StoredDefinition> changes = new TreeMap<>();
        Consumer<String> read = name -> changes.put(name, new StoredDefinition(name, catalog.entry(name)));
        long seen = version;
        for (long next = transactions.catalogVersion(); next != seen; next = transactions.catalogVersion()) {
            List<String> names = transactions.catalogChangesSince(seen);
            if (names != null) {
                names.forEach(read);
            } else {
                Stream.concat(known.stream(), List.copyOf(changes.keySet()).stream())
                        .forEach(name -> changes.put(name, new StoredDefinition(name, null)));
                (next == 0 && atStart != null ? atStart : catalog.entries())
                        .forEach(entry -> changes.put(entry.name(), new StoredDefinition(entry.name(), entry)));
            }
            seen = next;
        }
        // These are locked, or rolled back. A commit that changes one from here on is heard of next time.
        own.forEach(read);
        version = seen;
        own.clear();
        known.addAll(changes.keySet());
        changes.values().stream().filter(change -> !change.exists()).forEach(change -> known.remove(change.name()));
        return List.copyOf(changes.values());
    }
}
