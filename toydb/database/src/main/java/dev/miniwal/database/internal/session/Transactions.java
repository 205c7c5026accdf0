package dev.miniwal.database.internal.session;

import static dev.miniwal.database.internal.SqlState.ACTIVE_SQL_TRANSACTION;
import static dev.miniwal.database.internal.SqlState.IN_FAILED_SQL_TRANSACTION;
import static dev.miniwal.database.internal.SqlState.NO_ACTIVE_SQL_TRANSACTION;
import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.syntax.Statement;
import dev.miniwal.database.internal.syntax.Statement.Reach;
import dev.miniwal.database.internal.syntax.Statement.SetSetting;
import dev.miniwal.database.internal.syntax.Statement.Simple;
import dev.miniwal.database.internal.syntax.Statement.Vacuum;
import dev.miniwal.database.sql.Connection.Status;
import dev.miniwal.database.sql.Notice;
import dev.miniwal.storage.spi.StorageSession;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * When one session's transactions begin and end.
 *
 * <p>One begins with any statement. It ends with that statement, unless something holds it open: a block, from {@code
 * BEGIN} to its end; an implicit transaction, until the client ends that; or a query whose rows are not all read.
 */
final class Transactions {
    private final StorageSession storage;
    private final SessionSettings settings;
    private final InstantSource clock;
    private final Consumer<Notice> notices;
    private final List<Cursor> unfinished = new ArrayList<>();
    private Status status = Status.IDLE;
    private boolean implicit;
    private boolean hasRunStatement;
    private @Nullable Instant startedAt;

    Transactions(StorageSession storage, SessionSettings settings, InstantSource clock, Consumer<Notice> notices) {
        this.storage = storage;
        this.settings = settings;
        this.clock = clock;
        this.notices = notices;
    }

    Status status() {
        return status;
    }

    Instant startedAt() {
        return requireNonNull(startedAt);
    }

    boolean isImplicit() {
        return implicit;
    }

    boolean outlivesStatement() {
        return status != Status.IDLE || implicit;
    }

    boolean isReading(String table) {
        return unfinished.stream().anyMatch(cursor -> cursor.reads(table));
    }

    /** Makes sure that there is a transaction in which the statement may be looked at. */
    void enter(@Nullable Statement statement) {
        if (status == Status.FAILED
                && statement != Simple.COMMIT
                && statement != Simple.ROLLBACK
                && statement != Simple.EMPTY) {
            throw IN_FAILED_SQL_TRANSACTION.error(
                    "current transaction is aborted, commands ignored until end of transaction block");
        }
        startedAt = startedAt == null ? clock.instant() : startedAt;
    }

    void startStatement(Statement statement) {
        if (!outlivesStatement()) {
            end(true);
        }
        enter(statement);
        // What these two do cannot be rolled back.
        boolean altersSystem = statement instanceof SetSetting set && set.reach() == Reach.SYSTEM;
        if ((altersSystem || statement instanceof Vacuum) && (status != Status.IDLE || hasRunStatement)) {
            throw ACTIVE_SQL_TRANSACTION.error(
                    (altersSystem ? "ALTER SYSTEM" : "VACUUM") + " cannot run inside a transaction block");
        }
        hasRunStatement = true;
    }

    void started(Cursor cursor) {
        if (cursor.isLazy()) {
            unfinished.add(cursor);
        } else {
            commitUnlessHeld();
        }
    }

    void letGo(Cursor cursor) {
        if (unfinished.remove(cursor)) {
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
        if (status == Status.IDLE) {
            end(true);
        }
    }

    void beginBlock() {
        if (status != Status.IDLE) {
            notices.accept(ACTIVE_SQL_TRANSACTION.warning("there is already a transaction in progress"));
        }
        status = Status.IN_TRANSACTION;
    }

    /** Returns whether it committed. */
    boolean endBlock(boolean commit) {
        if (status == Status.IDLE) {
            notices.accept(NO_ACTIVE_SQL_TRANSACTION.warning("there is no transaction in progress"));
        }
        boolean commits = commit && status != Status.FAILED;
        status = Status.IDLE;
        end(commits);
        return commits;
    }

    /** Rolls back at once, so that a failed block holds no locks while it waits to be ended. */
    void fail() {
        status = status == Status.IDLE ? Status.IDLE : Status.FAILED;
        end(false);
    }

    private void end(boolean commit) {
        if (startedAt == null) {
            return;
        }
        unfinished.forEach(Cursor::release);
        unfinished.clear();
        if (commit) {
            storage.commit(settings.current());
        } else {
            storage.abort();
        }
        settings.endTransaction(commit);
        startedAt = null;
        hasRunStatement = false;
    }
}
