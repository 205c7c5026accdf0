package dev.miniwal.recorder.spi;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Judges a crash state. */
public interface Check {
    /**
     * Returns what is wrong, if anything is.
     *
     * @param state a directory that the check may change
     * @param output a file with what the command had printed by the cut
     */
    Optional<Complaint> judge(Path state, Path output) throws IOException, InterruptedException;

    /**
     * A failed check.
     *
     * @param how such as "exited with 1"
     * @param log what the check printed
     * @param cause what a check in Java threw
     */
    record Complaint(String how, String log, @Nullable Throwable cause) {}
}
