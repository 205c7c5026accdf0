package dev.miniwal.recorder.spi;

import dev.miniwal.recorder.internal.replay.StateDirectory;
import dev.miniwal.recorder.internal.replay.Timeline;
import dev.miniwal.recorder.internal.search.Candidate;
import dev.miniwal.recorder.model.RecordingException;
import dev.miniwal.recorder.spi.Check.Complaint;
import dev.miniwal.simdisk.spi.InodeDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** One worker's folder, where it lays out a state and has it checked. */
final class Bench {
    private final Check check;
    private final StateDirectory state;
    private final Path output;
    private boolean retired;

    Bench(Timeline timeline, Check check, Path folder) throws IOException {
        Files.setAttribute(Files.createDirectory(folder), "unix:mode", 0711);
        this.check = check;
        this.state = new StateDirectory(timeline, folder.resolve("state"));
        this.output = folder.resolve("output");
    }

    Optional<Complaint> judge(Candidate candidate) throws IOException, InterruptedException {
        return judge(InodeDisk.of(candidate.state()), candidate.cut());
    }

    Optional<Complaint> judge(InodeDisk disk, int cut) throws IOException, InterruptedException {
        synchronized (this) {
            if (retired) {
                throw new RecordingException("interrupted");
            }
            state.show(disk, cut);
            state.showOutput(output, cut);
        }
        return check.judge(state.path(), output);
    }

    boolean fails(Candidate candidate) {
        try {
            return judge(candidate).isPresent();
        } catch (IOException e) {
            throw new RecordingException("cannot check a crash state: " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RecordingException("interrupted", e);
        }
    }

    /** After this, nothing more is written into the folder, so that Ctrl-C can clear it away. */
    synchronized void retire() {
        retired = true;
    }
}
