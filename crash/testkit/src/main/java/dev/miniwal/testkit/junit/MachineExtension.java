package dev.miniwal.testkit.junit;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.testkit.spi.explain.Cut;
import dev.miniwal.testkit.spi.explain.Explanation;
import dev.miniwal.testkit.spi.extension.MachineLife;
import dev.miniwal.testkit.spi.extension.Surroundings;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.AnnotationSupport;

/** Makes a machine for each test, hands out its parts, and adds what it knows to a failure. */
final class MachineExtension
        implements MachineLife,
                BeforeAllCallback,
                BeforeEachCallback,
                ParameterResolver,
                AfterTestExecutionCallback,
                AfterEachCallback {
    private static final Namespace NAMESPACE = Namespace.create(MachineExtension.class);

    /** Rides on a failure as a suppressed exception, so that the failure keeps its type and its diff. */
    private static final class Note extends Exception {
        private static final long serialVersionUID = 1;

        Note(List<String> lines) {
            super(String.join("\n", lines), null, false, false);
        }
    }

    static Fixture fixtureOf(ExtensionContext test) {
        return test.getStore(NAMESPACE).get(Fixture.class, Fixture.class);
    }

    @Override
    public void beforeAll(ExtensionContext testClass) {
        Surroundings.setMachineLife(testClass, this);
    }

    @Override
    public void beforeEach(ExtensionContext test) {
        if (!Surroundings.areMachinesTakenOver(test)) {
            start(test);
        }
    }

    @Override
    public boolean isNeeded(ExtensionContext test) {
        return new Blueprint(test).needsMachine();
    }

    @Override
    public void start(ExtensionContext test) {
        test.getStore(NAMESPACE).put(Fixture.class, new Fixture(new Blueprint(test).newMachine()));
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext test) {
        return fixtureOf(test) != null && Fixture.offers(parameter.getParameter());
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext test) {
        return fixtureOf(test).argumentFor(parameter.getParameter());
    }

    @Override
    public void afterTestExecution(ExtensionContext test) {
        if (fixtureOf(test) == null || AnnotationSupport.isAnnotated(test.getTestMethod(), CrashTest.class)) {
            return;
        }
        SimDisk disk = fixtureOf(test).machine().disk();
        test.getExecutionException()
                .ifPresentOrElse(failure -> failure.addSuppressed(noteOn(disk, test)), disk::assertAllFired);
    }

    @Override
    public void afterEach(ExtensionContext test) {
        if (!Surroundings.areMachinesTakenOver(test)) {
            end(test);
        }
    }

    @Override
    public void end(ExtensionContext test) {
        Fixture fixture = fixtureOf(test);
        if (fixture != null) {
            fixture.machine().discard();
        }
    }

    private static Note noteOn(SimDisk disk, ExtensionContext test) {
        List<String> lines = new ArrayList<>();
        if (disk.trace().stream().anyMatch(operation -> operation.kind() == Operation.Kind.POWER_CUT)) {
            lines.addAll(Explanation.of(Cut.lastOf(disk)));
        }
        lines.add(new Blueprint(test).replay(""));
        return new Note(lines);
    }
}
