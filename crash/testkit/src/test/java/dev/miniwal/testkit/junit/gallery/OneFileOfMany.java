package dev.miniwal.testkit.junit.gallery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.testkit.junit.CrashTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Disabled;

/** A manifest names six parts, and a loop that is off by one leaves the first unsynced. */
@Disabled("run by GalleryTest")
class OneFileOfMany {
    private static final int PARTS = 6;

    @CrashTest(check = "aManifestHasAllItsParts")
    void buggy(Path root) throws IOException {
        save(root, 1);
    }

    @CrashTest(check = "aManifestHasAllItsParts")
    void mended(Path root) throws IOException {
        save(root, 0);
    }

    private static void save(Path root, int firstSynced) throws IOException {
        for (int part = 0; part < PARTS; part++) {
            Path file = Files.writeString(root.resolve("part" + part), "data");
            if (part >= firstSynced) {
                Durably.syncFile(file);
            }
        }
        Durably.syncDirectory(root);
        Files.createFile(root.resolve("manifest"));
    }

    void aManifestHasAllItsParts(Path root) {
        if (Files.exists(root.resolve("manifest"))) {
            IntStream.range(0, PARTS)
                    .forEach(part -> assertThat(root.resolve("part" + part)).hasContent("data"));
        }
    }
}
