package dev.miniwal.simdisk.internal.machine;

import dev.miniwal.simdisk.model.DiskCrashedException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a dead program away from the disk, though its threads run on in this JVM.
 *
 * <p>Each crash ends a <i>life</i>. A thread belongs to the life of the thread that made it, or else to the one in
 * which it first used the disk. Inheriting is what stops a background thread that had done no I/O before the crash.
 */
final class Fence {
    // One per disk on purpose: a thread may be dead to one disk and alive to another.
    @SuppressWarnings("ThreadLocalUsage")
    private final ThreadLocal<Integer> lifeOfThread = new InheritableThreadLocal<>();

    private int life;
    private int oldestAdmittedLife;
    private String lastCrash = "";
    private boolean down;

    Fence() {
        admitCurrentThread();
    }

    int life() {
        return life;
    }

    boolean isDown() {
        return down;
    }

    void crash(String description) {
        life++;
        oldestAdmittedLife = life;
        lastCrash = description;
        down = true;
    }

    void restart() {
        down = false;
        admitCurrentThread();
    }

    void admitCurrentThread() {
        lifeOfThread.set(life);
    }

    void admitAllThreads() {
        oldestAdmittedLife = 0;
    }

    void checkThread() throws DiskCrashedException {
        @Nullable Integer own = lifeOfThread.get();
        if (own == null) {
            // A thread that knocks while the disk is down is taken for part of the dead program.
            lifeOfThread.set(down ? life - 1 : life);
        }
        if (down) {
            throw downException();
        } else if (own != null && own < oldestAdmittedLife) {
            throw new DiskCrashedException("thread \"" + Thread.currentThread().getName()
                    + "\" belongs to the program that died in the " + lastCrash
                    + "; SimDisk.admitCurrentThread() or admitAllThreads() lets it back in");
        }
    }

    void checkHandle(int lifeOfHandle, String path) throws DiskCrashedException {
        if (lifeOfHandle != life) {
            throw new DiskCrashedException(path + " was opened before the " + lastCrash + "; open it again");
        }
    }

    DiskCrashedException downException() {
        return new DiskCrashedException("the disk is down after the " + lastCrash + ", until SimDisk.restart()");
    }
}
