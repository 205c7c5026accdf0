package dev.miniwal.testkit.junit.gallery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.testkit.junit.CrashTest;
import dev.miniwal.testkit.junit.Promises;
import dev.miniwal.testkit.junit.Template;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ThreadLocalRandom;
import org.junit.jupiter.api.Disabled;

/** Two threads append lines with timestamps and random sizes. A sync covers only what came before it. */
@Disabled("run by GalleryTest")
class RandomAppends {
    @Template
    static void emptyLog(Path root) throws IOException {
        Files.createFile(root.resolve("log"));
    }

    @CrashTest(check = "everyLineIsThere")
    void buggy(Path root, Promises<String> promises) throws InterruptedException {
        Threads.two(thread -> {
            String line = line();
            promises.make(line, () -> {
                Durably.syncFile(root.resolve("log"));
                Files.writeString(root.resolve("log"), line, StandardOpenOption.APPEND);
            });
        });
    }

    @CrashTest(check = "everyLineIsThere")
    void mended(Path root, Promises<String> promises) throws InterruptedException {
        Threads.two(thread -> {
            String line = line();
            promises.make(line, () -> {
                Files.writeString(root.resolve("log"), line, StandardOpenOption.APPEND);
                Durably.syncFile(root.resolve("log"));
            });
        });
    }

    void everyLineIsThere(Path root, Promises<String> promises) throws IOException {
        String log = Files.readString(root.resolve("log"));
        assertThat(promises.made()).allMatch(log::contains);
    }

    private static String line() {
        return System.nanoTime() + "x".repeat(ThreadLocalRandom.current().nextInt(700)) + "\n";
    }
}
