package dev.miniwal.wal.spi.read;

import static dev.miniwal.wal.spi.format.LogLayout.PAGE_SIZE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.DiskFile;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.spi.format.LogIdentity;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.format.PageHeader;
import dev.miniwal.wal.spi.format.RecordHeader;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/**
 * The page that a reader is on. It reads ahead, and checks that a page belongs where it was found.
 *
 * <p>In PostgreSQL: {@code ReadPageInternal} and {@code XLogReaderValidatePageHeader}.
 */
public final class PageCursor {
    private static final int READ_AHEAD_BYTES = 16 * PAGE_SIZE;
    private static final byte[] BLANK_PAGE = new byte[PAGE_SIZE];

    private final SegmentSource source;
    private final LogIdentity identity;
    private final boolean checkAddress;
    private final ByteBuffer chunk = ByteBuffer.allocate(READ_AHEAD_BYTES).order(LITTLE_ENDIAN);
    private final PageHeader header = new PageHeader(chunk);

    private long chunkLsn;
    private int chunkLength;
    private int pageInChunk;
    private long checkedPageLsn = -1;

    public PageCursor(SegmentSource source, LogIdentity identity, boolean checkAddress) {
        this.source = source;
        this.identity = identity;
        this.checkAddress = checkAddress;
    }

    /** Learns which log a segment belongs to from its first page. Empty if that is no page of a known format. */
    public static Optional<LogIdentity> identify(SegmentSource source, String segmentName) {
        ByteBuffer bytes = ByteBuffer.allocate(PageHeader.LONG_SIZE);
        source.read(segmentName, 0, bytes);
        return identify(bytes, segmentName);
    }

    /** The same for a segment that lies in a file of any name. */
    public static Optional<LogIdentity> identify(Disk disk, Path file, String segmentName) {
        ByteBuffer bytes = ByteBuffer.allocate(PageHeader.LONG_SIZE);
        try (DiskFile open = disk.open(file, StandardOpenOption.READ)) {
            open.read(bytes, 0);
        }
        return identify(bytes, segmentName);
    }

    private static Optional<LogIdentity> identify(ByteBuffer bytes, String segmentName) {
        PageHeader first = new PageHeader(bytes);
        if (!PageHeader.READABLE_MAGICS.contains(first.magic())
                || !first.has(PageHeader.LONG_HEADER)
                || !LogLayout.isValidSegmentSize(first.segmentSize())) {
            return Optional.empty();
        }
        int timeline = LogLayout.timelineOf(segmentName);
        return Optional.of(
                new LogIdentity(first.magic(), first.systemId(), timeline, new LogLayout(first.segmentSize())));
    }

    /** Moves to a page if it is there, whatever it holds. */
    public boolean tryLoad(long pageLsn) {
        try {
            load(pageLsn);
            return true;
        } catch (FailedCheck missing) {
            return false;
        }
    }

    /** Moves to a page if it is there and was written for this place in this log. */
    public boolean tryMoveTo(long pageLsn) {
        try {
            moveTo(pageLsn);
            return true;
        } catch (FailedCheck notOurs) {
            return false;
        }
    }

    /** Whether the page is all zeros, as most of an unused segment is. */
    public boolean isBlank() {
        return Arrays.equals(chunk.array(), pageInChunk, pageInChunk + PAGE_SIZE, BLANK_PAGE, 0, PAGE_SIZE);
    }

    /** Copies bytes out of the page. */
    public void copy(int offsetOnPage, byte[] target, int offset, int length) {
        chunk.get(pageInChunk + Objects.checkFromIndexSize(offsetOnPage, length, PAGE_SIZE), target, offset, length);
    }

    /** The length that a record claims, if one starts there. */
    public long recordLengthAt(int offsetOnPage) {
        return RecordHeader.totalLengthAt(chunk, pageInChunk + offsetOnPage);
    }

    /** The first place from an offset on where a record could start that claims a length below 256, or the page's size. */
    public int findLength(int length, int fromOffset) {
        byte[] bytes = chunk.array();
        int offset = fromOffset;
        while (offset < PAGE_SIZE
                && (bytes[pageInChunk + offset] != (byte) length || recordLengthAt(offset) != length)) {
            offset += LogLayout.RECORD_ALIGNMENT;
        }
        return offset;
    }

