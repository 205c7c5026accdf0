package dev.miniwal.wal;

import java.nio.ByteBuffer;
import java.util.List;

/**
 * One record as read from the log, its checksum verified. It stays valid after the reader moves on, and may be shared
 * between threads.
 */
public interface LogRecord {
    /** Where the record's first byte lies. */
    Lsn start();

    /** The position after the record and its padding. A page that the record changes takes this as its LSN. */
    Lsn end();

    /** The start of the record before this one. */
    Lsn previous();

    /** The low 32 bits of the transaction's id, or 0 for a record outside any transaction. */
    long xid();

    /** Whose record this is: 0 to 21 are PostgreSQL's resource managers, 128 to 255 are custom ones. */
    int resourceManager();

    /** The resource manager's name as {@code pg_waldump} prints it, such as {@code XLOG} or {@code custom129}. */
    String resourceManagerName();

    /** The kind of record within its resource manager: a multiple of 0x10, up to 0xF0. */
    int type();

    /** A name such as {@code COMMIT}, or {@code UNKNOWN (30)} for a type that the log itself does not write. */
    String typeName();

    /** What the record says, in words. Empty for a type that the log itself does not write. */
    String description();

    /** The length of header and body, without page headers and padding. */
    int totalLength();

    /** How much of {@link #totalLength()} is page images. */
    default int imageLength() {
        return blocks().stream().mapToInt(BlockReference::imageLength).sum();
    }

    /** The data pages that the record changes. */
    List<BlockReference> blocks();

    /** The main data, as a fresh little-endian view of an array. Do not change its bytes. */
    ByteBuffer data();

    /** The whole record, header first, in the same kind of view. */
    ByteBuffer bytes();
}
