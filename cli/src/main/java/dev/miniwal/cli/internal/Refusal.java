package dev.miniwal.cli.internal;

/** A command cannot go on, for a reason that its message tells the user in full. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Refusal(String message) {
        super(message);
    }
}
