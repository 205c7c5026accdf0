package dev.miniwal.tests;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The API is every public type of a library module outside the packages named {@code internal} and {@code spi}. */
class ApiTest {
    private static final Path LISTINGS = Miniwal.ROOT.resolve("config/api");
    private static final List<Class<?>> TYPES = new ClassFileImporter()
                    .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                    .withImportOption(place ->
                            !place.matches(Pattern.compile(".*/(internal|spi|miniwal/(cli|benchmarks|tests))/.*")))
                    .importPackages("dev.miniwal")
                    .stream()
                    .<Class<?>>map(JavaClass::reflect)
                    .filter(ApiTest::isVisible)
                    .sorted(Comparator.comparing(Class::getName))
                    .toList();

    @Test
    void theListingsAreTheApi() throws IOException {
        Path found = Files.createDirectories(Miniwal.ROOT.resolve("tests/target/api"));
        Map<String, List<Class<?>>> listings =
                TYPES.stream().collect(groupingBy(type -> type.getName().split("\\.")[2] + ".txt"));
        for (var listing : listings.entrySet()) {
            Files.write(
                    found.resolve(listing.getKey()),
                    listing.getValue().stream()
                            .flatMap(ApiTest::describe)
                            .map(ApiTest::shorten)
                            .toList());
        }

        assertThat(LISTINGS.toFile().list()).containsExactlyInAnyOrderElementsOf(listings.keySet());
        for (String name : listings.keySet()) {
            assertThat(found.resolve(name))
                    .as("the API; if the change is meant, copy %s to %s", found.resolve(name), LISTINGS)
                    .hasSameTextualContentAs(LISTINGS.resolve(name));
        }
    }

    @Test
    void itShowsNoTypesButItsOwnAndThoseOfTheJdkAndJunit() {
        Pattern qualifiedName = Pattern.compile("([a-z]\\w*\\.)+[A-Z][\\w$]*");
        List<String> own = TYPES.stream().map(Class::getName).toList();

        assertThat(TYPES.stream()
                        .flatMap(ApiTest::describe)
                        .flatMap(line -> qualifiedName.matcher(line).results())
                        .map(MatchResult::group))
                .isNotEmpty()
                .allMatch(name -> own.contains(name) || name.matches("(javax?|org\\.junit)\\..*"));
    }

    private static boolean isVisible(Class<?> type) {
        return Modifier.isPublic(type.getModifiers())
                && (type.getEnclosingClass() == null || isVisible(type.getEnclosingClass()));
    }

    private static Stream<String> describe(Class<?> type) {
        List<String> supertypes = Stream.concat(
                        Stream.ofNullable(type.getGenericSuperclass()), Arrays.stream(type.getGenericInterfaces()))
                .map(Type::getTypeName)
                .filter(name -> !name.matches("java\\.lang\\.(Object|Record|Enum<.*|annotation.*)"))
                .toList();
        String heading = type.toGenericString() + (supertypes.isEmpty() ? "" : " : " + String.join(", ", supertypes));
        Stream<String> members = Stream.of(
                        listed(type.getDeclaredFields(), Field::toGenericString),
                        listed(type.getDeclaredConstructors(), Constructor::toGenericString),
                        listed(type.getDeclaredMethods(), Method::toGenericString))
                .flatMap(Function.identity())
                .map(member -> "    " + member.replace(type.getName() + ".", ""));
        return Stream.concat(Stream.of(heading), members);
    }

    /** What every object or every enum has is left out, and so is a member that only another module could use. */
    private static <M extends Member> Stream<String> listed(M[] members, Function<M, String> signature) {
        return Arrays.stream(members)
                .filter(member -> (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0)
                .filter(member -> !member.isSynthetic())
                .filter(member -> !member.getName().matches("equals|hashCode|toString"))
                .filter(member -> !(member.getDeclaringClass().isEnum()
                        && member.getName().matches("values|valueOf")))
                .sorted(Comparator.comparing(M::getName).thenComparing(signature))
                .map(signature)
                .filter(line -> !line.contains(".spi."));
    }

    private static String shorten(String line) {
        boolean isMember = line.startsWith(" ");
        return line.replace("public ", "")
                .replace('$', '.')
                .replaceAll(isMember ? "\\b([a-z]\\w*\\.)+(?=[A-Z])" : "java\\.lang\\.", "");
    }
}
