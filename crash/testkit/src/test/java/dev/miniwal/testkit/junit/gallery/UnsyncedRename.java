package dev.miniwal.testkit.junit.gallery;

import dev.miniwal.testkit.junit.CrashTest;
import dev.miniwal.testkit.junit.Promises;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.junit.jupiter.api.Disabled;

/** A new name is durable only once its directory is synced. */
@Disabled("run by GalleryTest")
class UnsyncedRename extends OldOrNew {

    @CrashTest(check = "isOldOrNew")
    void buggy(Path root, Promises<String> promises) throws IOException {
        promises.make("saved", () -> {
            Path draft = Files.writeString(root.resolve("draft"), NEW);
            Durably.syncFile(draft);
            Files.move(draft, root.resolve("settings"), StandardCopyOption.ATOMIC_MOVE);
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
