package dev.miniwal.lab.internal.view;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Survival;
import java.nio.file.Files;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The disk as a kill would leave it and as a cut would, each with the log of one data directory. */
record Forks(
        String directory,
        SimDisk killed,
        @Nullable DiskView seen,
        SimDisk cut,
        @Nullable DiskView afterCut) {
    static Forks of(SimDisk disk, String directory) {
        SimDisk killed = disk.fork();
        SimDisk cut = disk.fork();
        cut.cutPower(Survival.NOTHING);
        return new Forks(
                directory,
                killed,
                DiskView.of(killed.root().resolve(directory)),
                cut,
                DiskView.of(cut.root().resolve(directory)));
    }

    boolean hasDirectory() {
        return Files.exists(killed.root().resolve(directory));
    }

    /** Whether a start would recover from an archive. */
    boolean isBackup() {
        return Stream.of("recovery.signal", "standby.signal", "backup_label")
                .anyMatch(name -> Files.exists(killed.root().resolve(directory).resolve(name)));
    }
}
