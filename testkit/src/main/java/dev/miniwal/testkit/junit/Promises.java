package dev.miniwal.testkit.junit;

import static java.util.Objects.requireNonNull;

import dev.miniwal.simdisk.SimDisk;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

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

        /** Null while it is in doubt. */
        @Nullable
        String receipt;

        Promise(T value) {
            this.value = value;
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
        Promise promise = new Promise(requireNonNull(value, "value"));
        StackTraceElement caller = new Throwable().getStackTrace()[1];
        synchronized (this) {
            if (disk.isDown()) {
                throw new IllegalStateException("the machine is down, so nothing more can be promised");
            }
            promises.add(promise);
        }
        action.run();
        synchronized (this) {
            // An action may swallow the crash and return, which a program without power could not have done.
            if (!disk.isDown()) {
                promise.receipt = "Promised after #" + disk.operationCount() + ", at " + caller.getFileName() + ":"
                        + caller.getLineNumber() + ": " + value;
            }
        }
    }

    /** Those whose actions returned before the cut. They must have survived. */
    public synchronized List<T> made() {
        return valuesOf(withReceipt(true));
    }

    /** The one whose action the cut interrupted, if any, and those whose actions threw. Each may have survived. */
    public synchronized List<T> inDoubt() {
        return valuesOf(withReceipt(false));
    }

    /** Those made and those in doubt. Nothing else may have survived. */
    public synchronized List<T> attempted() {
        return valuesOf(promises);
    }

    /** The latest promises, as lines of an explanation. */
    synchronized List<String> story() {
        List<Promise> made = withReceipt(true);
        int untold = Math.max(0, made.size() - MOST_TOLD);
        List<String> lines = new ArrayList<>();
        if (untold > 0) {
            lines.add("Promised earlier: " + untold + " more");
        }
        made.stream().skip(untold).forEach(promise -> lines.add(requireNonNull(promise.receipt)));
        inDoubt().forEach(value -> lines.add("In doubt: " + value));
        return lines;
    }

    private List<Promise> withReceipt(boolean wanted) {
        return promises.stream()
                .filter(promise -> (promise.receipt != null) == wanted)
                .toList();
    }

    private List<T> valuesOf(List<Promise> some) {
        return some.stream().map(promise -> promise.value).toList();
    }
}
