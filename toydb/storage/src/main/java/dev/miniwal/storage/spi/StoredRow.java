package dev.miniwal.storage.spi;

/** One version of a row, copied out of its page. Do not change its bytes. */
public interface StoredRow {
    byte[] key();

    byte[] value();

    /** Whether that very statement wrote this version. {@code ON CONFLICT DO UPDATE} refuses such a row. */
    boolean wasWrittenBy(Snapshot statement);
}
