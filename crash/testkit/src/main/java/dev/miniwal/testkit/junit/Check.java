package dev.miniwal.testkit.junit;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.DiskCrashedException;
import dev.miniwal.testkit.junit.internal.CrashStates;
import dev.miniwal.testkit.spi.explain.Cut;
import dev.miniwal.testkit.spi.explain.Explanation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;
import org.opentest4j.TestAbortedException;

/** Runs a crash test's check on the states that one cut can leave, and tells the story of one that fails. */
final class Check {
    private final Method method;
    private final int mostStates;
    private final Blueprint blueprint;

    Check(Class<?> testClass, CrashTest annotation, Blueprint blueprint) {
        List<Method> named = ReflectionSupport.findMethods(
                testClass,
                candidate -> candidate.getName().equals(annotation.check()),
                HierarchyTraversalMode.TOP_DOWN);
        if (named.size() != 1) {
            throw new ExtensionConfigurationException("@CrashTest needs one method named \"" + annotation.check()
                    + "\" in " + testClass.getSimpleName() + " as its check, and there are " + named.size());
        }
        this.method = named.get(0);
        this.mostStates = annotation.states();
        this.blueprint = blueprint;
        if (method.getReturnType() != void.class) {
            throw new ExtensionConfigurationException(
                    "the check " + method.getName() + " must be void: it fails by throwing, not by what it returns");
        }
        Fixture.requireCallable(method);
    }

    void run(Fixture crashed, Object instance, String moment, String replay) {
        SimDisk disk = crashed.machine().disk();
        for (SimDisk state : CrashStates.of(disk, mostStates, blueprint.seed())) {
            Cut cut = new Cut(disk.trace(), state.dropped());
            Machine machine = blueprint.machineOn(state);
            try {
                new Fixture(machine, crashed.promises()).call(method, instance);
            } catch (TestAbortedException assumption) {
                throw assumption;
            } catch (Exception | AssertionError failure) {
                List<String> lines = new ArrayList<>();
                lines.add(method.getName() + " failed when the power was cut " + moment + ".");
                lines.addAll(crashed.promises().story());
                lines.addAll(causeOf(failure, cut));
                lines.add(replay);
                lines.add("The check said: " + said(failure));
                throw new AssertionError(String.join("\n", lines), failure);
            } finally {
                machine.discard();
            }
        }
    }

    private static List<String> causeOf(Throwable failure, Cut cut) {
        if (failure instanceof DiskCrashedException) {
            return List.of("The check used the body's disk, which is down. It must use its own parameters.");
        }
        return cut.losses().isEmpty()
                ? List.of(
                        "The cut undid nothing: a kill there would do the same.",
                        "  Look for one step that is split over two commits or writes,",
                        "  or for data that was promised before it left the program: no commit, no flush, or synchronous_commit=off.")
                : Explanation.of(cut);
    }

    private static String said(Throwable failure) {
        return failure instanceof AssertionError
                ? Objects.toString(failure.getMessage(), "nothing").strip()
                : failure.toString();
    }
}
