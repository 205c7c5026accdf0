package dev.miniwal.storage.spi;

import dev.miniwal.engine.settings.Settings;
import dev.miniwal.storage.spi.lock.LockMode;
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
    public boolean lock(String name, LockMode mode, boolean waits) {
        return promoted().lock(name, mode, waits);
    }

    @Override
    public boolean lockForSession(String name, LockMode mode, boolean waits) {
        return promoted().lockForSession(name, mode, waits);
    }

    @Override
    public boolean unlockForSession(String name, LockMode mode) {
        return promoted().unlockForSession(name, mode);
    }

    @Override
    public void unlockAllForSession() {
        ifPromoted().ifPresent(StorageSession::unlockAllForSession);
    }

    @Override
    public @Nullable StoredTable open(String name) {
        return promoted().open(name);
    }

    @Override
    public int newId() {
        return promoted().newId();
    }

    @Override
    public StoredTable create(String name, int id, byte[] definition) {
        return promoted().create(name, id, definition);
    }

    @Override
    public StoredTable replace(StoredTable table, byte[] definition, boolean restartSequences) {
        return promoted().replace(table, definition, restartSequences);
    }

    @Override
    public void define(String name, byte[] definition) {
        promoted().define(name, definition);
    }

    @Override
    public void rename(String name, String newName) {
        promoted().rename(name, newName);
    }

    @Override
    public void undefine(String name) {
        promoted().undefine(name);
    }

    @Override
    public List<StoredDefinition> catalogChanges() {
        return promoted().catalogChanges();
    }

    /** If it is not promoted yet, there is nothing to see. */
    @Override
    public void pinSnapshot(boolean serializable) {
        ifPromoted().ifPresent(session -> session.pinSnapshot(serializable));
    }

    @Override
    public Snapshot latestSnapshot() {
        return promoted().latestSnapshot();
    }

    @Override
    public Savepoint savepoint() {
        return promoted().savepoint();
    }

    @Override
    public void rollBackTo(Savepoint savepoint) {
        promoted().rollBackTo(savepoint);
    }

    @Override
    public void release(Savepoint savepoint) {
        promoted().release(savepoint);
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
