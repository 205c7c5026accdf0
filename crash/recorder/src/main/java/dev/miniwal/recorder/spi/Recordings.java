package dev.miniwal.recorder.spi;

import dev.miniwal.recorder.internal.capture.Capture;
import dev.miniwal.recorder.internal.format.Event;
import dev.miniwal.recorder.internal.format.Format;
import dev.miniwal.recorder.internal.format.RecordingFile;
import dev.miniwal.recorder.internal.replay.Player;
import dev.miniwal.recorder.internal.replay.Step;
import dev.miniwal.recorder.internal.strace.Strace;
import dev.miniwal.simdisk.model.Profile;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;

/** Making a recording and listing one, for the commands and for the API. */
public final class Recordings {
    private Recordings() {}

    /** The command's output goes to this JVM's. Returns the number of operations. */
    public static int make(Path directory, List<String> ignored, List<String> command, Redirect input, Path out)
            throws IOException, InterruptedException {
        return new Capture(directory, ignored, new Strace("strace", input, System.out, System.err), Format.MOST_BYTES)
                .record(command, out);
    }

    /** Gives each operation, such as {@code #3 sync /log}, with the process that issued it. */
    public static void list(Path recording, BiConsumer<String, String> reader) throws IOException {
        new Player(RecordingFile.open(recording), Profile.COW).play(step -> {
            boolean overlapped = step.event() instanceof Event.Sync sync && sync.horizon() < step.number() - 1;
            reader.accept(
                    step + (overlapped ? ", begun after #" + ((Event.Sync) step.event()).horizon() : ""),
                    Step.printable(step.process()));
        });
    }
}
