package dev.miniwal.testkit.junit;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.testkit.junit.internal.Deadline;
import dev.miniwal.testkit.junit.internal.Plan;
import dev.miniwal.testkit.spi.cut.CutPoint;
import dev.miniwal.testkit.spi.cut.Cutter;
import dev.miniwal.testkit.spi.cut.Examiner;
import dev.miniwal.testkit.spi.cut.UserCode;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.platform.commons.support.AnnotationSupport;

/**
 * The runs of one crash test. The first is cut only after its end, and plans the others. Each of those is cut at its own
 * nth point. They could be one run, but a check may change what the body keeps in memory.
 */
final class Campaign {
    private static final String CUT = "miniwal.cut";
    private static final String PATIENCE = "miniwal.patience";

    private final Blueprint blueprint;
    private final CrashTest annotation;
    private final Check check;
    private final Examiner examiner;
    private final UserCode code;
    private final Duration patience;
    private final Optional<Integer> replayedCut;
    private final Run firstRun;
    private @Nullable Run nextRun;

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
        examiner = new Examiner(annotation.states(), blueprint.seed());
        code = new UserCode(test.getRequiredTestClass());
        patience = Duration.ofSeconds(positive(PATIENCE).orElse(10));
        replayedCut = positive(CUT);
        firstRun = test.getConfigurationParameter(Check.STATE)
                .<Run>map(Recheck::new)
                .orElseGet(() -> replayedCut.<Run>map(Replay::new).orElseGet(ToTheEnd::new));
    }

    /** JUnit finishes each run before it asks for the next, so each can name its successor. */
    Stream<TestTemplateInvocationContext> runs() {
        return Stream.<TestTemplateInvocationContext>iterate(firstRun, run -> run != null, run -> {
            Run next = nextRun;
            nextRun = null;
            return next;
        });
    }

    private Optional<Integer> positive(String name) {
        return blueprint.number(name).map(number -> {
            if (number < 1 || number > Integer.MAX_VALUE) {
                throw new ExtensionConfigurationException(
                        name + " must be from 1 to " + Integer.MAX_VALUE + ", not " + number);
            }
            return number.intValue();
        });
    }

    private abstract class Run implements TestTemplateInvocationContext, InvocationInterceptor {
        abstract void play(Invocation<Void> body, Fixture fixture, ExtensionContext test) throws Throwable;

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
                play(body, fixture, test);
            } finally {
                // The user's @AfterEach methods may want to tidy up on a disk that the body has crashed.
                SimDisk disk = fixture.machine().disk();
                if (disk.isDown()) {
                    disk.restart();
                }
                disk.admitCurrentThread();
            }
        }

        Cutter cutterFor(Fixture fixture) {
            Cutter cutter = new Cutter(
                    fixture.machine().disk(), code, blueprint.switchboard().orElseThrow(), patience);
            fixture.machine().onStatement(cutter::starting);
            fixture.promises().cutBy(cutter);
            return cutter;
        }

        void examine(CutPoint moment, Fixture fixture, ExtensionContext test) {
            check.examine(
                    examiner,
                    moment,
                    fixture.promises(),
                    test.getRequiredTestInstance(),
                    " -D" + CUT + "=" + moment.place());
        }

        /** A run that is too short for its cut is cut after its end. */
        Cutter cutAt(int cut, Invocation<Void> body, Fixture fixture, ExtensionContext test) throws Throwable {
            Cutter cutter = cutterFor(fixture);
            AtomicBoolean reached = new AtomicBoolean();
            try (Deadline deadline = new Deadline(fixture.machine().disk())) {
                cutter.run(body::proceed, place -> place == cut, moment -> {
                    reached.set(true);
                    try {
                        examine(moment, fixture, test);
                    } finally {
                        deadline.set(patience);
                    }
                });
            } catch (Throwable failure) {
                // After its cut the body is only let finish, in a world that the check may have changed.
                if (!reached.get() || cutter.hasFinding()) {
                    throw failure;
                }
            }
            if (!reached.get()) {
                cutter.cutAfterTheEnd(moment -> examine(moment, fixture, test));
            }
            return cutter;
        }

        void goOn(Plan plan, ExtensionContext test) {
            plan.next().ifPresentOrElse(cut -> nextRun = new CutShort(plan, cut), () -> {
                String coverage = plan.coverage(examiner);
                test.publishReportEntry("miniwal", coverage);
                // Build tools show no report entries.
                System.out.println("Crash test " + blueprint.testName() + " passed: " + coverage);
            });
        }
    }

    private final class ToTheEnd extends Run {
        @Override
        public String getDisplayName(int index) {
            return "cut after the end";
        }

        @Override
        void play(Invocation<Void> body, Fixture fixture, ExtensionContext test) throws Throwable {
            SimDisk start = fixture.machine().disk().fork();
            Cutter cutter = cutterFor(fixture);
            cutter.run(body::proceed, place -> false, moment -> {});
            fixture.machine().disk().assertAllFired();
            cutter.cutAfterTheEnd(moment -> {
                examine(moment, fixture, test);
                check.requireSimulatedData(
                        moment, start, cutter.dataOperations() > 0, fixture.promises(), test.getRequiredTestInstance());
            });
            goOn(new Plan(cutter.points(), annotation.cuts(), blueprint.seed()), test);
        }
    }

    private final class CutShort extends Run {
        private final Plan plan;
        private final int cut;

        CutShort(Plan plan, int cut) {
            this.plan = plan;
            this.cut = cut;
        }

        @Override
        public String getDisplayName(int index) {
            return plan.nameOf(cut);
        }

        @Override
        void play(Invocation<Void> body, Fixture fixture, ExtensionContext test) throws Throwable {
            plan.ran(cutAt(cut, body, fixture, test));
            goOn(plan, test);
        }
    }

    private final class Replay extends Run {
        private final int cut;

        Replay(int cut) {
            this.cut = cut;
        }

        @Override
        public String getDisplayName(int index) {
            return "cut " + cut + " alone";
        }

        @Override
        void play(Invocation<Void> body, Fixture fixture, ExtensionContext test) throws Throwable {
            int end = cutAt(cut, body, fixture, test).points().size() + 1;
            if (cut > end) {
                throw new ExtensionConfigurationException(
                        CUT + " must be from 1 to " + end + " for this test, not " + cut);
            }
        }
    }

    private final class Recheck extends Run {
        private final String file;

        Recheck(String file) {
            this.file = file;
        }

        @Override
        public String getDisplayName(int index) {
            return "the saved state " + file;
        }

        @Override
        void play(Invocation<Void> body, Fixture fixture, ExtensionContext test) {
            body.skip();
            check.again(Path.of(file), test.getRequiredTestInstance());
        }
    }
}
