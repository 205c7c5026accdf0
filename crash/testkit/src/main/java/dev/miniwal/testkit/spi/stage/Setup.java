package dev.miniwal.testkit.spi.stage;

import dev.miniwal.simdisk.model.Profile;

/** What is fixed before a scenario's first step. The seed decides the order of threads and what each cut leaves. */
public record Setup(long seed, Profile profile, int segmentMegabytes) {
    public static final Setup DEFAULT = new Setup(1, Profile.STRICT, 1);
}
