package dev.miniwal.tests.kernel.guest;

import static java.util.stream.Collectors.joining;

import dev.miniwal.tests.Program;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The guest's root: BusyBox, some kernel modules, a copy of the class path, and a script that runs the program. */
final class Initramfs {
    /** The host's folders that the guest reads, under their own names. Java and its libraries are in them. */
    static final List<String> SHARED = List.of("/usr", "/etc", System.getProperty("java.home"));

    private static final List<String> DRIVERS =
            List.of("virtio_pci", "virtio_blk", "virtio_console", "9pnet_virtio", "9p", "crc32c_generic");

    /** Under emulation, start-up is most of a short program's time. */
    private static final String JAVA =
            System.getProperty("java.home") + "/bin/java -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData";

    /** When this script ends, for whatever reason, the kernel panics and QEMU exits. */
    private static final String PROLOGUE = """
            #!/busybox sh
            set -e
            /busybox mkdir /bin /proc /sys /tmp
            /busybox --install -s /bin
            ln -s usr/lib usr/lib64 /
            mount -t proc proc /proc
            mount -t sysfs sysfs /sys
            mount -t devtmpfs devtmpfs /dev
            # No timer may write back what the program forgot to sync.
            echo 0 > /proc/sys/vm/dirty_writeback_centisecs
            for module in /modules/*; do insmod $module; done
            for disk in /sys/block/vd*; do read serial < $disk/serial || true; ln -s ${disk##*/} /dev/$serial; done
            attach() { mkdir -p "$4"; mount -t $1 -o $2 $3 "$4"; }
            """;

    private Initramfs() {}

    static Path build(Path folder, Kernel kernel, Class<?> program, List<DiskImage> disks) throws IOException {
        Path root = Files.createDirectory(folder.resolve("root"));
        Files.copy(Tools.find("busybox"), root.resolve("busybox"));
        Stream<String> fileSystems = disks.stream().map(disk -> disk.type().toString());
        copyInOrder(kernel.modules(Stream.concat(DRIVERS.stream(), fileSystems.distinct())), root.resolve("modules"));
        List<String> classPath = copyInOrder(classPath(), root.resolve("classes"));
        Path init = Files.writeString(root.resolve("init"), script(classPath, program, disks));
        Files.setPosixFilePermissions(init, PosixFilePermissions.fromString("rwx------"));

        Program.of("sh", "-c", "find . | ./busybox cpio -o -H newc > ../initramfs")
                .in(root)
                .run()
                .success();
        Tools.run("rm", "-r", root);
        return folder.resolve("initramfs");
    }

    private static String script(List<String> classPath, Class<?> program, List<DiskImage> disks) {
        StringBuilder script = new StringBuilder(PROLOGUE);
        for (int i = 0; i < SHARED.size(); i++) {
            script.append("attach 9p ro,trans=virtio,cache=loose share" + i + " '" + SHARED.get(i) + "'\n");
        }
        for (int i = 0; i < disks.size(); i++) {
            DiskImage disk = disks.get(i);
            script.append("attach %s %s /dev/disk%s %s\n"
                    .formatted(disk.type(), disk.type().mountOptions, i, disk.mountPoint()));
        }
        return script.append("cd /classes\n%s -cp %s '%s' %s > $(ls /dev/vport*p1)\n"
                        .formatted(
                                JAVA,
                                String.join(":", classPath),
                                program.getName(),
                                disks.stream().map(DiskImage::mountPoint).collect(joining(" "))))
                .toString();
    }

    private static List<Path> classPath() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(Path::of)
                .filter(Files::exists)
                .toList();
    }

    /** Returns the names of the copies, which sort as their sources are listed. */
    private static List<String> copyInOrder(List<Path> sources, Path folder) throws IOException {
        Files.createDirectory(folder);
        List<String> names = new ArrayList<>();
        for (Path source : sources) {
            String name = (1000 + names.size()) + "-" + source.getFileName();
            Tools.run("cp", "-RL", source, folder.resolve(name));
            names.add(name);
        }
        return names;
    }
}
