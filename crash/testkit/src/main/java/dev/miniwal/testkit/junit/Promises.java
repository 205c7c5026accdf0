package dev.miniwal.testkit.junit;

import static java.util.Objects.requireNonNull;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.testkit.spi.explain.Explanation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the body of a {@link CrashTest} was told is durable. The body makes promises, and the check reads them. Any
 * thread may use it. Its lists are immutable, and in the order in which the actions began.
 *
 * @param <T> whatever lets the check recognise a promise, such as a key or a file's content
 */
public final class Promises<T> {
    private static final int MOST_TOLD = 3;

    private final SimDisk disk;
    private final List<Promise> promises = new ArrayList<>();

    /** Work that claims, by returning, to have made something durable. */
    @FunctionalInterface
    public interface Action<E extends Exception> {
        /** Does the work. */
        void run() throws E;
    }

    private final class Promise {
        final T value;
        final StackTraceElement caller;
        boolean made;
        String fate = "is in doubt";

        Promise(T value, StackTraceElement caller) {
            this.value = value;
            this.caller = caller;
        }

        String tell() {
            return "Promise \"" + value + "\" (" + caller.getFileName() + ":" + caller.getLineNumber() + ") " + fate
                    + ".";
        }

        /** The innermost call in the caller's own package or below it, which is the user's code and no library's. */
        void interruptedBy(Exception failure) {
            String home = caller.getClassName().replaceFirst("[^.]*$", "");
            Stream.of(failure.getStackTrace())
                    .filter(call -> home.isEmpty()
                            ? !call.getClassName().contains(".")
                            : call.getClassName().startsWith(home))
                    .findFirst()
                    .ifPresent(call -> fate = "is in doubt. It got as far as " + Explanation.placeOf(call));
        }
    }

    Promises(SimDisk disk) {
        this.disk = disk;
    }

    /**
     * Runs an action. The promise is in doubt from its start, and made if it returns before the cut.
     *
     * @throws IllegalStateException if the machine is down, which ends a body that has swallowed the crash
     */
    public <E extends Exception> void make(T value, Action<E> action) throws E {
        Promise promise = new Promise(requireNonNull(value, "value"), new Throwable().getStackTrace()[1]);
        synchronized (this) {
            if (disk.isDown()) {
                throw new IllegalStateException("the machine is down, so nothing more can be promised");
            }
            promises.add(promise);
        }
        try {
            action.run();
        } catch (Exception failure) {
            synchronized (this) {
                promise.interruptedBy(failure);
            }
            throw failure;
        }
        synchronized (this) {
            // An action may swallow the crash and return, which a program without power could not have done.
            if (!disk.isDown()) {
                promise.made = true;
                promise.fate = "returned after #" + disk.operationCount();
            }
        }
    }

    /** Those whose actions returned before the cut. They must have survived. */
    public synchronized List<T> made() {
        return valuesOf(whereMadeIs(true));
    }

    /** The one whose action the cut interrupted, if any, and those whose actions threw. Each may have survived. */
    public synchronized List<T> inDoubt() {
        return valuesOf(whereMadeIs(false));
    }

    /** Those made and those in doubt. Nothing else may have survived. */
    public synchronized List<T> attempted() {
        return valuesOf(promises);
    }

    /** The latest promises, as lines of an explanation. */
    synchronized List<String> story() {
        List<Promise> made = whereMadeIs(true);
        int untold = Math.max(0, made.size() - MOST_TOLD);
        List<String> lines = new ArrayList<>();
        if (untold > 0) {
            lines.add("Promised earlier: " + untold + " more");
        }
        made.stream().skip(untold).forEach(promise -> lines.add(promise.tell()));
        whereMadeIs(false).forEach(promise -> lines.add(promise.tell()));
        return lines;
    }

    private List<Promise> whereMadeIs(boolean wanted) {
        return promises.stream().filter(promise -> promise.made == wanted).toList();
    }

    private List<T> valuesOf(List<Promise> some) {
        return some.stream().map(promise -> promise.value).toList();
    }
}
