package dev.miniwal.testkit.junit;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Fault;
import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.simdisk.model.Trigger;
import dev.miniwal.simdisk.model.When;
import dev.miniwal.testkit.junit.internal.Rehearsal;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.platform.commons.support.AnnotationSupport;

/**
 * The runs of one crash test. The first is a rehearsal, which is cut only after its end, and plans the others.
 *
 * <p>Cut number n strikes in place of the body's nth operation. It is injected as a kill, which leaves all that was
 * unsynced in doubt, so that one run of the body yields every state that a power cut there could leave.
 */
final class Campaign {
    private static final String CUT = "miniwal.cut";

    private final Blueprint blueprint;
    private final CrashTest annotation;
    private final Check check;
    private final Optional<Long> replayedCut;
    private final Deque<Run> planned = new ArrayDeque<>();

    Campaign(ExtensionContext test) {
        blueprint = new Blueprint(test);
        annotation = AnnotationSupport.findAnnotation(test.getTestMethod(), CrashTest.class)
                .orElseThrow();
        if (annotation.cuts() < 1 || annotation.states() < 2) {
            throw new ExtensionConfigurationException(
                    "@CrashTest needs cuts of at least 1 and states of at least 2, not " + annotation.cuts() + " and "
                            + annotation.states());
        }
        check = new Check(test.getRequiredTestClass(), annotation, blueprint);
        replayedCut = blueprint.number(CUT);
    }

    /** JUnit finishes each run before it asks for the next, so the plan can grow and be dropped as they go. */
    Stream<TestTemplateInvocationContext> runs() {
        return Stream.<TestTemplateInvocationContext>iterate(new ToTheEnd(), run -> run != null, run -> planned.poll());
    }

    private void plan(Rehearsal rehearsal) {
        int end = rehearsal.size() + 1;
        if (end == 1) {
            throw new AssertionError("The body did no operation on the simulated disk, so there is nothing to cut."
                    + " It must reach the disk through its Path, Database or other parameters.");
        }
        if (replayedCut.isEmpty()) {
            rehearsal
                    .sample(annotation.cuts(), blueprint.seed())
                    .forEach(cut -> planned.add(new CutShort(rehearsal, cut)));
        } else if (replayedCut.get() < 1 || replayedCut.get() > end) {
            throw new ExtensionConfigurationException(
                    CUT + " must be from 1 to " + end + " for this test, not " + replayedCut.get());
        } else if (replayedCut.get() < end) {
            planned.add(new CutShort(rehearsal, replayedCut.get().intValue()));
        }
    }

    private static List<Operation> operationsAfter(long start, SimDisk disk) {
        return disk.trace().stream()
                .filter(operation ->
                        operation.number() > start && !operation.path().isEmpty())
                .toList();
    }

    private abstract class Run implements TestTemplateInvocationContext, InvocationInterceptor {
        abstract void play(Invocation<Void> body, Fixture fixture, Object instance) throws Throwable;

        @Override
        public List<Extension> getAdditionalExtensions() {
            return List.of(this);
        }

        @Override
        public void interceptTestTemplateMethod(
                Invocation<Void> body, ReflectiveInvocationContext<Method> method, ExtensionContext test)
                throws Throwable {
            Fixture fixture = MachineExtension.fixtureOf(test);
            try {
                play(body, fixture, test.getRequiredTestInstance());
            } catch (Throwable failure) {
                planned.clear();
                throw failure;
            } finally {
                // The user's @AfterEach methods may want to tidy up on the disk.
                fixture.machine().kill();
                fixture.machine().disk().restart();
            }
        }

        void judge(Fixture fixture, Object instance, String moment, int cut) {
            check.run(fixture, instance, moment, blueprint.replay(" -D" + CUT + "=" + cut));
        }
    }

    /** The rehearsal. */
    private final class ToTheEnd extends Run {
        @Override
        public String getDisplayName(int index) {
            return "cut after the end";
        }

        @Override
        void play(Invocation<Void> body, Fixture fixture, Object instance) throws Throwable {
            SimDisk disk = fixture.machine().disk();
            long start = disk.operationCount();
            body.proceed();
            fixture.machine().kill();
            disk.assertAllFired();
            Rehearsal rehearsal = new Rehearsal(operationsAfter(start, disk));
            plan(rehearsal);
            int end = rehearsal.size() + 1;
            if (replayedCut.orElse((long) end) == end) {
                judge(fixture, instance, "after the body's last operation, #" + disk.operationCount(), end);
            }
        }
    }

    private final class CutShort extends Run {
        private final Rehearsal rehearsal;
        private final int cut;

        CutShort(Rehearsal rehearsal, int cut) {
            this.rehearsal = rehearsal;
            this.cut = cut;
        }

        @Override
        public String getDisplayName(int index) {
            return "cut " + cut + " of " + rehearsal.size() + ": "
                    + rehearsal.operation(cut).describe();
        }

        @Override
        void play(Invocation<Void> body, Fixture fixture, Object instance) throws Throwable {
            SimDisk disk = fixture.machine().disk();
            long start = disk.operationCount();
            Trigger trigger = disk.inject(When.operation(start + cut), Fault.kill());
            fixture.machine().stayDownOnce(trigger::fired);
            try {
                body.proceed();
            } catch (Throwable failure) {
                // What a program throws once it has no power is of no interest.
                if (!trigger.fired()) {
                    throw new AssertionError("The body passed its first run, but now failed before the cut.", failure);
                }
            }
            fixture.machine().kill();
            rehearsal.requireRepeated(operationsAfter(start, disk), cut);
            judge(
                    fixture,
                    instance,
                    "at #" + (start + cut) + ", " + rehearsal.operation(cut).describe(),
                    cut);
        }
    }
}
