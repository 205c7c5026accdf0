package dev.miniwal.storage.spi;

import dev.miniwal.engine.settings.Settings;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A session that began during recovery. The tables are closed to it, since replay changes them with no regard for
 * readers. After a promotion it becomes an ordinary one.
 */
final class StandbySession implements StorageSession {
    private final Supplier<StorageSession> ordinary;
    private volatile @Nullable StorageSession promoted;

    /** {@code ordinary} throws for as long as recovery lasts. */
    StandbySession(Supplier<StorageSession> ordinary) {
        this.ordinary = ordinary;
    }

    private StorageSession promoted() {
        StorageSession session = promoted;
        if (session == null) {
            session = ordinary.get();
            promoted = session;
        }
        return session;
    }

    private Optional<StorageSession> ifPromoted() {
        return Optional.ofNullable(promoted);
    }

    @Override
    public @Nullable StoredTable open(String name, Access access) {
        return promoted().open(name, access);
    }

    @Override
    public @Nullable StoredTable create(String name, byte[] definition) {
        return promoted().create(name, definition);
    }

    @Override
    public StoredTable replace(StoredTable table, byte[] definition, boolean restartSequences) {
        return promoted().replace(table, definition, restartSequences);
    }

    @Override
    public void drop(StoredTable table) {
        promoted().drop(table);
    }

    @Override
    public List<String> tableNames() {
        return promoted().tableNames();
    }

    /** A statement opens its tables first, so one that gets here unpromoted reads none. */
    @Override
    public Snapshot snapshot() {
        return ifPromoted().map(StorageSession::snapshot).orElse(() -> {});
    }

    @Override
    public long id() {
        return promoted().id();
    }

    @Override
    public boolean hasId() {
        return ifPromoted().map(StorageSession::hasId).orElse(false);
    }

    @Override
    public long emitMessage(boolean transactional, String prefix, byte[] content) {
        return promoted().emitMessage(transactional, prefix, content);
    }

    @Override
    public long commit(Settings settings) {
        return ifPromoted().map(session -> session.commit(settings)).orElse(0L);
    }

    @Override
    public void abort() {
        ifPromoted().ifPresent(StorageSession::abort);
    }

    @Override
    public void wake() {
        ifPromoted().ifPresent(StorageSession::wake);
    }
}
