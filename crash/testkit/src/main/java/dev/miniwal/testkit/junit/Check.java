package dev.miniwal.testkit.junit;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.testkit.junit.internal.SavedState;
import dev.miniwal.testkit.spi.cut.BadState;
import dev.miniwal.testkit.spi.cut.CutPoint;
import dev.miniwal.testkit.spi.cut.Cutter;
import dev.miniwal.testkit.spi.cut.Examiner;
import java.io.IOException;
import java.io.NotSerializableException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.sql.SQLTransientConnectionException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;
import org.opentest4j.TestAbortedException;

/** Runs a crash test's check on the states that one cut can leave, and tells the story of one that fails. */
final class Check {
    static final String STATE = "miniwal.state";

    private static final String USE_THE_PARAMETERS = """
            Data that goes by a path's text, a java.io.File or a native library lands on the real disk, where no cut is felt.
            Use the Path itself with java.nio.file, or the Database, DataSource or @JdbcUrl parameter.
            For code that cannot, such as SQLite, use "miniwal record" and "miniwal crashtest --recording".""";

    private final Method method;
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

        this.blueprint = blueprint;
        if (method.getReturnType() != void.class) {
            throw new ExtensionConfigurationException(
                    "the check " + method.getName() + " must be void: it fails by throwing, not by what it returns");
        }
        Fixture.requireCallable(method);
    }

    /** Throws the story of the first state that fails. */
    void examine(Examiner examiner, CutPoint moment, Promises<?> promises, Object instance, String replayOptions) {
        Optional<BadState> found =
                examiner.examine(moment, promises.owed(), state -> failureOn(state, moment, promises, instance));
        if (found.isPresent()) {
            BadState finding = found.get();
            List<String> lines = new ArrayList<>();
            lines.add(method.getName() + " failed when the power was cut " + finding.when() + ".");
            lines.addAll(promises.story());
            lines.addAll(moment.story());
            lines.addAll(causeOf(finding));
            lines.add(blueprint.replay(replayOptions));
            lines.add(save(new SavedState(finding.state().disk(), promises.toSave())));
            lines.add("The check said: " + said(finding.failure()));
            throw new AssertionError(String.join("\n", lines), finding.failure());
        }
    }

    /**
     * A promise with no write of its own may be sound, as when an earlier commit covered it. But then the check must
     * miss it on the disk as it was before the body. If it does not, it finds the data somewhere else.
     */
    void requireSimulatedData(
            CutPoint moment, SimDisk start, boolean wroteData, Promises<?> promises, Object instance) {
        Promises<?> unwritten = promises.withOnlyUnwrittenMade();
        if ((!wroteData || !unwritten.made().isEmpty())
                && failureOn(start, moment, unwritten, instance).isEmpty()) {
            String what = wroteData
                    ? unwritten.firstMade()
                            + " was made with no write to the simulated disk, and the check passes without any."
                    : "No data reached the simulated disk, so there is nothing to cut.";
            throw new AssertionError(what + "\n" + USE_THE_PARAMETERS);
        }
    }

    /** Runs the check on a state that a failure saved. */
    void again(Path file, Object instance) {
        SavedState saved;
        try {
            saved = SavedState.read(file, blueprint.emptyDisk());
        } catch (IOException e) {
            throw new ExtensionConfigurationException(STATE + " names " + file + ", which cannot be read: " + e, e);
        }
        Machine machine = blueprint.machineOn(saved.disk(), blueprint.switchboard());
        try {
            new Fixture(machine, Promises.restored(saved)).call(method, instance);
        } finally {
            machine.discard();
        }
    }

    private Optional<Throwable> failureOn(SimDisk state, CutPoint moment, Promises<?> promises, Object instance) {
        Machine machine = blueprint.machineOn(state, Optional.empty());
        long operations = state.operationCount();
        int trespasses = moment.trespasses();
        try {
            Optional<Throwable> failure =
                    moment.divert(machine::port, () -> call(new Fixture(machine, promises), instance));
            // Files.exists and its like swallow the refusal, so a check that saw nothing else has not passed.
            if (moment.trespasses() > trespasses && (failure.isPresent() || state.operationCount() == operations)) {
                throw new AssertionError(Cutter.WRONG_DISK, failure.orElse(null));
            }
            // A pool's client sees only a broken connection if the database cannot be recovered.
            return machine.failureToStart().or(() -> failure);
        } finally {
            machine.discard();
        }
    }

    private Optional<Throwable> call(Fixture fixture, Object instance) {
        try {
            fixture.call(method, instance);
            return Optional.empty();
        } catch (TestAbortedException assumption) {
            throw assumption;
        } catch (Exception | AssertionError failure) {
            return Optional.of(failure);
        }
    }

    private String save(SavedState state) {
        String file = "target/miniwal/" + blueprint.testName().replace('$', '.').replace('#', '.') + ".zip";
        try {
            state.write(Path.of(file));
            return "The state is saved. To check it again without the body: -D" + STATE + "=" + file;
        } catch (NotSerializableException e) {
            return "The disk is saved in " + file + ", but not the promises, as " + e.getMessage()
                    + " is not serializable.";
        } catch (IOException e) {
            return "The state could not be saved in " + file + ": " + e;
        }
    }

    private static List<String> causeOf(BadState finding) {
        if (Stream.iterate(finding.failure(), Objects::nonNull, Throwable::getCause)
                .limit(10)
                .anyMatch(SQLTransientConnectionException.class::isInstance)) {
            return List.of(
                    "The check got no connection, and the body is held at the cut with those that it had borrowed.",
                    "  The pool needs a connection more than the body has threads.");
        }
        return finding.cause().isEmpty()
                ? List.of(
                        "The cut undid nothing: a kill there would do the same.",
                        "  Look for one step that is split over two commits or writes, or over one and an outside effect,",
                        "  or for data that was promised before it left the program: no commit, no flush, or synchronous_commit=off.")
                : finding.cause();
    }

    private static String said(Throwable failure) {
        return failure instanceof AssertionError
                ? Objects.toString(failure.getMessage(), "nothing").strip()
                : failure.toString();
    }
}
