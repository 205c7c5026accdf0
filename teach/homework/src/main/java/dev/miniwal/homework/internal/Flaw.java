package dev.miniwal.homework.internal;

/** Something that a store did wrong, in words for its author. */
final class Flaw extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Flaw(String message) {
        super(message);
    }

    /** The same flaw, told after what led up to it. */
    Flaw after(String story) {
        return new Flaw(story + "\n" + getMessage());
    }
}
