package dev.miniwal.lab.internal.view;

import dev.miniwal.lab.internal.fate.TrialRecovery;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Loss;
import dev.miniwal.simdisk.spi.CrashState;
import dev.miniwal.simdisk.spi.CrashStates;
import dev.miniwal.testkit.spi.stage.Stage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tries recoveries of a stage. Most steps leave the disk as it was, so the last few results are kept. */
final class Trials {
    private static final int MOST_KEPT = 3;

    /** All that a trial depends on. Writes whose sync has failed can be read, and are in no crash state's files. */
    private record State(
            long files,
            List<Loss> onlyCached,
            long room,
            String directory,
            Map<String, String> settings,
            boolean hasLedger,
            int returned) {}

    private final Stage stage;
    private final Map<State, TrialRecovery> latest = new LinkedHashMap<>(16, 0.75f, true);

    Trials(Stage stage) {
        this.stage = stage;
    }

    /** {@code view} is of the directory in use on the crashed disk, which is left as it is. */
    TrialRecovery of(SimDisk crashed, @Nullable DiskView view, boolean hasLedger) {
        CrashState whole = CrashStates.of(crashed).telling().iterator().next();
        State state = new State(
                whole.fingerprint(),
                whole.losses(),
                roomOn(crashed),
                stage.directory().toString(),
                stage.givenSettings(),
                hasLedger,
                stage.journal().receipts().size());
        TrialRecovery trial = latest.computeIfAbsent(
                state, untried -> new TrialRecovery(stage, crashed.fork(), view == null ? 0 : view.redo(), hasLedger));
        if (latest.size() > MOST_KEPT) {
            latest.remove(latest.keySet().iterator().next());
        }
        return trial;
    }

    private static long roomOn(SimDisk disk) {
        try {
            return Files.getFileStore(disk.root()).getUsableSpace();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
