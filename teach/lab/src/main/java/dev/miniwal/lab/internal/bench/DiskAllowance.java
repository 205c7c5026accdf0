package dev.miniwal.lab.internal.bench;

import dev.miniwal.engine.settings.Unit;
import dev.miniwal.lab.spi.Limits;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Fault;
import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.simdisk.model.When;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Holds a disk to its limits. Its capacity would not do, since a scenario may set that. */
final class DiskAllowance {
    private final SimDisk disk;
    private final Limits limits;
    private long written;

    DiskAllowance(SimDisk disk, Limits limits) {
        this.disk = disk;
        this.limits = limits;
        disk.inject(When.matching("the lab's limit", this::overdraws).onwards(), Fault.kill());
    }

    private boolean overdraws(Operation operation) {
        written += operation.kind() == Operation.Kind.WRITE ? operation.length() : 0;
        return written > limits.diskBytes() || operation.number() > limits.operations();
    }

    /** Throws if the last step went too far, and so was cut short. */
    void check() {
        if (written > limits.diskBytes() || sizeOfFiles() > limits.diskBytes()) {
            throw new LimitException(
                    "A tab's disk takes " + Unit.BYTES.format(limits.diskBytes()) + " in all, and this needs more.");
        } else if (disk.operationCount() > limits.operations()) {
            throw new LimitException(
                    "A tab's disk does " + limits.operations() + " operations in all, and this needs more.");
        }
    }

    /** A sparse file costs no writes, but is read whole for each picture. */
    private long sizeOfFiles() {
        try (Stream<Path> files = Files.walk(disk.fork().root())) {
            long size = 0;
            for (Path file : files.toList()) {
                size += Files.size(file);
            }
            return size;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
