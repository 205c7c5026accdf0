package dev.miniwal.testkit.junit;

import dev.miniwal.database.Database;
import dev.miniwal.database.sql.Connection;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.testkit.junit.internal.Repeatable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;

/** How one test's machines are made, as its annotations and the configuration say. */
final class Blueprint {
    static final String SEED = "miniwal.seed";

    private final ExtensionContext test;
    private final Simulated simulated;
    private final long seed;

    /** Lends its default values to a crash test that has no annotation of its own. */
    @Simulated
    private static final class Defaults {}

    Blueprint(ExtensionContext test) {
        this.test = test;
        this.simulated = outwards(test)
                .flatMap(context -> AnnotationSupport.findAnnotation(context.getElement(), Simulated.class).stream())
                .findFirst()
                .orElseGet(() -> Defaults.class.getAnnotation(Simulated.class));
        this.seed = number(SEED).orElse(simulated.seed());
    }

    long seed() {
        return seed;
    }

    /** A configuration parameter, which may be given as a system property. */
    Optional<Long> number(String name) {
        return test.getConfigurationParameter(name).map(text -> {
            try {
                return Long.valueOf(text.strip());
            } catch (NumberFormatException e) {
                throw new ExtensionConfigurationException(name + " must be a whole number, not \"" + text + "\"", e);
            }
        });
    }

    /** The line of a failure that says how to see it again. */
    String replay(String moreOptions) {
        String type = test.getRequiredTestClass().getName();
        return "Seed " + seed + ", profile " + simulated.profile() + ". To replay: mvn test -Dtest='"
                + type.substring(type.lastIndexOf('.') + 1) + "#"
                + test.getRequiredTestMethod().getName() + "' -D" + SEED + "=" + seed + moreOptions;
    }

    /** A machine on a fork of the template. The class's store builds that once, however many threads ask. */
    Machine newMachine() {
        ExtensionContext testClass = outwards(test)
                .filter(context -> context.getTestMethod().isEmpty())
                .findFirst()
                .orElseThrow();
        SimDisk template = testClass
                .getStore(Namespace.create(Blueprint.class, test.getRequiredTestClass()))
                .getOrComputeIfAbsent(simulated, key -> buildTemplate(), SimDisk.class);
        return machineOn(template.fork(seed));
    }

    Machine machineOn(SimDisk disk) {
        boolean crashTest = AnnotationSupport.isAnnotated(test.getTestMethod(), CrashTest.class);
        return new Machine(disk, directory -> open(directory, crashTest));
    }

    private SimDisk buildTemplate() {
        // Repeatable whichever test comes first, so that a replay starts from the same disk.
        Machine machine = new Machine(SimDisk.create(seed, simulated.profile()), directory -> open(directory, true));
        try {
            for (String sql : simulated.sql()) {
                try (Connection connection = machine.database().connect()) {
                    connection.execute(sql);
                }
            }
            templateMethods().forEach(method -> new Fixture(machine).call(method, null));
            machine.shutDown();
            machine.disk().syncEverything();
            return machine.disk();
        } finally {
            machine.discard();
        }
    }

    private List<Method> templateMethods() {
        List<Class<?>> outermostFirst = new ArrayList<>(test.getEnclosingTestClasses());
        outermostFirst.add(test.getRequiredTestClass());
        List<Method> methods = outermostFirst.stream()
                .flatMap(type ->
                        AnnotationSupport.findAnnotatedMethods(type, Template.class, HierarchyTraversalMode.TOP_DOWN)
                                .stream())
                .toList();
        for (Method method : methods) {
            if (!Modifier.isStatic(method.getModifiers())) {
                throw new ExtensionConfigurationException(
                        "the @Template method " + method.getName() + " must be static");
            }
        }
        return methods;
    }

    private Database open(Path directory, boolean repeatable) {
        Database.Builder builder = Database.builder(directory).segmentMegabytes(1);
        if (repeatable) {
            Repeatable.configure(builder, seed);
        }
        for (String setting : simulated.settings()) {
            String[] parts = setting.split("=", 2);
            if (parts.length < 2) {
                throw new ExtensionConfigurationException(
                        "a setting of @Simulated must be name=value, not \"" + setting + "\"");
            }
            builder.set(parts[0].strip(), parts[1].strip());
        }
        return builder.open();
    }

    private static Stream<ExtensionContext> outwards(ExtensionContext context) {
        return Stream.concat(Stream.of(context), context.getParent().stream().flatMap(Blueprint::outwards));
    }
}
