package dev.miniwal.testkit.junit;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Disabled;

@Disabled("fails on purpose, for TestingPageTest")
class CarelessSave {
    @Template
    static void oldSettings(Path root) throws IOException {
        Files.writeString(root.resolve("settings"), "old");
    }

    @CrashTest(check = "isOldOrNew")
    void save(Path root) throws IOException {
        Path draft = Files.writeString(root.resolve("draft"), "new");
        Files.move(draft, root.resolve("settings"), ATOMIC_MOVE);
    }

    void isOldOrNew(Path root) throws IOException {
        String found = Files.readString(root.resolve("settings"));
        assertTrue(List.of("old", "new").contains(found), "found " + found.length() + " bytes of neither");
    }
}
