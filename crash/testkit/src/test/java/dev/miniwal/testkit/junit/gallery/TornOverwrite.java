package dev.miniwal.testkit.junit.gallery;

import dev.miniwal.testkit.junit.CrashTest;
import dev.miniwal.testkit.junit.Promises;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Disabled;

/** A write of two sectors can stop after one. */
@Disabled("run by GalleryTest")
class TornOverwrite extends OldOrNew {

    @CrashTest(check = "isOldOrNew")
    void buggy(Path root, Promises<String> promises) throws IOException {
        promises.make("saved", () -> {
            Files.writeString(root.resolve("settings"), NEW, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
        });
    }

    @CrashTest(check = "isOldOrNew")
    void mended(Path root, Promises<String> promises) throws IOException {
        promises.make("saved", () -> {
            Durably.replace(root.resolve("settings"), NEW);
        });
    }
}
