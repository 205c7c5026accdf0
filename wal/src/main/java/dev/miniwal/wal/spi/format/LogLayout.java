package dev.miniwal.wal.spi.format;

import java.util.HexFormat;
import java.util.regex.Pattern;
import org.agrona.BitUtil;

/**
 * The arithmetic of positions. The log is one endless run of bytes, and a log sequence number (LSN) is an offset in
 * it. That run is cut into files of one size, the segments, and those into pages of 8 kB. So division alone says which
 * file and page hold a position.
 *
 * <p>Every page opens with a header. The <i>end</i> of a record may therefore lie on a page boundary, but the
 * <i>start</i> of one never does: it skips the header.
 *
 * <p>PostgreSQL has these as macros in {@code xlog_internal.h}, such as {@code XLByteToSeg} and {@code XLogFileName}.
 */
public record LogLayout(int segmentSize) {
    public static final int PAGE_SIZE = 8192;
    public static final int RECORD_ALIGNMENT = 8;
    public static final int DEFAULT_SEGMENT_SIZE = 16 << 20;
    public static final String PARTIAL_SUFFIX = ".partial";

    private static final int MIN_SEGMENT_SIZE = 1 << 20;
    private static final Pattern FILE_NAME = Pattern.compile("[0-9A-F]{24}");

    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    public LogLayout {
        if (!isValidSegmentSize(segmentSize)) {
            throw new IllegalArgumentException(
                    "the segment size must be a power of two from 1 MB to 1 GB, not " + segmentSize + " bytes");
        }
    }

    public static boolean isValidSegmentSize(int bytes) {
        return bytes >= MIN_SEGMENT_SIZE && BitUtil.isPowerOfTwo(bytes);
    }

    public static long pageStart(long lsn) {
        return lsn & -PAGE_SIZE;
    }

    /** The first page boundary at or after a position. */
    public static long pageCeiling(long lsn) {
        return pageStart(lsn + PAGE_SIZE - 1);
    }

    /** The bytes from a position to the end of its page. */
    public static int roomOnPage(long lsn) {
        return (int) (pageStart(lsn) + PAGE_SIZE - lsn);
    }

    public static int padded(int length) {
        return BitUtil.align(length, RECORD_ALIGNMENT);
    }

    public long segmentOf(long lsn) {
        return lsn >>> Integer.numberOfTrailingZeros(segmentSize);
    }

    /** The segment that holds the last byte before an end position. */
    public long segmentEndingAt(long endLsn) {
        return segmentOf(endLsn - 1);
    }

    public long segmentStart(long segment) {
        return segment * segmentSize;
    }

    /** The first segment boundary at or after a position. */
    public long segmentCeiling(long lsn) {
        return segmentStart(segmentEndingAt(lsn) + 1);
    }

    public int offsetInSegment(long lsn) {
        return (int) (lsn & (segmentSize - 1));
    }

    public int pageHeaderSize(long pageLsn) {
        return offsetInSegment(pageLsn) == 0 ? PageHeader.LONG_SIZE : PageHeader.SHORT_SIZE;
    }

    /** Where the next record starts, given where the last one ended. */
    public long recordStart(long endLsn) {
        return endLsn == pageStart(endLsn) ? endLsn + pageHeaderSize(endLsn) : endLsn;
    }

    /** Where a record ends, given its padding and the page headers that interrupt it. */
    public long recordEnd(long startLsn, int length) {
        long lsn = startLsn;
        int left = padded(length);
        while (left > roomOnPage(lsn)) {
            left -= roomOnPage(lsn);
            lsn = recordStart(lsn + roomOnPage(lsn));
        }
        return lsn + left;
    }

    /** Three groups of eight hex digits: the timeline, the LSN's high half, and the segment within those 4 GB. */
    public String fileName(int timeline, long segment) {
        return HEX.toHexDigits(timeline)
                + HEX.toHexDigits((int) (segment / segmentsPer4Gb()))
                + HEX.toHexDigits((int) (segment % segmentsPer4Gb()));
    }

    public static boolean isSegmentName(String fileName) {
        return FILE_NAME.matcher(fileName).matches();
    }

    /** Whether a file holds log: a segment, or one that was set aside unfinished. */
    public static boolean isSegmentOrPartial(String fileName) {
        return isSegmentName(
                fileName.endsWith(PARTIAL_SUFFIX)
                        ? fileName.substring(0, fileName.length() - PARTIAL_SUFFIX.length())
                        : fileName);
    }

    public static int timelineOf(String segmentName) {
        return HexFormat.fromHexDigits(segmentName, 0, 8);
    }

    public long segmentOf(String segmentName) {
        return HexFormat.fromHexDigitsToLong(segmentName, 8, 16) * segmentsPer4Gb()
                + HexFormat.fromHexDigitsToLong(segmentName, 16, 24);
    }

    private long segmentsPer4Gb() {
        return (1L << 32) / segmentSize;
    }
}
