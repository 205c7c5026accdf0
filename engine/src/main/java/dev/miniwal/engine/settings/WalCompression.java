package dev.miniwal.engine.settings;

/** The values of {@code wal_compression}. */
public enum WalCompression {
    OFF,
    LZ4
}
