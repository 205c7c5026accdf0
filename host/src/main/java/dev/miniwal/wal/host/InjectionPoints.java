package dev.miniwal.wal.host;

import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.InjectionPoint.Action;
import java.util.Optional;

/** A test's hold on one engine's {@link InjectionPoint}s. Safe for any thread. Only the engine implements it. */
public interface InjectionPoints {
    /** Attaches an action, or throws {@link IllegalStateException} if the point has one. */
    void attach(InjectionPoint point, Action action);

    /** Removes the action and lets its waiters go, or throws {@link IllegalStateException} if the point has none. */
    void detach(InjectionPoint point);

    /** Detaches every point. */
    void detachAll();

    /** Lets the threads go that wait there now, or throws {@link IllegalStateException} if there is none. */
    void wakeup(InjectionPoint point);

    /** What is attached to the point. */
    Optional<Action> action(InjectionPoint point);

    /** How many threads are held at the point. */
    int waiting(InjectionPoint point);

    /** Blocks until some thread is held at the point. */
    void awaitWaiter(InjectionPoint point);
}
