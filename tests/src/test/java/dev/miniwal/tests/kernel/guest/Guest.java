package dev.miniwal.tests.kernel.guest;

import dev.miniwal.tests.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * An emulated machine with no network. Killing it is a real power cut: all that its kernel had not yet sent to a disk
 * is gone. What had been sent survives, flushed or not, so a disk's own volatile cache is left out.
 */
public final class Guest implements AutoCloseable {
    private static final String KERNEL_OPTIONS = "console=ttyS0 quiet panic=-1 mitigations=off cryptomgr.notests";
    private static final int FIRST_DISK_SLOT = 16;
    private static final int DISKS_PER_SLOT = 8;

    private final Process qemu;
    private final Path initramfs;
    private final Reports reports;

    private Guest(Process qemu, Path initramfs, Path console) {
        this.qemu = qemu;
        this.initramfs = initramfs;
        this.reports = new Reports(qemu, console);
    }

    /**
     * Boots, mounts the disks, which recovers them, and runs the program's {@code main} with their mount points as its
     * arguments. The program speaks through {@link Inside}. The test is skipped if QEMU or the kernel is missing.
     */
    public static Guest boot(Class<?> program, List<DiskImage> disks) throws IOException {
        // Should this JVM be killed, the guest goes with it.
        Program qemu = Program.of(Tools.find("setpriv"), "--pdeathsig", "KILL", Tools.find("qemu-system-x86_64"));
        Kernel kernel = Kernel.find();
        Path folder = Files.createTempDirectory(disks.get(0).file().getParent(), "boot");
        Path initramfs = Initramfs.build(folder, kernel, program, disks);
        Path console = Files.createFile(folder.resolve("console"));

        qemu.with("-accel", "tcg", "-cpu", "Nehalem", "-m", "1G")
                .with("-nodefaults", "-nic", "none", "-display", "none", "-no-reboot")
                .with("-kernel", kernel.image(), "-initrd", initramfs, "-append", KERNEL_OPTIONS)
                .with("-serial", "file:" + console)
                // Without ioeventfd, a report has left the guest by the time that its write returns.
                .with("-device", "virtio-serial,ioeventfd=off,max_ports=2")
                .with("-chardev", "stdio,id=reports", "-device", "virtserialport,chardev=reports,nr=1");
        for (int i = 0; i < Initramfs.SHARED.size(); i++) {
            qemu.with(
                    "-virtfs",
                    "local,readonly=on,security_model=none,multidevs=remap,mount_tag=share%s,path=%s"
                            .formatted(i, Initramfs.SHARED.get(i)));
        }
        for (int i = 0; i < disks.size(); i++) {
            attach(qemu, i, disks.get(i));
        }
        return new Guest(qemu.start(), initramfs, console);
    }

    private static void attach(Program qemu, int number, DiskImage disk) {
        String id = "disk" + number;
        String address = Integer.toHexString(FIRST_DISK_SLOT + number / DISKS_PER_SLOT) + "." + number % DISKS_PER_SLOT;
        // The host's page cache outlives the guest, so the host need not sync.
        qemu.with("-drive", "if=none,format=raw,cache=unsafe,id=%s,file=%s".formatted(id, disk.file()));
        qemu.with("-device", "virtio-blk,multifunction=on,addr=%s,drive=%s,serial=%s".formatted(address, id, id));
    }

    /** Runs a program until it {@linkplain Inside#awaitPowerCut asks for the cut}, and returns all that it reported. */
    public static Reports runUntilCut(Class<?> program, List<DiskImage> disks) throws IOException {
        try (Guest guest = boot(program, disks)) {
            guest.reports.await(Inside.READY_FOR_CUT, () -> guest.reports.has(Inside.READY_FOR_CUT));
            return guest.reports;
        }
    }

    /** What the program has said so far. After the cut, it is complete. */
    public Reports reports() {
        return reports;
    }

    /** Cuts the power. */
    @Override
    public void close() throws IOException {
        // Process.destroyForcibly would close the pipe as well, with the last acknowledgements still in it.
        qemu.toHandle().destroyForcibly();
        qemu.onExit().join();
        reports.awaitEnd();
        Files.delete(initramfs);
    }
}
