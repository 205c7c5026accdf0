package dev.miniwal.lab.spi.lesson;

import static java.util.Objects.requireNonNull;

import dev.miniwal.testkit.spi.scenario.ScenarioFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The numbered files of {@code scenarios/}, which the build copies to {@code lessons/} on the class path. */
public final class Lessons {
    static final String SUFFIX = ".scenario";

    private static final Pattern FILE_NAME = Pattern.compile("(\\d\\d)-(.+)" + Pattern.quote(SUFFIX));

    /** The lessons that lead to the rename frontier, and explain the words that they take from the others. */
    private static final List<Integer> SHORT_PATH = List.of(1, 4, 5, 8, 11);

    private Lessons() {}

    public static boolean isOnShortPath(Lesson lesson) {
        return SHORT_PATH.contains(lesson.number());
    }

    /** Every lesson, in order. It is synchronized because a jar can be open as a file system only once at a time. */
    public static synchronized List<Lesson> all() {
        URL found = requireNonNull(Lessons.class.getResource("/lessons"), "lessons/ is not on the class path");
        URI folder = URI.create(found.toString());
        try {
            if (!folder.getScheme().equals("jar")) {
                return readAll(Path.of(folder));
            }
            try (FileSystem jar = FileSystems.newFileSystem(folder, Map.of())) {
                return readAll(jar.getPath("/lessons"));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The lesson that a word such as {@code 11} or {@code the-rename-frontier} means. */
    public static Optional<Lesson> find(String word) {
        return all().stream().filter(lesson -> lesson.answersTo(word)).findFirst();
    }

    /** The next lesson, if a scenario is one, wherever it was read from. */
    public static Optional<Lesson> after(ScenarioFile scenario) {
        return all().stream()
                .dropWhile(lesson -> !lesson.scenario().lines().equals(scenario.lines()))
                .skip(1)
                .findFirst();
    }

    /** The next lesson of the short path, if a scenario is on it. */
    public static Optional<Lesson> afterOnShortPath(ScenarioFile scenario) {
        return all().stream()
                .filter(Lessons::isOnShortPath)
                .dropWhile(lesson -> !lesson.scenario().lines().equals(scenario.lines()))
                .skip(1)
                .findFirst();
    }

    private static List<Lesson> readAll(Path folder) throws IOException {
        List<Lesson> lessons = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.sorted().toList()) {
                Matcher name = FILE_NAME.matcher(String.valueOf(file.getFileName()));
                if (name.matches()) {
                    ScenarioFile scenario = ScenarioFile.parse(name.group(), Files.readString(file));
                    lessons.add(new Lesson(Integer.parseInt(name.group(1)), name.group(2), scenario));
                }
            }
        }
        return List.copyOf(lessons);
    }
}
