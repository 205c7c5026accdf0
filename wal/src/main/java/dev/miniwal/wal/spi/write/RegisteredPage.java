package dev.miniwal.wal.spi.write;

import static dev.miniwal.wal.spi.format.LogLayout.PAGE_SIZE;

import dev.miniwal.wal.spi.format.BodyFormat;
import dev.miniwal.wal.spi.format.Lz4Images;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One data page that the record being built changes. It is reused from record to record.
 *
 * <p>In PostgreSQL: {@code registered_buffer} in {@code xloginsert.c}.
 */
final class RegisteredPage {
    private static final byte[] NOTHING = {};

    private int relation;
    private int blockNumber;
    private byte[] content = NOTHING;
    private long pageLsn;
    private int holeOffset;
    private int holeLength;
    private boolean forcesImage;
    private boolean initializes;
    private byte[] data = NOTHING;
    private int dataOffset;
    private int dataLength;

    void reset(int newRelation, int newBlockNumber, byte[] newContent, long newPageLsn) {
        relation = newRelation;
        blockNumber = newBlockNumber;
        content = newContent;
        pageLsn = newPageLsn;
        forcesImage = false;
        initializes = false;
        hole(0, 0);
        data(NOTHING, 0, 0);
    }

    void hole(int offset, int length) {
        // The format takes an offset of 0 to mean that there is no hole.
        boolean usable = offset > 0 && length > 0;
        holeOffset = usable ? offset : 0;
        holeLength = usable ? length : 0;
    }

    void data(byte[] bytes, int offset, int length) {
        data = bytes;
        dataOffset = offset;
        dataLength = length;
    }

    void forceImage() {
        forcesImage = true;
    }

    void initialize() {
        initializes = true;
    }

    /**
     * A page that has not changed since the redo point needs an image, because a crash can tear its next write, and
     * redo would then have nothing sound to apply this change to.
     */
    boolean needsImage(long imageHorizonLsn) {
        return forcesImage || (!initializes && pageLsn <= imageHorizonLsn);
    }

    /** Lists this page in the record's list of parts, and adds its image or its data to the parts themselves. */
    void encode(
            int id,
            @Nullable RegisteredPage previous,
            boolean withImage,
            boolean compresses,
            ByteBuffer partList,
            Pieces parts) {
        boolean sameRelation = previous != null && previous.relation == relation;
        int loggedData = withImage ? 0 : dataLength;
        int flags = (withImage ? BodyFormat.HAS_IMAGE : 0)
                | (loggedData > 0 ? BodyFormat.HAS_DATA : 0)
                | (initializes ? BodyFormat.INITIALIZES_PAGE : 0)
                | (sameRelation ? BodyFormat.SAME_RELATION : 0);
        partList.put((byte) id).put((byte) flags).putShort((short) loggedData);
        if (withImage) {
            encodeImage(compresses ? Lz4Images.compress(content, holeOffset, holeLength) : null, partList, parts);
        } else {
            parts.add(data, dataOffset, dataLength);
        }
        if (!sameRelation) {
            partList.putInt(BodyFormat.TABLESPACE).putInt(BodyFormat.DATABASE).putInt(relation);
        }
        partList.putInt(blockNumber);
    }

    private void encodeImage(byte @Nullable [] packed, ByteBuffer partList, Pieces parts) {
        int flags = BodyFormat.IMAGE_APPLIES | (holeLength > 0 ? BodyFormat.IMAGE_HAS_HOLE : 0);
        if (packed == null) {
            partList.putShort((short) (PAGE_SIZE - holeLength))
                    .putShort((short) holeOffset)
                    .put((byte) flags);
            parts.add(content, 0, holeOffset);
            parts.add(content, holeOffset + holeLength, PAGE_SIZE - holeOffset - holeLength);
        } else {
            partList.putShort((short) packed.length)
                    .putShort((short) holeOffset)
                    .put((byte) (flags | BodyFormat.IMAGE_LZ4));
            if (holeLength > 0) {
                partList.putShort((short) holeLength);
            }
            parts.add(packed, 0, packed.length);
        }
    }
}
