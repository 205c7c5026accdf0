package dev.miniwal.testkit.spi.extension;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.testkit.spi.relay.Switchboard;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.ExtensionContext;

/** What another extension can set, on a test's context or one around it, before the test's machine is made. */
public final class Surroundings {
    private static final ExtensionContext.Namespace NAMESPACE = ExtensionContext.Namespace.create(Surroundings.class);

    private Surroundings() {}

    /** Each machine is connected to it for as long as its test runs, so those tests must take turns. The caller closes it. */
    public static void setSwitchboard(ExtensionContext context, Switchboard board) {
        // Bare, it would be closed with the context, by some versions of JUnit.
        context.getStore(NAMESPACE).put(Switchboard.class, Optional.of(board));
    }

    /** The template begins as a fork of this disk. A database on it must be in {@code /miniwal}. */
    public static void setStartingDisk(ExtensionContext context, SimDisk disk) {
        context.getStore(NAMESPACE).put(SimDisk.class, Optional.of(disk));
    }

    public static Optional<Switchboard> switchboard(ExtensionContext context) {
        return find(context, Switchboard.class);
    }

    public static Optional<SimDisk> startingDisk(ExtensionContext context) {
        return find(context, SimDisk.class);
    }

    private static <T> Optional<T> find(ExtensionContext context, Class<T> type) {
        return context.getStore(NAMESPACE).get(type) instanceof Optional<?> found
                ? found.map(type::cast)
                : Optional.empty();
    }

    /** A value that is made once for all the tests of this one's class, or of one invocation of a class template. */
    public static <T> T perClass(ExtensionContext test, Object key, Class<T> type, Supplier<T> first) {
        ExtensionContext context = test;
        while (context.getTestMethod().isPresent()) {
            context = context.getParent().orElseThrow();
        }
        return context.getStore(NAMESPACE.append(test.getRequiredTestClass()))
                .getOrComputeIfAbsent(key, absent -> first.get(), type);
    }

    /** From now on the kit leaves it to the caller to start and end the machines of a class's tests. */
    public static void takeOverMachines(ExtensionContext testClass) {
        testClass.getStore(NAMESPACE).put(Boolean.class, Optional.of(true));
    }

    public static boolean areMachinesTakenOver(ExtensionContext context) {
        return find(context, Boolean.class).isPresent();
    }

    /** The kit calls this before all the tests of a {@code @Simulated} class. */
    public static void setMachineLife(ExtensionContext testClass, MachineLife life) {
        testClass.getStore(NAMESPACE).put(MachineLife.class, Optional.of(life));
    }

    public static MachineLife machineLife(ExtensionContext context) {
        return find(context, MachineLife.class).orElseThrow();
    }
}
