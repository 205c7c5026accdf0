package dev.miniwal.wal;

import org.jspecify.annotations.Nullable;

/** A failure whose message names the cause and the place, and can be shown to a user as it is. */
public class WalException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public WalException(String message) {
        super(message);
    }

    public WalException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
