package dev.miniwal.simdisk.model;

import java.io.IOException;

/** The caller belongs to a program that a kill or a power cut has ended, and may no longer use the disk. */
public final class DiskCrashedException extends IOException {
    private static final long serialVersionUID = 1;

    /** The message names the crash and the way back. */
    public DiskCrashedException(String message) {
        super(message);
    }
}
