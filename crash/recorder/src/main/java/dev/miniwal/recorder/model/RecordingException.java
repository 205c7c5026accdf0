package dev.miniwal.recorder.model;

/** A recording cannot be made, read or tested, for a reason that the message tells in full. It is never a finding. */
public final class RecordingException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** The message names the cause and the place. */
    public RecordingException(String message) {
        super(message);
    }

    /** The same, with the failure that lay behind it. */
    public RecordingException(String message, Throwable cause) {
        super(message, cause);
    }
}
