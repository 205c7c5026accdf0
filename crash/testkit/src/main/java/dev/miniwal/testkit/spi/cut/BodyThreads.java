package dev.miniwal.testkit.spi.cut;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/** The threads of the program under test: those that are in its code, and were not before it began. */
final class BodyThreads {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    /** A thread that has not come to rest by then is polling or computing, and may never. */
    private static final Duration SETTLING = Duration.ofMillis(250);

    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(1);

    private final UserCode code;
    private final long leader = Thread.currentThread().getId();
    private final Set<Long> strangers = ConcurrentHashMap.newKeySet();

    /** The calling thread leads it. */
    BodyThreads(UserCode code) {
        this.code = code;
        look().forEach(thread -> strangers.add(thread.getThreadId()));
        join();
    }

    /** Makes the calling thread one of the crew, whenever it started. */
    void join() {
        strangers.remove(Thread.currentThread().getId());
    }

    boolean isLeader(ThreadInfo thread) {
        return thread.getThreadId() == leader;
    }

    /**
     * Waits until no other thread has anything left to do, and gives where each stands. Java cannot stop a thread, so
     * the cut is taken to come after they have all run into the held disk, or into one another.
     */
    List<ThreadInfo> settle(IntSupplier waitingClients) {
        long deadline = System.nanoTime() + SETTLING.toNanos();
        long self = Thread.currentThread().getId();
        boolean wasAtRest = false;
        while (true) {
            int waiting = waitingClients.getAsInt();
            List<ThreadInfo> crew = look();
            boolean atRest = crew.stream().allMatch(thread -> thread.getThreadId() == self || isAtRest(thread))
                    && crew.stream().filter(BodyThreads::isInDriver).count() <= waiting;
            // A thread that has just been woken still looks asleep, so it takes two looks if there are several.
            if ((atRest && (wasAtRest || crew.size() <= 1)) || System.nanoTime() - deadline > 0) {
                return crew;
            }
            wasAtRest = atRest;
            LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
        }
    }

    /** The stack of the thread that has just sent a statement, unless it could be any of several. */
    Optional<StackTraceElement[]> sender() {
        List<ThreadInfo> clients =
                look().stream().filter(BodyThreads::isInDriver).toList();
        return clients.size() == 1 ? Optional.of(clients.get(0).getStackTrace()) : Optional.empty();
    }

    private List<ThreadInfo> look() {
        return Stream.of(THREADS.dumpAllThreads(false, false))
                .filter(thread -> !strangers.contains(thread.getThreadId())
                        && !thread.getThreadName().startsWith("miniwal "))
                // Tests that run beside this one are no part of it.
                .filter(thread -> isLeader(thread)
                        || (!calls(thread, UserCode.TEST_RUNNER)
                                && !code.framesIn(thread.getStackTrace()).isEmpty()))
                .toList();
    }

    private static boolean isAtRest(ThreadInfo thread) {
        return thread.getThreadState() == Thread.State.RUNNABLE ? thread.isInNative() : !isSleeping(thread);
    }

    static boolean isSleeping(ThreadInfo thread) {
        StackTraceElement[] stack = thread.getStackTrace();
        return stack.length > 0
                && stack[0].getClassName().equals("java.lang.Thread")
                && stack[0].getMethodName().startsWith("sleep");
    }

    private static boolean isInDriver(ThreadInfo thread) {
        return thread.getThreadState() == Thread.State.RUNNABLE && calls(thread, "org.postgresql.");
    }

    private static boolean calls(ThreadInfo thread, String prefix) {
        return Stream.of(thread.getStackTrace())
                .anyMatch(frame -> frame.getClassName().startsWith(prefix));
    }
}
