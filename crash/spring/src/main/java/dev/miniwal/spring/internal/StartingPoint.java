package dev.miniwal.spring.internal;

import dev.miniwal.simdisk.SimDisk;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What each test of one class starts from. */
final class StartingPoint {
    private final SimDisk disk;
    private @Nullable Set<LazyDatabase.Position> sequences;

    StartingPoint(SimDisk disk) {
        this.disk = disk;
    }

    SimDisk disk() {
        return disk;
    }

    LazyDatabase fork() {
        return new LazyDatabase(disk.fork());
    }

    Set<LazyDatabase.Position> sequences() {
        if (sequences == null) {
            LazyDatabase untouched = fork();
            try {
                sequences = untouched.sequences();
            } finally {
                untouched.discard();
            }
        }
        return sequences;
    }
}
