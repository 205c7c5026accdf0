package example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.DiskCrashedException;
import dev.miniwal.simdisk.model.Fault;
import dev.miniwal.simdisk.model.When;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class AtomicFileTest {
    private static SimDisk diskWithOldText() throws IOException {
        SimDisk disk = SimDisk.create(1);
        Files.writeString(fileOn(disk), "old");
        disk.syncEverything();
        disk.ignoreReadOnlySyncs();
        return disk;
    }

    private static Path fileOn(SimDisk disk) {
        return disk.root().resolve("settings");
    }

    /** What the file holds in each state that a power cut could leave now. */
    private static Set<String> outcomes(SimDisk disk) throws IOException {
        Set<String> texts = new HashSet<>();
        for (SimDisk state : disk.crashStates(100)) {
            texts.add(Files.readString(fileOn(state)));
        }
        return texts;
    }

    @Test
    void aWriteThatReturnedIsDurable() throws IOException {
        SimDisk disk = diskWithOldText();
        AtomicFile.write(fileOn(disk), "new");

        assertEquals(Set.of("new"), outcomes(disk));
    }

    @Test
    void aCrashAtAnyStepLeavesOldOrNew() throws IOException {
        SimDisk rehearsal = diskWithOldText();
        rehearsal.startTrace();
        AtomicFile.write(fileOn(rehearsal), "new");

        Set<String> seen = new HashSet<>();
        for (int step = 1; step <= rehearsal.trace().size(); step++) {
            SimDisk disk = diskWithOldText();
            disk.inject(When.any().nth(step), Fault.kill());
            assertThrows(DiskCrashedException.class, () -> AtomicFile.write(fileOn(disk), "new"));
            seen.addAll(outcomes(disk));
        }
        assertEquals(Set.of("old", "new"), seen);
    }
}