    /** Where the first record on a checked page starts. If that is past the page, the page is all one record. */
    public long firstRecordLsn() {
        long continued = header.has(PageHeader.CONTINUES_RECORD) ? header.remainingLength() : 0;
        return identity.layout().recordStart(checkedPageLsn) + LogLayout.padded((int) Math.min(continued, PAGE_SIZE));
    }

    PageHeader header() {
        return header;
    }

    void moveTo(long pageLsn) throws FailedCheck {
        if (pageLsn != checkedPageLsn) {
            load(pageLsn);
            check(pageLsn);
            checkedPageLsn = pageLsn;
        }
    }

    void load(long pageLsn) throws FailedCheck {
        checkedPageLsn = -1;
        if (pageLsn < chunkLsn || pageLsn + PAGE_SIZE > chunkLsn + chunkLength) {
            readFrom(pageLsn);
        }
        pageInChunk = (int) (pageLsn - chunkLsn);
        header.at(pageInChunk);
    }

    /** Drops what was read ahead, so that a log that is still growing is seen as it is now. */
    void forget() {
        chunkLength = 0;
        checkedPageLsn = -1;
    }

    private void readFrom(long pageLsn) throws FailedCheck {
        int offset = identity.layout().offsetInSegment(pageLsn);
        chunk.clear().limit(Math.min(READ_AHEAD_BYTES, identity.layout().segmentSize() - offset));
        chunkLsn = pageLsn;
        chunkLength = 0;
        chunkLength = source.read(identity.fileNameAt(pageLsn), offset, chunk);
        if (chunkLength == SegmentSource.MISSING) {
            throw new FailedCheck("the segment is missing");
        }
        if (chunkLength < PAGE_SIZE) {
            throw new FailedCheck("the segment is too short to hold the page at " + Lsn.format(pageLsn));
        }
    }

    private void check(long pageLsn) throws FailedCheck {
        boolean opensSegment = identity.layout().offsetInSegment(pageLsn) == 0;
        if (header.magic() != identity.magic()) {
            throw mismatch(pageLsn, "magic number", hex(header.magic()), hex(identity.magic()));
        }
        if ((header.flags() & ~PageHeader.KNOWN_FLAGS) != 0 || header.has(PageHeader.LONG_HEADER) != opensSegment) {
            throw new FailedCheck("the page at " + Lsn.format(pageLsn) + " has invalid flags " + hex(header.flags()));
        }
        if (opensSegment) {
            checkLongHeader(pageLsn);
        }
        // A recycled segment is full of valid pages. Only their address says that they are from an earlier life.
        if (checkAddress && header.address() != pageLsn) {
            throw mismatch(pageLsn, "address", Lsn.format(header.address()), Lsn.format(pageLsn));
        }
        if (header.timeline() < 1 || header.timeline() > identity.timeline()) {
            throw mismatch(pageLsn, "timeline", header.timeline(), identity.timeline());
        }
    }

    private void checkLongHeader(long pageLsn) throws FailedCheck {
        if (header.systemId() != identity.systemId()) {
            throw mismatch(
                    pageLsn,
                    "system id",
                    Long.toUnsignedString(header.systemId()),
                    Long.toUnsignedString(identity.systemId()));
        }
        if (header.segmentSize() != identity.layout().segmentSize()) {
            throw mismatch(
                    pageLsn,
                    "segment size",
                    header.segmentSize(),
                    identity.layout().segmentSize());
        }
        if (header.pageSize() != PAGE_SIZE) {
            throw mismatch(pageLsn, "page size", header.pageSize(), PAGE_SIZE);
        }
    }

    private static FailedCheck mismatch(long pageLsn, String field, Object found, Object expected) {
        return new FailedCheck(
                "the page at " + Lsn.format(pageLsn) + " has " + field + " " + found + ", expected " + expected);
    }

    private static String hex(int halfWord) {
        return String.format(Locale.ROOT, "%04X", halfWord);
    }
}
