package dev.miniwal.storage.spi.error;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Storage refuses a request, such as a wait that would deadlock. The SQLSTATE is PostgreSQL's for the condition. */
public final class StorageException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String sqlState;
    private final @Nullable String detail;

    public StorageException(String sqlState, String message) {
        this(sqlState, message, null);
    }

    public StorageException(String sqlState, String message, @Nullable String detail) {
        super(message);
        this.sqlState = sqlState;
        this.detail = detail;
    }

    public String sqlState() {
        return sqlState;
    }

    public Optional<String> detail() {
        return Optional.ofNullable(detail);
    }
}
