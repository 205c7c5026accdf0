package dev.miniwal.cli.internal.crash;

import dev.miniwal.cli.internal.Refusal;
import dev.miniwal.recorder.spi.Plan;
import dev.miniwal.recorder.spi.Search;
import dev.miniwal.recorder.spi.ShellCheck;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@code crashtest --recording} does and prints. */
record RecordingRun(
        RecordingOptions options, Plan plan, @Nullable Path keep, PrintWriter out, Consumer<String> progress) {
    /** Tells whether the check held. */
    boolean run() throws InterruptedException, FileSystemException {
        try {
            requireRoomToKeep();
            Search search = new Search(
                    options.file, plan, new ShellCheck(options.check, Duration.ofSeconds(options.timeout)), progress);
            int removed = search.removedSyncs();
            out.println("Cutting the power in " + options.file + ", with the "
                    + plan.profile().name().toLowerCase(Locale.ROOT) + " profile and seed " + plan.seed()
                    + (removed == 0 ? "." : ", without " + removed + " of its syncs."));
            out.flush();
            Search.Result result = search.run();
            if (result.finding().isEmpty()) {
                out.println("The check held in " + result.coverage() + ".");
                return true;
            }
            out.println("\nCrash state " + result.coverage().states() + " breaks the check.\n"
                    + result.finding().get());
            if (keep != null) {
                result.finding().get().keep(keep);
                out.println("\nThe state is in " + keep.resolve("state") + ", beside the output and the check's log.");
            }
            return false;
        } catch (FileSystemException e) {
            throw e;
        } catch (IOException e) {
            throw new Refusal("cannot check a crash state: " + e.getMessage());
        }
    }

    private void requireRoomToKeep() throws IOException {
        if (keep == null || !Files.exists(keep)) {
            return;
        }
        try (Stream<Path> entries = Files.isDirectory(keep) ? Files.list(keep) : Stream.of(keep)) {
            if (entries.findAny().isPresent()) {
                throw new Refusal("cannot keep a finding in \"" + keep + "\": it must be a new or an empty directory");
            }
        }
    }
}
