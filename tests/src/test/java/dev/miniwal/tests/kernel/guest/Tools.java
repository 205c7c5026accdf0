package dev.miniwal.tests.kernel.guest;

import dev.miniwal.tests.Program;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;

/** Finds the host's system programs, some of which are not on an ordinary user's {@code PATH}. */
public final class Tools {
    private Tools() {}

    /** The program's file. The test is skipped if there is none. */
    public static Path find(String name) {
        String folders = Objects.toString(System.getenv("PATH"), "") + File.pathSeparator + "/usr/sbin";
        return Arrays.stream(folders.split(File.pathSeparator))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseGet(() -> Program.missing(name + " is not installed; docs/real-crashes.md lists the packages"));
    }

    static String run(String name, Object... arguments) {
        return Program.of(find(name)).with(arguments).run().success();
    }
}
