package dev.miniwal.wal.spi.format;

/**
 * The tags and flags of a record's body. The body is unaligned, and lists all its parts before it holds any:
 *
 * <pre>
 *  for each page:  id (0 to 32), u8 flags and fork, u16 data length,
 *                  [u16 image length, u16 hole offset, u8 image flags, [u16 hole length, if compressed]],
 *                  [u32 tablespace, u32 database, u32 relation], u32 block number
 *  for main data:  255, u8 length   or   254, u32 length
 *  for each page:  its image, its data
 *  main data
 * </pre>
 *
 * <p>These are PostgreSQL's, from {@code xlogrecord.h}. Origins are read and never written.
 */
public final class BodyFormat {
    public static final int MAX_BLOCK_ID = 32;
    public static final int TAG_TOP_LEVEL_XID = 252;
    public static final int TAG_ORIGIN = 253;
    public static final int TAG_LONG_DATA = 254;
    public static final int TAG_SHORT_DATA = 255;
    public static final int MAX_SHORT_DATA = 0xFF;
    public static final int MAX_BLOCK_DATA = 0xFFFF;

    public static final int FORK_MASK = 0x0F;
    public static final int HAS_IMAGE = 0x10;
    public static final int HAS_DATA = 0x20;
    public static final int INITIALIZES_PAGE = 0x40;
    public static final int SAME_RELATION = 0x80;

    public static final int IMAGE_HAS_HOLE = 0x01;
    public static final int IMAGE_APPLIES = 0x02;
    public static final int IMAGE_PGLZ = 0x04;
    public static final int IMAGE_LZ4 = 0x08;
    public static final int IMAGE_ZSTD = 0x10;
    public static final int IMAGE_COMPRESSED = IMAGE_PGLZ | IMAGE_LZ4 | IMAGE_ZSTD;

    /** The ids that PostgreSQL gives its default tablespace and the database {@code postgres}. */
    public static final int TABLESPACE = 1663;

    public static final int DATABASE = 5;

    private BodyFormat() {}
}
