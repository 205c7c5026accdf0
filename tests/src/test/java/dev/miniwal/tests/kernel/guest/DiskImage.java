package dev.miniwal.tests.kernel.guest;

import dev.miniwal.tests.Program;
import java.nio.file.Path;

/** A file system in a sparse file. Only a guest ever mounts it, on a folder that has the file's name. */
public record DiskImage(Path file, FileSystemType type) {
    /** Below this many megabytes, data and metadata must share their block groups. */
    private static final int SMALLEST_ORDINARY_BTRFS = 128;

    public static DiskImage format(Path file, FileSystemType type, int megabytes) {
        Tools.run("truncate", "--size", megabytes + "M", file);
        Program mkfs = Program.of(Tools.find("mkfs." + type), "-q");
        if (type == FileSystemType.EXT4) {
            // A small image would get 1 kB blocks, which no real disk has.
            mkfs.with("-b", 4096);
        } else if (type == FileSystemType.BTRFS && megabytes < SMALLEST_ORDINARY_BTRFS) {
            mkfs.with("--mixed");
        }
        mkfs.with(file).run().success();
        return new DiskImage(file, type);
    }

    public String name() {
        return file.getFileName().toString();
    }

    String mountPoint() {
        return "/disks/" + name();
    }
}
