package dev.miniwal.lab.spi.web;

/** A request that is refused, with its HTTP status and the reason in words. */
final class Rejection extends RuntimeException {
    private static final long serialVersionUID = 1;

    final int status;

    Rejection(int status, String reason) {
        super(reason, null, false, false);
        this.status = status;
    }
}
