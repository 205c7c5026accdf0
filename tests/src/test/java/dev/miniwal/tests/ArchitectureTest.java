package dev.miniwal.tests;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Holds the code to its module arrows. */
class ArchitectureTest {
    /** Each module, and those that it may use. It may also use whatever they may. */
    private static final Map<String, List<String>> ARROWS = Map.ofEntries(
            Map.entry("cli", List.of("lab", "recorder", "homework", "replication")),
            Map.entry("lab", List.of("testkit")),
            Map.entry("homework", List.of("testkit")),
            Map.entry("spring", List.of("testkit")),
            Map.entry("testkit", List.of("jdbc", "replication")),
            Map.entry("jdbc", List.of("server", "simdisk")),
            Map.entry("replication", List.of("server")),
            Map.entry("recorder", List.of("simdisk")),
            Map.entry("server", List.of("database")),
            Map.entry("database", List.of("storage")),
            Map.entry("storage", List.of("engine")),
            Map.entry("engine", List.of("walwriter", "checkpointer")),
            Map.entry("walwriter", List.of("wal")),
            Map.entry("checkpointer", List.of("wal")),
            Map.entry("wal", List.of("host")),
            Map.entry("host", List.of()),
            Map.entry("simdisk", List.of()));

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(place -> !place.contains("/miniwal/benchmarks/"))
            .importPackages("dev.miniwal");

    @Test
    void nothingPointsAgainstTheArrows() {
        assertThat(PRODUCT).extracting(ArchitectureTest::moduleOf).contains("cli", "database", "engine", "wal");
        for (JavaClass user : PRODUCT) {
            assertThat(ARROWS).containsKey(moduleOf(user));
            assertThat(user.getDirectDependenciesFromSelf())
                    .filteredOn(use -> use.getTargetClass().getPackageName().startsWith("dev.miniwal."))
                    .allMatch(use -> usableFrom(moduleOf(user)).contains(moduleOf(use.getTargetClass())));
        }
    }

    @Test
    void noPackagesFormACycle() {
        slices().matching("dev.miniwal.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void theDatabaseUsesNothingInternalToTheEngine() {
        String[] internals = usableFrom("engine").stream()
                .map(module -> "dev.miniwal." + module + "..internal..")
                .toArray(String[]::new);
        noClasses()
                .that()
                .resideInAnyPackage("dev.miniwal.database..", "dev.miniwal.server..", "dev.miniwal.testkit..")
                .should()
                .dependOnClassesThat(resideInAnyPackage(internals))
                .check(PRODUCT);
    }

    @Test
    void noLibraryLoadsUnsafeOrWarnsOfAMissingLogger() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.miniwal.cli..", "dev.miniwal.recorder.internal.format..")
                .and()
                .haveNameNotMatching(".*\\.(Fallocate|Loggers)")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "net\\.openhft\\..*|org\\.agrona\\..*(Buffer|IoUtil|Queue)|.*Unsafe.*|.*LoggerFactory")
                .check(PRODUCT);
    }

    private static String moduleOf(JavaClass type) {
        // The log's vocabulary was released under "wal", and the host's own types speak it.
        return type.getPackageName().matches("dev\\.miniwal\\.wal(\\.host)?")
                ? "host"
                : type.getPackageName().split("\\.")[2];
    }

    private static Set<String> usableFrom(String module) {
        Set<String> usable = new HashSet<>(Set.of(module));
        ARROWS.get(module).forEach(next -> usable.addAll(usableFrom(next)));
        return usable;
    }
}
