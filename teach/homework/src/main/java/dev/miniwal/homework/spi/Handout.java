package dev.miniwal.homework.spi;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** The Maven project that a student starts from. */
public final class Handout {
    /** Where a project keeps the student's own code. */
    public static final String SOURCES = "src/main/java";

    private Handout() {}

    /** The project gets a copy of the jar, which holds the grader and the lessons, so it needs no checkout. */
    public static void write(Path directory, Path jar) throws IOException {
        copy("pom.xml", directory.resolve("pom.xml"));
        copy("README.md", directory.resolve("README.md"));
        copy("gitignore", directory.resolve(".gitignore"));
        copy("MyStore.java.txt", directory.resolve(SOURCES + "/kv/MyStore.java"));
        copy("StagesTest.java.txt", directory.resolve("src/test/java/kv/StagesTest.java"));
        for (Assignment stage : Assignment.ALL) {
            copy(stage.page(), directory.resolve(stage.page()));
        }
        Files.copy(jar, Files.createDirectories(directory.resolve("lib")).resolve("miniwal.jar"));
    }

    private static void copy(String resource, Path file) throws IOException {
        Files.createDirectories(file.getParent());
        try (InputStream bytes = requireNonNull(Handout.class.getResourceAsStream("handout/" + resource), resource)) {
            Files.copy(bytes, file);
        }
    }
}
