package dev.miniwal.tests;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.miniwal.host.spi.Host;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the code to its module arrows. */
class ArchitectureTest {
    /** Each module, and those that it may use. It may also use whatever they may. */
    private static final Map<String, List<String>> ARROWS = Map.ofEntries(
            Map.entry("cli", List.of("lab", "recorder", "homework")),
            Map.entry("lab", List.of("testkit")),
            Map.entry("homework", List.of("testkit")),
            Map.entry("spring", List.of("testkit")),
            Map.entry("testkit", List.of("jdbc")),
            Map.entry("jdbc", List.of("server", "simdisk")),
            Map.entry("replication", List.of("engine")),
            Map.entry("recorder", List.of("simdisk")),
            Map.entry("server", List.of("database")),
            Map.entry("database", List.of("storage", "replication")),
            Map.entry("storage", List.of("engine")),
            Map.entry("engine", List.of("archive")),
            Map.entry("archive", List.of("recovery")),
            Map.entry("recovery", List.of("walwriter", "checkpointer")),
            Map.entry("walwriter", List.of("wal")),
            Map.entry("checkpointer", List.of("wal")),
            Map.entry("wal", List.of("host")),
            Map.entry("host", List.of()),
            Map.entry("simdisk", List.of()));

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(place -> !place.contains("/miniwal/benchmarks/") && !place.contains("/miniwal/tests/"))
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
    void noModuleUsesWhatIsInternalToAnother() {
        assertThat(PRODUCT.stream().flatMap(type -> type.getDirectDependenciesFromSelf().stream()))
                .filteredOn(use -> use.getTargetClass().getPackageName().matches("dev\\.miniwal\\.\\w+\\.internal.*"))
                .isNotEmpty()
                .filteredOn(use -> !moduleOf(use.getOriginClass()).equals(moduleOf(use.getTargetClass())))
                .isEmpty();
    }

    @Test
    void theCoreKnowsNothingOfWhatStandsBesideIt() {
        Stream<String> names = core().flatMap(type -> Stream.concat(
                Stream.of(type.getSimpleName()), type.getMembers().stream().map(JavaMember::getName)));

        // The format has a name for each of PostgreSQL's records and flags, whoever writes them.
        assertThat(names)
                .hasSizeGreaterThan(500)
                .filteredOn(name -> name.matches("(?i).*(archiv|slot|backup|standby|salvag|setting).*"))
                .containsOnly("BackupEndPayload", "BACKUP_END", "BACKUP_REMOVABLE");
    }

    @Test
    void aClassOfTheLogKeepsWhatItUsesAndNotTheWholeHost() {
        assertThat(PRODUCT.stream()
                        .filter(type -> usableFrom("archive").contains(moduleOf(type)))
                        .flatMap(type -> type.getFields().stream()))
                .isNotEmpty()
                .noneMatch(field -> field.getRawType().isEquivalentTo(Host.class));
    }

    @Test
    void eachCoreClassOpensWithItsCounterpartInPostgres() {
        assertThat(core().filter(JavaClass::isTopLevelClass)
                        .filter(type -> !type.getSimpleName().equals("package-info")))
                .isNotEmpty()
                .allSatisfy(type -> assertThat(Miniwal.ROOT.resolve(moduleOf(type) + "/src/main/java/"
                                + type.getName().replace('.', '/') + ".java"))
                        .content()
                        .as(type.getName())
                        .containsPattern("(?ms)^/\\*\\*((?!\\*/).)*PostgreSQL"));
    }

    @Test
    void noNameOfTheCoreStandsForASecondClass() {
        Map<String, Long> uses = PRODUCT.stream()
                .filter(JavaClass::isTopLevelClass)
                .collect(Collectors.groupingBy(JavaClass::getSimpleName, Collectors.counting()));

        assertThat(core().filter(JavaClass::isTopLevelClass)
                        .map(JavaClass::getSimpleName)
                        .filter(name -> uses.get(name) > 1))
                .containsOnly("package-info");
    }

    /** Less the types of {@code dev.miniwal.checkpointer}, which were released there and so cannot move. */
    private static Stream<JavaClass> core() {
        return PRODUCT.stream()
                .filter(type -> type.getPackageName()
                        .matches("dev\\.miniwal\\.(wal|walwriter|checkpointer|recovery)\\.(spi|internal).*"));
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
