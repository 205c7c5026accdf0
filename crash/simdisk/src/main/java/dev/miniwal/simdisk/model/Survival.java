package dev.miniwal.simdisk.model;

/** How much of what is unsynced outlives a power cut. */
public enum Survival {
    /** Only what was synced. */
    NOTHING,
    /** All that the program could see, except for data whose sync failed. */
    EVERYTHING,
    /** Every other sector, which tears each write for certain. Of changes that survive in order, the first half. */
    HALF,
    /** One of the states that the profile allows, picked by the disk's seed and its count of operations. */
    SEEDED
}
