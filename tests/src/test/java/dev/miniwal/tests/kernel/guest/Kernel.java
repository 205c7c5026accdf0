package dev.miniwal.tests.kernel.guest;

import dev.miniwal.tests.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** A kernel package that {@code .ci/fetch-kernel} has unpacked. */
record Kernel(Path root, String version) {
    static Kernel find() throws IOException {
        Path root = Path.of(Objects.toString(
                System.getenv("MINIWAL_KERNEL"), System.getProperty("user.home") + "/.cache/miniwal/kernel"));
        Path versions = root.resolve("lib/modules");
        if (!Files.isDirectory(versions)) {
            return Program.missing("there is no kernel for the guest in " + root + "; run .ci/fetch-kernel");
        }
        try (Stream<Path> found = Files.list(versions)) {
            return new Kernel(
                    root, found.findFirst().orElseThrow().getFileName().toString());
        }
    }

    Path image() {
        return root.resolve("boot/vmlinuz-" + version);
    }

    /** The files of these modules and of all that they need, in an order in which they load. */
    List<Path> modules(Stream<String> names) {
        return Program.of(Tools.find("modprobe"), "--dirname", root, "--set-version", version)
                .with("--config", "/dev/null", "--show-depends", "--all")
                .with(names.toArray())
                .run()
                .success()
                .lines()
                .filter(line -> line.startsWith("insmod "))
                .map(line -> Path.of(line.substring("insmod ".length()).strip()))
                .distinct()
                .toList();
    }
}
