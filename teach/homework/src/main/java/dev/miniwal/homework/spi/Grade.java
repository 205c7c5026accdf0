package dev.miniwal.homework.spi;

/** How a stage went, with its story in words for the student. */
public record Grade(Assignment stage, boolean passed, String story) {
    /** Such as {@code passed  Stage 1: Append and replay}. */
    public String headline() {
        return (passed ? "passed  " : "FAILED  ") + stage;
    }
}
