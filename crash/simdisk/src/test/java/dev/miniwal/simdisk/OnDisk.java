package dev.miniwal.simdisk;

import dev.miniwal.simdisk.model.Profile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A fresh disk for each test, and three names on it. */
abstract class OnDisk {
    SimDisk disk;
    Path root;
    Path a;
    Path b;
    Path c;

    OnDisk() {
        use(Profile.STRICT);
    }

    final void use(Profile profile) {
        disk = SimDisk.create(1, profile);
        root = disk.root();
        a = root.resolve("a");
        b = root.resolve("b");
        c = root.resolve("c");
    }

    final void givenDurable(Path file, String text) throws IOException {
        Io.write(file, 0, text);
        disk.syncEverything();
    }

    final List<String> crashStates() throws IOException {
        return Io.crashStates(disk);
    }
}
