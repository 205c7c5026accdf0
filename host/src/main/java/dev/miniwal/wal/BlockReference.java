package dev.miniwal.wal;

import java.nio.ByteBuffer;
import java.util.Optional;

/** What a {@link LogRecord} holds about one data page: an image, data for its redo, or both. Safe for any thread. */
public interface BlockReference {
    /** The reference's number within its record. */
    int id();

    /** The tablespace's id. miniwal always writes 1663, PostgreSQL's default one. */
    long tablespace();

    /** The database's id. miniwal always writes 5. */
    long database();

    /** The number of the file that holds the page. */
    long relation();

    /** PostgreSQL's fork of the relation: 0 main, 1 fsm, 2 vm, 3 init. miniwal always writes 0. */
    int fork();

    /** The page's number within its file. */
    long blockNumber();

    /** Whether redo builds the page from nothing, so that its old content need not be read. */
    boolean initializesPage();

    /** Whether the record holds an image of the page as it was after the change. */
    default boolean hasImage() {
        return imageLength() > 0;
    }

    /** Whether redo must restore the image. PostgreSQL also logs images that serve only to check redo. */
    boolean imageApplies();

    /** The bytes that the image takes in the record. */
    int imageLength();

    /** Where the zeros that the image leaves out begin. */
    int holeOffset();

    /** How many zeros the image leaves out. */
    int holeLength();

    /** How the image is compressed: {@code pglz}, {@code lz4} or {@code zstd}. miniwal writes only {@code lz4}. */
    Optional<String> compression();

    /**
     * Overwrites 8192 bytes with the image.
     *
     * @throws IllegalStateException if there is no image, or it is compressed with pglz or zstd
     */
    void restoreImage(byte[] page);

    /** The data for redo, as a fresh little-endian view of an array. Do not change its bytes. */
    ByteBuffer data();

    /** As {@code pg_waldump} prints it: {@code blkref #0: rel 1663/5/16384 blk 7 FPW}. */
    String summary();

    /** As {@code pg_waldump --bkp-details} prints it, with the fork, the hole and any compression. */
    String details();
}
