package dev.miniwal.database.internal.session;

import static dev.miniwal.database.internal.SqlState.ACTIVE_SQL_TRANSACTION;
import static dev.miniwal.database.internal.SqlState.INVALID_SAVEPOINT_SPECIFICATION;
import static dev.miniwal.database.internal.SqlState.IN_FAILED_SQL_TRANSACTION;
import static dev.miniwal.database.internal.SqlState.NO_ACTIVE_SQL_TRANSACTION;
import static dev.miniwal.database.internal.SqlState.quote;
import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.function.SqlSettings;
import dev.miniwal.database.internal.syntax.Ddl.CreateIndex;
import dev.miniwal.database.internal.syntax.Statement;
import dev.miniwal.database.internal.syntax.Statement.EndBlock;
import dev.miniwal.database.internal.syntax.Statement.EndSavepoint;
import dev.miniwal.database.internal.syntax.Statement.Reach;
import dev.miniwal.database.internal.syntax.Statement.SetSetting;
import dev.miniwal.database.internal.syntax.Statement.Simple;
import dev.miniwal.database.internal.syntax.Statement.Vacuum;
import dev.miniwal.database.internal.write.DeferredChecks;
import dev.miniwal.database.sql.Connection;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.storage.spi.Savepoint;
import dev.miniwal.storage.spi.StorageSession;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * When one session's transactions begin and end.
 *
 * <p>One begins with any statement. It ends with that statement, unless something holds it open: a block, from {@code
 * BEGIN} to its end; an implicit transaction, until the client ends that; or a query whose rows are not all read.
 */
final class TransactionBlock {
    /** A savepoint, with all that going back to it restores. */
    private record Point(
            String name,
            Savepoint storage,
            SessionSettings.Mark settings,
            DeferredChecks.Mark deferred,
            List<OpenResult> results) {}

    private final Backend backend;
    private final StorageSession storage;
    private final SessionSettings settings;
    private final List<OpenResult> unfinished = new ArrayList<>();
    private final List<Point> savepoints = new ArrayList<>();
    private Connection.Status status = Connection.Status.IDLE;
    private boolean implicit;
    private boolean hasRunStatement;
    private boolean hasQueried;
    private @Nullable Instant startedAt;

    TransactionBlock(Backend backend, SessionSettings settings) {
        this.backend = backend;
        this.storage = backend.storage();
        this.settings = settings;
    }

    Connection.Status status() {
        return status;
    }

    Instant startedAt() {
        return requireNonNull(startedAt);
    }

    boolean isImplicit() {
        return implicit;
    }

    boolean outlivesStatement() {
        return status != Connection.Status.IDLE || implicit;
    }

    boolean isReading(int relation) {
        return unfinished.stream().anyMatch(result -> result.reads(relation));
    }

    /** Makes sure that there is a transaction in which the statement may be looked at. Returns the time. */
    Instant enter(@Nullable Statement statement) {
        boolean recovers = statement instanceof EndBlock || (statement instanceof EndSavepoint end && end.rollBack());
        if (status == Connection.Status.FAILED && !recovers && statement != Simple.EMPTY) {
            throw IN_FAILED_SQL_TRANSACTION.error(
                    "current transaction is aborted, commands ignored until end of transaction block");
        }
        Instant now = backend.engine().environment().clock().instant();
        if (startedAt == null) {
            startedAt = now;
            settings.beginTransaction();
        }
        return now;
    }

    Instant startStatement(Statement statement) {
        if (!outlivesStatement()) {
            end(true);
        }
        Instant now = enter(statement);
        String alone = mustRunAlone(statement);
        if (alone != null && (status != Connection.Status.IDLE || hasRunStatement)) {
            throw ACTIVE_SQL_TRANSACTION.error(alone + " cannot run inside a transaction block");
        }
        hasRunStatement = true;
        return now;
    }

    /** What most of these do cannot be rolled back. */
    private static @Nullable String mustRunAlone(Statement statement) {
        if (statement instanceof SetSetting set && set.reach() == Reach.SYSTEM) {
            return "ALTER SYSTEM";
        } else if (statement instanceof CreateIndex create && create.concurrently()) {
            return "CREATE INDEX CONCURRENTLY";
        }
        return statement instanceof Vacuum vacuum && !vacuum.onlyAnalyze()
                ? "VACUUM"
                : statement == Simple.DISCARD_ALL ? "DISCARD ALL" : null;
    }

    /** The first statement that reads or writes fixes the isolation level, and above read committed the snapshot too. */
    void startQuery() {
        if (!hasQueried) {
            hasQueried = true;
            String isolation = settings.current().get(SqlSettings.ISOLATION_NOW);
            if (isolation.equals("repeatable read") || isolation.equals("serializable")) {
                storage.pinSnapshot(isolation.equals("serializable"));
            }
        }
    }

    void checkIsolationMayChange() {
        if (hasQueried || !savepoints.isEmpty()) {
            throw ACTIVE_SQL_TRANSACTION.error(
                    "SET TRANSACTION ISOLATION LEVEL must be called before any query or savepoint");
        }
    }

