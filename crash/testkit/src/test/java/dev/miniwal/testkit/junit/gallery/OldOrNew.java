package dev.miniwal.testkit.junit.gallery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.testkit.junit.Promises;
import dev.miniwal.testkit.junit.Template;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The ways to save a file share one start and one check. */
abstract class OldOrNew {
    static final String OLD = "old ".repeat(200);
    static final String NEW = "new ".repeat(200);

    @Template
    static void oldSettings(Path root) throws IOException {
        Files.writeString(root.resolve("settings"), OLD);
    }

    void isOldOrNew(Path root, Promises<String> promises) throws IOException {
        assertThat(Files.readString(root.resolve("settings")))
                .isIn(promises.made().isEmpty() ? List.of(OLD, NEW) : List.of(NEW));
    }
}
