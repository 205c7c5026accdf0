package dev.miniwal.recorder.internal.os;


/** The work cannot go on, for a reason that the message tells the user in full. */
public final class Failure extends RuntimeException {
private static final long serialVersionUID = 1L;

public Failure(String message) { super(message); }

public Failure(String message, Throwable cause) { super(message, cause); }
}
