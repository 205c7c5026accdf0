package dev.miniwal.simdisk.spi;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.internal.machine.Machine;
import dev.miniwal.simdisk.internal.nio.SimFileSystem;
import dev.miniwal.simdisk.model.Operation;
import java.util.function.Predicate;

/** Gives losses back in a run that is played again, to learn which of them a failure needs. */
public final class Sparing {
    private Sparing() {}

    /** Later power cuts make the picks that they would have made, and then keep these operations after all. */
    public static void spare(SimDisk disk, Predicate<Operation> spared) {
        Machine machine = SimFileSystem.machineOf(disk.root());
        synchronized (machine) {
            machine.spare(spared);
        }
    }
}
