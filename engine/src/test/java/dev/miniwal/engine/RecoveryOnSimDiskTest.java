package dev.miniwal.engine;

import dev.miniwal.simdisk.SimDisk;
import java.nio.file.Path;

class RecoveryOnSimDiskTest extends RecoveryContract {
    private final SimDisk disk = SimDisk.create(1);

    @Override
    Path root() {
        return disk.root();
    }
}
