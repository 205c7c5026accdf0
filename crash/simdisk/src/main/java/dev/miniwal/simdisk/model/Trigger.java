package dev.miniwal.simdisk.model;

import java.util.Optional;

/** A fault that has been set on a disk. It stays set through crashes. Any thread may use it. */
public interface Trigger {
    /** The first operation that the fault hit, if there has been one. */
    Optional<Operation> firedAt();

    /** Whether the fault has hit any operation. */
    default boolean fired() {
        return firedAt().isPresent();
    }

    /** Takes the fault off the disk. It is then no longer expected to fire. */
    void cancel();
}
