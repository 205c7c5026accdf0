package dev.miniwal.wal.internal.read;

/** A page or a record failed a check. This is how every log ends, so it carries no stack trace. */
final class Rejection extends Exception {
    private static final long serialVersionUID = 1L;

    final String reason;

    Rejection(String reason) {
        super(reason, null, false, false);
        this.reason = reason;
    }
}
