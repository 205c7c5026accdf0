package dev.miniwal.wal.spi.write;

import static dev.miniwal.wal.spi.format.LogLayout.PAGE_SIZE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.miniwal.wal.RecordBuilder;
import dev.miniwal.wal.RecordTooLargeException;
import dev.miniwal.wal.spi.format.BodyFormat;
import dev.miniwal.wal.spi.format.RecordHeader;
import dev.miniwal.wal.spi.format.RecordKind;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.zip.CRC32C;

/**
 * Builds records for one thread, one after another, and does all the work that needs no lock: choosing page images,
 * listing the parts and summing the body.
 *
 * <p>In PostgreSQL: {@code XLogBeginInsert}, {@code XLogRegisterData} and {@code XLogRecordAssemble}.
 */
public final class RecordAssembler implements RecordBuilder {
    private static final int MAX_PAGE_ENTRY_BYTES = 27;
    private static final int MAX_DATA_ENTRY_BYTES = 5;

    private final Inserter inserter;
    private final Reservation reservation = new Reservation();
    private final List<RegisteredPage> pages = new ArrayList<>();
    private final Pieces mainData = new Pieces();
    private final CRC32C checksum = new CRC32C();

    /** The record's header, followed by its list of parts. */
    private final ByteBuffer head = ByteBuffer.allocate(
                    RecordHeader.SIZE + MAX_PAGES * MAX_PAGE_ENTRY_BYTES + MAX_DATA_ENTRY_BYTES)
            .order(LITTLE_ENDIAN);

    private final RecordHeader header = new RecordHeader(head.array());
    private final Pieces parts = new Pieces();

    private int resourceManager;
    private int type;
    private int xid;
    private int pageCount;
    private int imageCount;

    RecordAssembler(Inserter inserter) {
        this.inserter = inserter;
    }

    /** Starts a record of the engine's own. */
    public RecordAssembler begin(RecordKind kind, long transactionId) {
        return begin(kind.resourceManager(), kind.type(), transactionId);
    }

    /** Starts a record, for a transaction or with 0 for none. */
    public RecordAssembler begin(int newResourceManager, int newType, long transactionId) {
        resourceManager = newResourceManager;
        type = newType;
        xid = (int) transactionId;
        release();
        return this;
    }

    /** Appends what remains in a buffer that has an array, and leaves its position alone. */
    public RecordAssembler data(ByteBuffer bytes) {
        return data(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
    }

    public RecordAssembler data(byte[] bytes) {
        return data(bytes, 0, bytes.length);
    }

    @Override
    public RecordAssembler data(byte[] bytes, int offset, int length) {
        mainData.add(bytes, Objects.checkFromIndexSize(offset, length, bytes.length), length);
        return this;
    }

    @Override
    public RecordAssembler page(int relation, int blockNumber, byte[] content, long pageLsn) {
        if (content.length != PAGE_SIZE) {
            throw new IllegalArgumentException("a page has " + PAGE_SIZE + " bytes, not " + content.length);
        }
        if (pageCount == MAX_PAGES) {
            throw new IllegalStateException("one record can change at most " + MAX_PAGES + " pages");
        }
        if (pageCount == pages.size()) {
            pages.add(new RegisteredPage());
        }
        pages.get(pageCount++).reset(relation, blockNumber, content, pageLsn);
        return this;
    }

    @Override
    public RecordAssembler hole(int offset, int length) {
        latestPage().hole(Objects.checkFromIndexSize(offset, length, PAGE_SIZE), length);
        return this;
    }

    @Override
    public RecordAssembler forceImage() {
        latestPage().forceImage();
        return this;
    }

    @Override
    public RecordAssembler initializesPage() {
        latestPage().initialize();
        return this;
    }

    @Override
    public RecordAssembler pageData(byte[] bytes, int offset, int length) {
        if (length > BodyFormat.MAX_BLOCK_DATA) {
            throw new IllegalArgumentException(
                    "a page's data is limited to " + BodyFormat.MAX_BLOCK_DATA + " bytes, not " + length);
        }
        latestPage().data(bytes, Objects.checkFromIndexSize(offset, length, bytes.length), length);
        return this;
    }

    private RegisteredPage latestPage() {
        if (pageCount == 0) {
            throw new IllegalStateException("the record has no page yet");
        }
        return pages.get(pageCount - 1);
    }

    @Override
    public long insert() {
        try {
            return inserter.insert(this);
        } finally {
            release();
        }
    }

    /** Where the latest record that was inserted starts. */
    public long startLsn() {
        return reservation.startLsn;
    }

    private void release() {
        pageCount = 0;
        mainData.clear();
        parts.clear();
    }

    /** Lays the record out, with an image of each page whose LSN is at or below the horizon. */
    void assemble(long imageHorizonLsn, boolean compresses) {
        head.position(RecordHeader.SIZE);
        parts.clear();
        imageCount = 0;
        for (int id = 0; id < pageCount; id++) {
            boolean withImage = pages.get(id).needsImage(imageHorizonLsn);
            pages.get(id).encode(id, id == 0 ? null : pages.get(id - 1), withImage, compresses, head, parts);
            imageCount += withImage ? 1 : 0;
        }
        listMainData();
        long totalLength = head.position() + parts.totalLength();
        if (totalLength > MAX_RECORD_BYTES) {
            throw new RecordTooLargeException(totalLength);
        }
        header.initialize((int) totalLength, xid, resourceManager, type);
        checksum.reset();
        checksum.update(head.array(), RecordHeader.SIZE, head.position() - RecordHeader.SIZE);
        parts.sumInto(checksum);
    }

    private void listMainData() {
        long length = mainData.totalLength();
        if (length > BodyFormat.MAX_SHORT_DATA) {
            head.put((byte) BodyFormat.TAG_LONG_DATA).putInt((int) length);
        } else if (length > 0) {
            head.put((byte) BodyFormat.TAG_SHORT_DATA).put((byte) length);
        }
        parts.addAll(mainData);
    }

    /** Completes the header, now that the reservation has named the record before this one. */
    void seal() {
        header.seal(reservation.previousLsn, checksum);
    }

    boolean is(RecordKind kind) {
        return resourceManager == kind.resourceManager() && type == kind.type();
    }

    boolean changesPages() {
        return pageCount > 0;
    }

    int imageCount() {
        return imageCount;
    }

    RecordHeader header() {
        return header;
    }

    ByteBuffer head() {
        return head;
    }

    Pieces parts() {
        return parts;
    }

    Reservation reservation() {
        return reservation;
    }
}