    void started(OpenResult result) {
        if (result.isLazy()) {
            unfinished.add(result);
        } else {
            commitUnlessHeld();
        }
    }

    void letGo(OpenResult result) {
        if (unfinished.remove(result)) {
            commitUnlessHeld();
        }
    }

    void commitUnlessHeld() {
        if (!outlivesStatement() && unfinished.isEmpty()) {
            end(true);
        }
    }

    void beginImplicit() {
        if (!outlivesStatement()) {
            end(true);
        }
        implicit = true;
    }

    void endImplicit() {
        implicit = false;
        if (status == Connection.Status.IDLE) {
            end(true);
        }
    }

    void beginBlock() {
        if (status != Connection.Status.IDLE) {
            backend.notice(ACTIVE_SQL_TRANSACTION.warning("there is already a transaction in progress"));
        }
        status = Connection.Status.IN_TRANSACTION;
    }

    void requireBlock(String command) {
        if (status == Connection.Status.IDLE) {
            throw NO_ACTIVE_SQL_TRANSACTION.error(command + " can only be used in transaction blocks");
        }
    }

    /** Returns whether it committed. A chain begins another with the same modes. */
    boolean endBlock(boolean commit, boolean chain) {
        if (chain) {
            requireBlock("AND CHAIN");
        } else if (status == Connection.Status.IDLE) {
            backend.notice(NO_ACTIVE_SQL_TRANSACTION.warning("there is no transaction in progress"));
        }
        Settings modes = settings.current();
        boolean commits = commit && status != Connection.Status.FAILED;
        status = Connection.Status.IDLE;
        end(commits);
        if (chain) {
            enter(null);
            beginBlock();
            List.of(SqlSettings.ISOLATION_NOW.name(), SqlSettings.READ_ONLY_NOW.name())
                    .forEach(name -> settings.set(name, modes.show(name), Reach.TRANSACTION));
        }
        return commits;
    }

    void setSavepoint(String name) {
        requireBlock("SAVEPOINT");
        savepoints.add(new Point(
                name, storage.savepoint(), settings.mark(), backend.deferred.mark(), List.copyOf(unfinished)));
    }

    void endSavepoint(String name, boolean rollBack) {
        requireBlock(rollBack ? "ROLLBACK TO SAVEPOINT" : "RELEASE SAVEPOINT");
        int index = savepoints.size() - 1;
        while (index >= 0 && !savepoints.get(index).name.equals(name)) {
            index--;
        }
        if (index < 0) {
            throw INVALID_SAVEPOINT_SPECIFICATION.error("savepoint " + quote(name) + " does not exist");
        } else if (rollBack) {
            rollBackTo(index);
            status = Connection.Status.IN_TRANSACTION;
        } else {
            storage.release(savepoints.get(index).storage);
            savepoints.subList(index, savepoints.size()).clear();
        }
    }

    /** An undo that fails halfway leaves no savepoint to go on from. */
    private void rollBackTo(int index) {
        Point point = savepoints.get(index);
        savepoints.subList(index + 1, savepoints.size()).clear();
        unfinished.stream().filter(result -> !point.results.contains(result)).forEach(OpenResult::release);
        unfinished.retainAll(point.results);
        try {
            storage.rollBackTo(point.storage);
        } catch (RuntimeException e) {
            savepoints.clear();
            throw e;
        }
        settings.rollBackTo(point.settings);
        backend.deferred.rollBackTo(point.deferred);
    }

    /** Rolls back at once, as far as the last savepoint, so that what has failed holds no locks while it waits to be ended. */
    void fail() {
        if (savepoints.isEmpty()) {
            failWholly();
            return;
        }
        status = Connection.Status.FAILED;
        try {
            rollBackTo(savepoints.size() - 1);
        } catch (RuntimeException diskHasFailed) {
            end(false);
        }
    }

    void failWholly() {
        status = status == Connection.Status.IDLE ? Connection.Status.IDLE : Connection.Status.FAILED;
        end(false);
    }

    void abandon() {
        status = Connection.Status.IDLE;
        implicit = false;
        end(false);
    }

    private void end(boolean commit) {
        if (startedAt == null) {
            return;
        }
        unfinished.forEach(OpenResult::release);
        unfinished.clear();
        savepoints.clear();
        if (commit) {
            commit();
        } else {
            storage.abort();
        }
        backend.deferred.clear();
        settings.endTransaction(commit);
        startedAt = null;
        hasRunStatement = false;
        hasQueried = false;
    }

    private void commit() {
        if (!backend.deferred.isEmpty()) {
            backend.alone(run -> backend.deferred.run(true, backend.tables, run));
            backend.deferred.clear();
        }
        if (storage.hasId() && backend.definitions.hasCommitActions()) {
            backend.alone(backend.definitions::beforeCommit);
        }
        boolean usedSequence = backend.sequences().takeMoved();
        if (storage.commit(settings.current()) == 0 && usedSequence) {
            // No commit record has flushed the sequence's. Without this, a crash could give a client's value out again.
            backend.engine().flush(backend.engine().insertLsn());
            backend.awaitStandbys(backend.engine().flushLsn().value());
        }
    }
}
