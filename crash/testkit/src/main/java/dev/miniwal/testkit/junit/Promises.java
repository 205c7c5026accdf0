package dev.miniwal.testkit.junit;

import static java.util.Objects.requireNonNull;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.testkit.junit.internal.SavedState;
import dev.miniwal.testkit.spi.cut.Cutter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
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
    private volatile @Nullable Cutter cutter;
    private int effects;

    /** The work of a promise or an effect. */
    @FunctionalInterface
    public interface Action<E extends Exception> {
        /** Does the work. */
        void run() throws E;
    }

    private final class Promise {
        final T value;
        final String place;
        boolean made;
        boolean written;
        String fate = "is in doubt";

        Promise(T value, String place) {
            this.value = value;
            this.place = place;
        }

        String name() {
            return "Promise \"" + value + "\" (" + place + ")";
        }

        String tell() {
            return name() + " " + fate + ".";
        }
    }

    Promises(SimDisk disk) {
        this.disk = disk;
    }

    /**
     * Runs an action. The promise is in doubt from its start, and made if it returns before the cut.
     *
     * @throws IllegalStateException if the machine is down, or a check calls it
     */
    public <E extends Exception> void make(T value, Action<E> action) throws E {
        StackTraceElement caller = new Throwable().getStackTrace()[1];
        Promise promise =
                new Promise(requireNonNull(value, "value"), caller.getFileName() + ":" + caller.getLineNumber());
        AtomicLong writesBefore = new AtomicLong();
        inTurn(() -> {
            if (disk.isDown()) {
                throw new IllegalStateException("the machine is down, so nothing more can be promised");
            }
            writesBefore.set(writes());
            add(promise);
        });
        action.run();
        inTurn(() -> {
            // An action may swallow a crash and return, which a program without power could not have done.
            if (!disk.isDown()) {
                keep(promise, writes() > writesBefore.get());
                point("after promise \"" + value + "\"");
            }
        });
    }

    /**
     * Runs an action whose effect is outside the disk, such as sending a message or charging a card. The power is cut
     * just before it and just after it, and a failure's story names it. Called by a check, it only runs the action.
     */
    public <E extends Exception> void effect(String name, Action<E> action) throws E {
        String effect = "effect \"" + requireNonNull(name, "name") + "\"";
        Cutter watching = cutter;
        if (watching == null || watching.isChecking()) {
            action.run();
            return;
        }
        StackTraceElement[] stack = new Throwable().getStackTrace();
        watching.point("before " + effect);
        action.run();
        watching.inTurn(() -> {
            synchronized (this) {
                effects++;
            }
            watching.tell(() -> "Effect \"" + name + "\" happened"
                    + watching.code().tell(stack).map(place -> " in " + place).orElse("") + ".");
            watching.point("after " + effect);
        });
    }

    /** Those whose actions returned before the cut. They must have survived. */
    public synchronized List<T> made() {
        return valuesOf(whereMadeIs(true));
    }

    /** Those whose actions the cut interrupted, and those whose actions threw. Each may have survived. */
    public synchronized List<T> inDoubt() {
        return valuesOf(whereMadeIs(false));
    }

    /** Those made and those in doubt. Nothing else may have survived. */
    public synchronized List<T> attempted() {
        return valuesOf(promises);
    }

    void cutBy(Cutter watching) {
        cutter = watching;
    }

    /** A value that is equal at two cuts if as much had been promised and done at both. */
    synchronized Object owed() {
        return List.of(made(), inDoubt(), effects);
    }

    /** A copy in which every promise that wrote to the disk is only in doubt. */
    synchronized Promises<T> withOnlyUnwrittenMade() {
        Promises<T> copy = new Promises<>(disk);
        promises.forEach(promise -> copy.addSettled(promise.value, promise.place, promise.made && !promise.written));
        return copy;
    }

    synchronized String firstMade() {
        return whereMadeIs(true).get(0).name();
    }

    synchronized List<SavedState.Promise> toSave() {
        return promises.stream()
                .map(promise -> new SavedState.Promise(promise.value, promise.made))
                .toList();
    }

    static Promises<Object> restored(SavedState saved) {
        Promises<Object> restored = new Promises<>(saved.disk());
        saved.promises().forEach(promise -> restored.addSettled(promise.value(), "saved", promise.made()));
        return restored;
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

    private void addSettled(T value, String place, boolean made) {
        Promise promise = new Promise(value, place);
        promise.made = made;
        add(promise);
    }

    private synchronized void add(Promise promise) {
        promises.add(promise);
    }

    private synchronized void keep(Promise promise, boolean written) {
        promise.made = true;
        promise.written = written;
        promise.fate = "returned after #" + disk.operationCount();
    }

    private void inTurn(Runnable step) {
        Optional.ofNullable(cutter).ifPresentOrElse(watching -> watching.inTurn(step), step);
    }

    private void point(String words) {
        Optional.ofNullable(cutter).ifPresent(watching -> watching.point(words));
    }

    private long writes() {
        return Optional.ofNullable(cutter).map(Cutter::dataOperations).orElse(0L);
    }

    private List<Promise> whereMadeIs(boolean wanted) {
        return promises.stream().filter(promise -> promise.made == wanted).toList();
    }

    private List<T> valuesOf(List<Promise> some) {
        return some.stream().map(promise -> promise.value).toList();
    }
}
