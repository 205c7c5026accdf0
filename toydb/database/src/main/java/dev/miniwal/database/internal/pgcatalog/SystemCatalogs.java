package dev.miniwal.database.internal.pgcatalog;

import static dev.miniwal.database.internal.function.Routine.Kind.ROWS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.function.Library;
import dev.miniwal.database.internal.function.Rows;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** All the catalogs, and the functions that go with them. */
public final class SystemCatalogs {
    private SystemCatalogs() {}

    public static void define(Library functions, Library views) {
        RelationCatalogs.define(views);
        ConstraintCatalogs.define(views);
        TypeCatalogs.define(views);
        ClusterCatalogs.define(functions, views);
        Comments.define(functions, views);
        StandardColumns.define(views);
        CatalogFunctions.define(functions);
        entries("views.sql").forEach(views::defineAs);
        entries("empty.txt").forEach((title, columns) -> {
            String[] words = title.split(" ", -1);
            Computed.define(views, words[0], Integer.parseInt(words[1]), columns, (context, out) -> {});
        });
        functions.define("pg_get_keywords() (word text, catcode char)", ROWS, a -> Rows.of(keywords()));
    }

    /** Each line of the file begins with the category of its words. */
    private static Stream<Object[]> keywords() {
        return resource("keywords.txt")
                .lines()
                .flatMap(line ->
                        Stream.of(line.substring(2).split(" ")).map(word -> new Object[] {word, line.substring(0, 1)}))
                .sorted(Comparator.comparing(row -> (String) row[0]));
    }

    /** A file's paragraphs after the first, by the titles before their colons. */
    private static Map<String, String> entries(String file) {
        return Stream.of(resource(file).split("\\r?\\n\\r?\\n"))
                .skip(1)
                .map(entry -> entry.split(":", 2))
                .collect(Collectors.toMap(entry -> entry[0], entry -> entry[1].strip()));
    }

    private static String resource(String name) {
        try (InputStream in = requireNonNull(SystemCatalogs.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
