package dev.miniwal.wal.spi.read;

/**
 * A page or a record failed a check. This is how every log ends, so it carries no stack trace.
 *
 * <p>PostgreSQL calls {@code report_invalid_record} and returns null.
 */
final class FailedCheck extends Exception {
    private static final long serialVersionUID = 1L;

    final String reason;

    FailedCheck(String reason) {
        super(reason, null, false, false);
        this.reason = reason;
    }
}
