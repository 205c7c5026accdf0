package dev.miniwal.testkit.junit.gallery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.testkit.junit.CrashTest;
import dev.miniwal.testkit.junit.Promises;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Disabled;

/** A message that goes out before its data is durable may tell of something that never happened. */
@Disabled("run by GalleryTest")
class EarlyMessage {
    private final List<String> broker = new ArrayList<>();

    @CrashTest(check = "everyMessageIsTrue")
    void buggy(Path root, Promises<String> promises) throws IOException {
        promises.effect("announce", () -> broker.add("report"));
        Durably.replace(root.resolve("report"), "text");
    }

    @CrashTest(check = "everyMessageIsTrue")
    void mended(Path root, Promises<String> promises) throws IOException {
        Durably.replace(root.resolve("report"), "text");
        promises.effect("announce", () -> broker.add("report"));
    }

    void everyMessageIsTrue(Path root) {
        broker.forEach(name -> assertThat(root.resolve(name)).hasContent("text"));
    }
}
