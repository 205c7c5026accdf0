package dev.miniwal.storage.spi;

import dev.miniwal.engine.settings.Settings;
import dev.miniwal.storage.spi.lock.LockMode;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A session that began during recovery. It becomes an ordinary one as soon as the tables can be read: on a hot standby once they are consistent, and otherwise at the promotion.
 */
final class StandbySession implements StorageSession {
    private final Supplier<Optional<StorageSession>> ordinary;
    private final Supplier<RuntimeException> refusal;
    private volatile @Nullable StorageSession opened;

    StandbySession(Supplier<Optional<StorageSession>> ordinary, Supplier<RuntimeException> refusal) {
        this.refusal = refusal;
        this.ordinary = ordinary;
    }

    private StorageSession opened() {
        return ifOpen().orElseThrow(refusal);
    }

    private Optional<StorageSession> ifOpen() {
        if (opened == null) {
            opened = ordinary.get().orElse(null);
        }
        return Optional.ofNullable(opened);
    }

    @Override
    public boolean lock(String name, LockMode mode, boolean waits) {
        return opened().lock(name, mode, waits);
    }

    @Override
    public boolean lockForSession(String name, LockMode mode, boolean waits) {
        return opened().lockForSession(name, mode, waits);
    }

    @Override
    public boolean unlockForSession(String name, LockMode mode) {
        return opened().unlockForSession(name, mode);
    }

    @Override
    public void unlockAllForSession() {
        Optional.ofNullable(opened).ifPresent(StorageSession::unlockAllForSession);
    }

    @Override
    public @Nullable StoredTable open(String name) {
        return opened().open(name);
    }

    @Override
    public int newId() {
        return opened().newId();
    }

    @Override
    public StoredTable create(String name, int id, byte[] definition) {
        return opened().create(name, id, definition);
    }

    @Override
    public StoredTable replace(StoredTable table, byte[] definition, boolean restartSequences) {
        return opened().replace(table, definition, restartSequences);
    }

    @Override
    public void define(String name, byte[] definition) {
        opened().define(name, definition);
    }

    @Override
    public void rename(String name, String newName) {
        opened().rename(name, newName);
    }

    @Override
    public void undefine(String name) {
        opened().undefine(name);
    }

    @Override
    public List<StoredDefinition> catalogChanges() {
        return opened().catalogChanges();
    }

    /** If the tables are closed, there is nothing to see. */
    @Override
    public void pinSnapshot(boolean serializable) {
        ifOpen().ifPresent(session -> session.pinSnapshot(serializable));
    }

    @Override
    public Snapshot latestSnapshot() {
        return opened().latestSnapshot();
    }

    @Override
    public Savepoint savepoint() {
        return opened().savepoint();
    }

    @Override
    public void rollBackTo(Savepoint savepoint) {
        opened().rollBackTo(savepoint);
    }

    @Override
    public void release(Savepoint savepoint) {
        opened().release(savepoint);
    }

    /** A statement opens its tables first, so one that gets here while they are closed reads none. */
    @Override
    public Snapshot snapshot() {
        return ifOpen().map(StorageSession::snapshot).orElse(() -> {});
    }

    @Override
    public long id() {
        return opened().id();
    }

    @Override
    public boolean hasId() {
        return Optional.ofNullable(opened).map(StorageSession::hasId).orElse(false);
    }

    @Override
    public long emitMessage(boolean transactional, String prefix, byte[] content) {
        return opened().emitMessage(transactional, prefix, content);
    }

    @Override
    public long commit(Settings settings) {
        return Optional.ofNullable(opened)
                .map(session -> session.commit(settings))
                .orElse(0L);
    }

    @Override
    public void abort() {
        Optional.ofNullable(opened).ifPresent(StorageSession::abort);
    }

    @Override
    public void wake() {
        Optional.ofNullable(opened).ifPresent(StorageSession::wake);
    }

    @Override
    public Optional<Standing> standingOf(long transactionId) {
        return opened().standingOf(transactionId);
    }

    @Override
    public void checkConflict() {
        Optional.ofNullable(opened).ifPresent(StorageSession::checkConflict);
    }

    @Override
    public void makeUnlogged(String name) {
        opened().makeUnlogged(name);
    }

    @Override
    public boolean isUnlogged(String name) {
        return opened().isUnlogged(name);
    }
}
