package dev.miniwal.lab.internal.bench;

import dev.miniwal.lab.spi.Limits;

/** One of the {@link Limits} was reached. The message says which, in words for the page. */
public final class LimitException extends RuntimeException {
    private static final long serialVersionUID = 1;

    LimitException(String message) {
        super(message, null, false, false);
    }
}
