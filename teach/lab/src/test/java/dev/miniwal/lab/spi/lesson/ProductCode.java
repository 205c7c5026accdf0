package dev.miniwal.lab.spi.lesson;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The source files of the engine and the database, for holding to them what a lesson or an exercise names. */
final class ProductCode {
    static final Path ROOT = Path.of(System.getProperty("miniwal.root"));

    /** A class, or a class and one of its methods, in backquotes. */
    static final Pattern NAME = Pattern.compile("`([A-Z]\\w+)(?:\\.(\\w+))?`");

    private static final String SOURCES = "/src/main/java/";

    private final List<Path> files = new ArrayList<>();

    ProductCode() throws IOException {
        for (String module : List.of(
                "host",
                "wal",
                "walwriter",
                "checkpointer",
                "recovery",
                "archive",
                "engine",
                "toydb/storage",
                "toydb/replication",
                "toydb/database")) {
            try (Stream<Path> all = Files.walk(ROOT.resolve(module + SOURCES))) {
                all.forEach(files::add);
            }
        }
    }

    /** The file that declares what a match of {@link #NAME} names. It fails the test unless there is just one. */
    Path declaring(MatchResult name) throws ClassNotFoundException {
        List<Path> found = files.stream()
                .filter(file -> file.endsWith(name.group(1) + ".java"))
                .toList();
        assertThat(found).as(name.group()).hasSize(1);
        if (name.group(2) != null) {
            String type = found.get(0).toString().replaceAll(".*" + SOURCES + "|\\.java$", "");
            assertThat(Class.forName(type.replace('/', '.')).getDeclaredMethods())
                    .extracting(Method::getName)
                    .contains(name.group(2));
        }
        return found.get(0);
    }
}
