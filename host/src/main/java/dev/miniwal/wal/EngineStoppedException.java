package dev.miniwal.wal;

import org.jspecify.annotations.Nullable;

/** The engine was closed, was abandoned, or stopped itself after a failure. Open the directory again to go on. */
public final class EngineStoppedException extends WalException {
    private static final long serialVersionUID = 1L;

    public EngineStoppedException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
