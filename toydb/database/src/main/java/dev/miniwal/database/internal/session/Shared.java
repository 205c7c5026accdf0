package dev.miniwal.database.internal.session;

import dev.miniwal.database.internal.Memory;
import dev.miniwal.database.internal.catalog.Catalog;
import dev.miniwal.database.internal.function.CounterResets;
import dev.miniwal.database.internal.function.SqlSettings;
import dev.miniwal.replication.spi.Replication;
import dev.miniwal.storage.spi.Storage;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;

/** What the sessions of one open database have in common. */
public final class Shared {
    final Storage storage;
    final Replication replication;
    final Instant openedAt;
    final Memory memory;
    final CounterResets counterResets = new CounterResets();
    private final AtomicInteger sessions = new AtomicInteger();

    public Shared(Storage storage, Replication replication) {
        this.replication = replication;
        this.storage = storage;
        this.openedAt = storage.engine().environment().clock().instant();
        this.memory = new Memory(storage.engine().settings().get(SqlSettings.TOTAL_WORK_MEM));
    }

    int nextSessionNumber() {
        return sessions.incrementAndGet();
    }

    /** Drops the temporary tables that a crash has left. If there are none it writes nothing. */
    public void dropTemporaries() {
        if (storage.namesAtStart().stream().anyMatch(Catalog::isOfTemporarySchema)) {
            new Backend(this, 0, false).dropTemporaries(true);
        }
    }
}
