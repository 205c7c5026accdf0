package dev.miniwal.tests.kernel.guest;

import java.util.Locale;

/** The guest's file systems. Their commit timers are set long, so that they do not hide a missing sync. */
public enum FileSystemType {
    EXT4("commit=300,noinit_itable"),
    XFS("defaults"),
    BTRFS("commit=300");

    final String mountOptions;

    FileSystemType(String mountOptions) {
        this.mountOptions = mountOptions;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
