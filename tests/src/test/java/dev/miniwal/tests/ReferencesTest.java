package dev.miniwal.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the names and the links in the manual to what they point at. */
class ReferencesTest {
    private static final Path CONTRIBUTING = Miniwal.ROOT.resolve("CONTRIBUTING.md");

    @ParameterizedTest
    @ValueSource(strings = {"docs/tour.md", "docs/postgresql.md", "CONTRIBUTING.md"})
    void everyClassAndMethodExists(String page) throws IOException {
        List<Path> sources = files(".java");

        assertThat(matches("`([A-Z][a-z]\\w*)(?:\\.(\\w+))?`", read(Miniwal.ROOT.resolve(page))))
                .isNotEmpty()
                .filteredOn(name -> sources.stream().noneMatch(source -> declares(source, name)))
                .extracting(MatchResult::group)
                .isEmpty();
    }

    private static boolean declares(Path source, MatchResult name) {
        if (!source.endsWith(name.group(1) + ".java")) {
            return false;
        }
        // A declaration is indented once, and has a type before its name.
        String declaration = "(?m)^ {4}\\w[^=(\n]* " + name.group(2) + "\\(";
        return name.group(2) == null || !matches(declaration, read(source)).isEmpty();
    }

    @Test
    void everyLinkLeadsSomewhere() throws IOException {
        assertThat(files(".md"))
                .isNotEmpty()
                .allSatisfy(page -> assertThat(matches("]\\((?!https?:)([^)#\\s]*)(?:#([^)]+))?\\)", read(page)))
                        .filteredOn(link -> !leadsSomewhere(page, link))
                        .extracting(MatchResult::group)
                        .isEmpty());
    }

    private static boolean leadsSomewhere(Path page, MatchResult link) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        return Files.exists(target) && (link.group(2) == null || anchors(target).contains(link.group(2)));
    }

    private static List<String> anchors(Path page) {
        return matches("(?m)^#+ (.*)", read(page)).stream()
                .map(heading -> heading.group(1).toLowerCase(Locale.ROOT))
                .map(heading -> heading.replaceAll("[^\\w -]", "").replace(' ', '-'))
                .toList();
    }

    @Test
    void everyDependencyThatReachesAUserHasAStatedJob() {
        String dependency =
                "<dependency>\\s*<groupId>(?!dev.miniwal).*\\s*<artifactId>(.*)</artifactId>((?s).*?)</dependency>";
        List<String> shipped =
                matches("<module>(?!benchmarks|examples)(.*)</module>", read(Miniwal.ROOT.resolve("pom.xml"))).stream()
                        .map(module -> module.group(1))
                        .flatMap(
                                module -> matches(dependency, read(Miniwal.ROOT.resolve(module + "/pom.xml"))).stream())
                        .filter(found -> !found.group(2).contains("<scope>test</scope>"))
                        .map(found -> "`" + found.group(1) + "`")
                        .toList();

        assertThat(shipped).contains("`picocli`");
        assertThat(read(CONTRIBUTING)).contains(shipped);
    }

    private static List<Path> files(String suffix) throws IOException {
        List<Path> found = new ArrayList<>();
        // Other tests are writing under target/ meanwhile.
        Files.walkFileTree(Miniwal.ROOT, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
                boolean generated = directory.endsWith("target") || directory.endsWith(".git");
                return generated ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (file.toString().endsWith(suffix)) {
                    found.add(file);
                }
                return FileVisitResult.CONTINUE;
            }
        });
        return found;
    }

    private static List<MatchResult> matches(String pattern, String text) {
        return Pattern.compile(pattern).matcher(text).results().toList();
    }

    private static String read(Path file) {
        return Assertions.contentOf(file.toFile(), StandardCharsets.UTF_8);
    }
}
