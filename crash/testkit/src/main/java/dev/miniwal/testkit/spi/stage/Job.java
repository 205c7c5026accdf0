package dev.miniwal.testkit.spi.stage;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Work on a thread of the scheduler, so that the steps can go on while it is blocked, or give up on it. */
final class Job {
    private final World world;
    private List<String> output = List.of();
    private @Nullable Failure failure;
    private @Nullable Thread waiter;
    private boolean done;

    /** The work starts when the calling thread next waits. {@code judge} says what its exceptions mean. */
    Job(World world, String name, Supplier<List<String>> work, Function<Throwable, Failure> judge) {
        this.world = world;
        world.crew().assign(name, () -> {
            try {

                output = work.get();
            } catch (RuntimeException | Error e) {
                failure = e instanceof Failure known ? known : judge.apply(e);
            } finally {
                finish();
            }
        });
    }

    private void finish() {
        done = true;
        if (waiter != null) {
            world.scheduler().unpark(waiter);
        }
    }

    boolean isDone() {
        return done;
    }

    /** Waits for the end, and says whether it came in time. */
    boolean await() {
        waiter = Thread.currentThread();
        try {
            return world.await(() -> done, World.PATIENCE.toNanos(), World.PATIENCE);
        } finally {
            waiter = null;
        }
    }

    /** What finished work printed. If it failed, this throws. */
    List<String> output() {
        if (failure != null) {
            throw failure;
        }
        return output;
    }

    Optional<Failure> failure() {
        return Optional.ofNullable(failure);
    }

    Optional<Failure> unexcusedFailure() {
        return failure().filter(found -> found.kind() != Failure.Kind.EXCUSED);
    }
}
