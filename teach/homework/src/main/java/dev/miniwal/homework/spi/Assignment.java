package dev.miniwal.homework.spi;

import dev.miniwal.homework.Store;
import dev.miniwal.homework.internal.Examination;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;

/**
 * One stage of the homework.
 *
 * @param lessons those that explain it
 */
public record Assignment(int number, String title, List<Integer> lessons) {
    public static final List<Assignment> ALL = List.of(
            new Assignment(1, "Append and replay", List.of(1, 4, 7)),
            new Assignment(2, "Checksums and a torn tail", List.of(2)),
            new Assignment(3, "Atomic transactions", List.of(2, 19)),
            new Assignment(4, "Group commit", List.of(3)),
            new Assignment(5, "Pages, and log before data", List.of(5, 18)),
            new Assignment(6, "Checkpoints", List.of(5)),
            new Assignment(7, "Segments and recycling", List.of(7, 8)),
            new Assignment(8, "Batched renames and the frontier", List.of(11)));

    /** Where a call may take longer, as under a debugger, the property {@code miniwal.patience} gives it more seconds. */
    private static final long PATIENCE_SECONDS = 5;

    public Grade grade(Class<? extends Store> store, long seed) throws InterruptedException {
        Duration patience = Duration.ofSeconds(Long.getLong("miniwal.patience", PATIENCE_SECONDS));
        Examination.Outcome outcome = Examination.of(store, number, seed, patience);
        return outcome.passed() ? new Grade(this, true, outcome.story()) : failed(outcome.story());
    }

    Grade failed(String story) {
        return new Grade(
                this,
                false,
                story + "\n\nRead " + page() + ", and lesson" + (lessons.size() == 1 ? " " : "s ")
                        + lessons.stream().map(String::valueOf).collect(Collectors.joining(", "))
                        + ": java -jar lib/miniwal.jar run --step " + lessons.get(0));
    }

    /** Its page in the handout. */
    public String page() {
        return "stages/" + number + ".md";
    }

    @Override
    public String toString() {
        return "Stage " + number + ": " + title;
    }
}
