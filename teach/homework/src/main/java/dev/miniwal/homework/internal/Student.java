package dev.miniwal.homework.internal;

import static java.util.Objects.requireNonNull;

import dev.miniwal.homework.Store;
import dev.miniwal.testkit.spi.cut.UserCode;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;

/** The code under test. Every call into it passes through here, so that an exception or a hang can be put into words. */
final class Student {
    private final Class<? extends Store> type;
    private final UserCode code;
    private final AtomicLong calls = new AtomicLong();

    Student(Class<? extends Store> type) {
        this.type = type;
        this.code = new UserCode(type);
    }

    Store open(Path directory) {
        return call("The constructor", () -> {
            Constructor<? extends Store> constructor = type.getConstructor(Path.class);
            return constructor.newInstance(directory);
        });
    }

    interface Action {
        void run() throws IOException;
    }

    void run(String what, Action action) {
        call(what, () -> {
            action.run();
            return true;
        });
    }

    <T> T call(String what, Callable<T> call) {
        try {
            return call.call();
        } catch (NoSuchMethodException | IllegalAccessException e) {
            throw new Flaw(type.getName() + " must be public, with a public constructor that takes a Path.");
        } catch (Exception | Error e) {
            Throwable cause = e instanceof InvocationTargetException ? requireNonNull(e.getCause()) : e;
            throw new Flaw(what + " threw " + cause
                    + placeOf(cause.getStackTrace())
                            .map(place -> "\n  in " + place)
                            .orElse("") + ".");
        } finally {
            calls.incrementAndGet();
        }
    }

    /** How many calls have ended. While it grows, nothing hangs. */
    long calls() {
        return calls.get();
    }

    Optional<String> placeOf(StackTraceElement[] stack) {
        return code.tell(stack);
    }
}
