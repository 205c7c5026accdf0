package dev.miniwal.simdisk.spi;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.internal.machine.Machine;
import dev.miniwal.simdisk.internal.nio.SimFileSystem;
import dev.miniwal.simdisk.model.Operation;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Stands around every operation of a disk, on the calling thread and outside the disk's monitor, so it may block. */
public interface Gate {
    /** Comes before an operation has its number. If it throws, there is no operation, and no call of {@link #leave}. */
    void enter() throws IOException;

    /** Comes before the caller learns the result. There is no operation if the disk turned the caller away. */
    void leave(@Nullable Operation done);

    /** Replaces a disk's gate. Forks do not inherit it. */
    static void install(SimDisk disk, Gate gate) {
        SimFileSystem.machineOf(disk.root()).setGate(new Machine.Gate() {
            @Override
            public void enter() throws IOException {
                gate.enter();
            }

            @Override
            public void leave(@Nullable Operation done) {
                gate.leave(done);
            }
        });
    }
}
