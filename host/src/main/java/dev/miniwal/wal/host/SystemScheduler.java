package dev.miniwal.wal.host;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Leaves scheduling to the operating system. */
enum SystemScheduler implements Scheduler {
    INSTANCE;

    private static final int YIELDS_BEFORE_NAPPING = 64;
    private static final long LONGEST_NAP_NANOS = 1_000_000;

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public Thread start(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    @Override
    public void join(Thread thread) {
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void park(long timeoutNanos) {
        if (Thread.interrupted()) {
            napAndInterrupt();
        } else if (timeoutNanos == FOREVER) {
            LockSupport.park(this);
        } else {
            LockSupport.parkNanos(this, timeoutNanos);
        }
    }

    /** An interrupted thread cannot park, and restoring its flag unparks it again. So it polls instead. */
    private static void napAndInterrupt() {
        try {
            TimeUnit.NANOSECONDS.sleep(LONGEST_NAP_NANOS);
        } catch (InterruptedException again) {
            // The flag is set below in any case.
        }
        Thread.currentThread().interrupt();
    }

    @Override
    public void unpark(Thread thread) {
        LockSupport.unpark(thread);
    }

    @Override
    @SuppressWarnings("ThreadPriorityCheck") // The yield only saves time: nothing depends on who runs next.
    public void spin(int attempt) {
        if (attempt < YIELDS_BEFORE_NAPPING) {
            Thread.yield();
        } else {
            park(Math.min(attempt * 1_000L, LONGEST_NAP_NANOS));
        }
    }

    @Override
    public void switchPoint() {}
}
