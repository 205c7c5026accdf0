package dev.miniwal.testkit.junit.gallery;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.testkit.junit.CrashTest;
import dev.miniwal.testkit.junit.Promises;
import dev.miniwal.testkit.junit.Template;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.junit.jupiter.api.Disabled;

/** On Windows, a sync needs a channel that is open for writing. */
@Disabled("run by GalleryTest")
class ReadOnlySync extends OldOrNew {
    @Template
    static void asOnWindows(SimDisk disk) {
        disk.ignoreReadOnlySyncs();
    }

    @CrashTest(check = "isOldOrNew")
    void buggy(Path root, Promises<String> promises) throws IOException {
        promises.make("saved", () -> {
            Path draft = Files.writeString(root.resolve("draft"), NEW);
            try (FileChannel channel = FileChannel.open(draft)) {
                channel.force(true);
            }
            Files.move(draft, root.resolve("settings"), StandardCopyOption.ATOMIC_MOVE);
            Durably.syncDirectory(root);
        });
    }

    @CrashTest(check = "isOldOrNew")
    void mended(Path root, Promises<String> promises) throws IOException {
        promises.make("saved", () -> {
            Path draft = Files.writeString(root.resolve("draft"), NEW);
            Durably.syncFile(draft);
            Files.move(draft, root.resolve("settings"), StandardCopyOption.ATOMIC_MOVE);
            Durably.syncDirectory(root);
        });
    }
}
