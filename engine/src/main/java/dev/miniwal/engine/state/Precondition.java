package dev.miniwal.engine.state;

import java.util.List;

/**
 * Decides whether a commit may go ahead, at the place in the log where it would stand.
 *
 * <p>A commit is applied only once it is durable, so the state may lag behind the log. What it lacks is passed in. To
 * take an item from a queue only if one is left:
 *
 * <pre>{@code
 * pending -> queue.size() > pending.stream().filter(change -> change.typeName().equals("pop")).count()
 * }</pre>
 */
@FunctionalInterface
public interface Precondition {
    /**
     * Neither the state nor the order of commits changes during the call, so it must be quick, and must not commit.
     *
     * @param pending the changes that are committed earlier in the log and are not yet in the state, in their order
     */
    boolean holds(List<Change> pending);
}
