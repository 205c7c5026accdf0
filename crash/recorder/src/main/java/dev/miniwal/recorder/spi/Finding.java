package dev.miniwal.recorder.spi;

import dev.miniwal.recorder.internal.replay.StateDirectory;
import dev.miniwal.recorder.internal.replay.Timeline;
import dev.miniwal.recorder.internal.search.Candidate;
import dev.miniwal.simdisk.spi.InodeDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A crash state that fails the check. */
public final class Finding {
    private static final int LINES_SHOWN = 12;

    private final Timeline timeline;
    private final Candidate candidate;
    private final Check.Complaint complaint;
    private final List<String> story;

    Finding(Timeline timeline, Candidate candidate, Check.Complaint complaint, List<String> story) {
        this.timeline = timeline;
        this.candidate = candidate;
        this.complaint = complaint;
        this.story = story;
    }

    public @Nullable Throwable cause() {
        return complaint.cause();
    }

    /** Fills an empty directory with the state as it was before the check ran, and with what was said of it. */
    public void keep(Path directory) throws IOException {
        StateDirectory state =
                new StateDirectory(timeline, Files.createDirectories(directory).resolve("state"));
        state.show(InodeDisk.of(candidate.state()), candidate.cut());
        state.showOutput(directory.resolve("output"), candidate.cut());
        Files.writeString(directory.resolve("check.log"), complaint.log());
        Files.writeString(directory.resolve("finding.txt"), this + "\n");
    }

    @Override
    public String toString() {
        return String.join("\n", story) + "\n" + tell(complaint);
    }

    static String tell(Check.Complaint complaint) {
        List<String> lines = complaint.log().strip().lines().toList();
        return "The check " + complaint.how() + (lines.isEmpty() ? "." : ":")
                + lines.stream()
                        .skip(Math.max(0, lines.size() - LINES_SHOWN))
                        .map(line -> "\n  " + line)
                        .collect(Collectors.joining());
    }
}
