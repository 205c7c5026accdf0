package dev.miniwal.testkit.spi.step;

/** A line is not a step. */
public final class SyntaxException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int offset;

    SyntaxException(int offset, String message) {
        super(message);
        this.offset = offset;
    }

    /** Where in the step's text the mistake is, from 0. */
    public int offset() {
        return offset;
    }

    /** The same mistake, in a step that starts further along its line. */
    SyntaxException movedBy(int characters) {
        return new SyntaxException(offset + characters, String.valueOf(getMessage()));
    }
}
