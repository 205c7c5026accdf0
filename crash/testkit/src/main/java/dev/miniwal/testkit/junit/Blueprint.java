package dev.miniwal.testkit.junit;

import dev.miniwal.database.Database;
import dev.miniwal.database.spi.StatementListener;
import dev.miniwal.database.sql.Connection;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.testkit.junit.internal.TestScheduler;
import dev.miniwal.testkit.spi.extension.Surroundings;
import dev.miniwal.testkit.spi.relay.Switchboard;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.annotation.Testable;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/** How one test's machines are made, as its annotations and the configuration say. */
final class Blueprint {
    static final String SEED = "miniwal.seed";

    private static final Simulated DEFAULTS = Defaults.class.getAnnotation(Simulated.class);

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
                .orElse(DEFAULTS);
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

    /** As Maven's {@code -Dtest} takes it. */
    String testName() {
        String type = test.getRequiredTestClass().getName();
        return type.substring(type.lastIndexOf('.') + 1) + "#"
                + test.getRequiredTestMethod().getName();
    }

    /** The line of a failure that says how to see it again. */
    String replay(String moreOptions) {
        return "Seed " + seed + ", profile " + simulated.profile() + ". To replay: mvn test -Dtest='" + testName()
                + "' -D" + SEED + "=" + seed + moreOptions;
    }

    /** The port that outlives this test's machines, if it has one. */
    Optional<Switchboard> switchboard() {
        return Surroundings.switchboard(test);
    }

    /** Whether the test could tell its machine from a database with default settings on the starting disk. */
    boolean needsMachine() {
        Stream<Method> callbacks = outwards(test)
                .flatMap(context -> context.getTestClass().stream())
                .distinct()
                .flatMap(type ->
                        ReflectionSupport.findMethods(type, Blueprint::isCallback, HierarchyTraversalMode.TOP_DOWN)
                                .stream());
        return isCrashTest()
                || !simulated.equals(DEFAULTS)
                || Stream.concat(Stream.of(test.getRequiredTestMethod()), callbacks)
                        .anyMatch(method -> AnnotationSupport.isAnnotated(method, Template.class)
                                || Stream.of(method.getParameters()).anyMatch(Fixture::offers));
    }

    /** Any extension may call an annotated method with JUnit's parameters, as Spring does before a transaction. */
    private static boolean isCallback(Method method) {
        return method.getAnnotations().length > 0 && !AnnotationSupport.isAnnotated(method, Testable.class);
    }

    private boolean isCrashTest() {
        return AnnotationSupport.isAnnotated(test.getTestMethod(), CrashTest.class);
    }

    /** A machine on a fork of the template. The class's store builds that once, however many threads ask. */
    Machine newMachine() {
        SimDisk template = Surroundings.perClass(test, simulated, SimDisk.class, this::buildTemplate);
        return machineOn(template.fork(seed), switchboard());
    }

    Machine machineOn(SimDisk disk, Optional<Switchboard> board) {
        boolean crashTest = isCrashTest();
        return new Machine(
                disk,
                (directory, listener, dialer) ->
                        open(Database.builder(directory).dialer(dialer), crashTest, listener),
                board);
    }

    SimDisk emptyDisk() {
        return SimDisk.create(seed, simulated.profile());
    }

    private SimDisk buildTemplate() {
        // Repeatable whichever test comes first, so that a replay starts from the same disk.
        SimDisk disk =
                Surroundings.startingDisk(test).map(start -> start.fork(seed)).orElseGet(this::emptyDisk);
        disk.setProfile(simulated.profile());
        Machine machine = new Machine(
                disk,
                (directory, listener, dialer) -> open(Database.builder(directory), true, listener),
                Optional.empty());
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
        List<Class<?>> outermostFirst = new ArrayList<>(outwards(test)
                .flatMap(context -> context.getTestClass().stream())
                .distinct()
                .toList());
        Collections.reverse(outermostFirst);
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

    private Database open(Database.Builder builder, boolean repeatable, StatementListener listener) {
        builder.segmentMegabytes(1);
        if (repeatable) {
            boolean walWriter = Stream.of(simulated.settings())
                    .anyMatch(setting -> setting.strip().startsWith("wal_writer_"));
            TestScheduler.configure(builder, seed, walWriter, listener);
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
