package dev.miniwal.database.internal.session;

import static dev.miniwal.database.internal.SqlState.ADMIN_SHUTDOWN;
import static dev.miniwal.database.internal.SqlState.CRASH_SHUTDOWN;
import static dev.miniwal.database.internal.SqlState.DATA_CORRUPTED;
import static dev.miniwal.database.internal.SqlState.DISK_FULL;
import static dev.miniwal.database.internal.SqlState.INTERNAL_ERROR;
import static dev.miniwal.database.internal.SqlState.IO_ERROR;
import static dev.miniwal.database.internal.SqlState.OUT_OF_MEMORY;
import static dev.miniwal.database.internal.SqlState.PROGRAM_LIMIT_EXCEEDED;
import static dev.miniwal.database.internal.SqlState.QUERY_CANCELED;
import static dev.miniwal.database.internal.SqlState.STATEMENT_TOO_COMPLEX;
import static dev.miniwal.database.internal.SqlState.TRANSACTION_RESOLUTION_UNKNOWN;
import static java.util.Objects.requireNonNull;

import dev.miniwal.checkpointer.SlotException;
import dev.miniwal.database.internal.SqlState;
import dev.miniwal.database.sql.SqlException;
import dev.miniwal.engine.settings.SettingException;
import dev.miniwal.host.spi.Loggers;
import dev.miniwal.storage.spi.error.DamagedPageException;
import dev.miniwal.storage.spi.error.StorageException;
import dev.miniwal.wal.DiskException;
import dev.miniwal.wal.EngineStoppedException;
import dev.miniwal.wal.OutcomeUnknownException;
import dev.miniwal.wal.RecordTooLargeException;
import dev.miniwal.wal.RecoveryInProgressException;
import dev.miniwal.wal.WalException;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.slf4j.Logger;

/** Turns what the layers below throw into what SQL reports. */
final class Failures {
    private static final Logger LOG = Loggers.of(Failures.class);

    private Failures() {}

    static SqlException translate(RuntimeException failure) {
        if (failure instanceof SqlException error) {
            return error;

        } else if (failure instanceof StorageException refusal) {
            SqlException error = new SqlException(refusal.sqlState(), requireNonNull(refusal.getMessage()));
            return refusal.detail().map(error::withDetail).orElse(error);
        } else if (failure instanceof SettingException refusal) {
            SqlException error = new SqlException(refusal.kind().sqlState(), refusal.problem());
            String hint = refusal.hint();
            return hint == null ? error : error.withHint(hint);
        } else if (failure instanceof CancellationException) {
            return cancelled();
        } else if (!(failure instanceof WalException)) {
            LOG.error("a statement failed on a fault in miniwal", failure);
        }
        SqlException error = stateOf(failure)
                .error(failure instanceof WalException ? requireNonNull(failure.getMessage()) : failure.toString());
        error.initCause(failure);
        return error;
    }

    /** For what the estimates have missed. The statement's memory is free again by now. */
    static SqlException exhausted(Error error) {
        SqlException failure = error instanceof StackOverflowError
                ? STATEMENT_TOO_COMPLEX.error("stack depth limit exceeded")
                : OUT_OF_MEMORY
                        .error("out of memory")
                        .withHint("Do less in one statement, or give the JVM a larger heap.");
        failure.initCause(error);
        return failure;
    }

    static SqlException cancelled() {
        return QUERY_CANCELED.error("canceling statement due to user request");
    }

    private static SqlState stateOf(RuntimeException failure) {
        if (failure instanceof OutcomeUnknownException) {
            return TRANSACTION_RESOLUTION_UNKNOWN;
        } else if (failure instanceof EngineStoppedException) {
            return failure.getCause() == null ? ADMIN_SHUTDOWN : CRASH_SHUTDOWN;
        } else if (failure instanceof DamagedPageException) {
            return DATA_CORRUPTED;
        } else if (failure instanceof RecoveryInProgressException) {
            return SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE;
        } else if (failure instanceof SlotException refusal) {
            return switch (refusal.reason()) {
                case BAD_NAME -> SqlState.INVALID_NAME;
                case EXISTS -> SqlState.DUPLICATE_OBJECT;
                case MISSING -> SqlState.UNDEFINED_OBJECT;
                case TOO_MANY -> SqlState.CONFIGURATION_LIMIT_EXCEEDED;
                case IN_USE -> SqlState.OBJECT_IN_USE;
                case UNUSED, LOST, BACKWARDS -> SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE;
            };
        } else if (failure instanceof RecordTooLargeException) {
            return PROGRAM_LIMIT_EXCEEDED;
        } else if (failure instanceof DiskException) {
            return String.valueOf(failure.getMessage()).contains(": No space ") ? DISK_FULL : IO_ERROR;
        }
        return INTERNAL_ERROR;
    }

    /** Inside, a position counts Java's {@code char}s. Clients count Unicode characters. */
    static <T> T placedIn(String script, Supplier<T> work) {
        try {
            return work.get();
        } catch (SqlException error) {
            int position = error.position().orElse(0);
            int characters = position == 0 ? 0 : script.codePointCount(0, Math.min(position - 1, script.length())) + 1;
            throw characters == position ? error : error.withPosition(characters);
        }
    }
}
