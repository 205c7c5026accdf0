package dev.miniwal.wal.spi.read;

import static dev.miniwal.wal.spi.format.LogLayout.PAGE_SIZE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.miniwal.wal.BlockReference;
import dev.miniwal.wal.spi.format.BodyFormat;
import dev.miniwal.wal.spi.format.Lz4Images;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A block reference, read first from the body's list of parts and then from the parts themselves.
 *
 * <p>In PostgreSQL: {@code DecodedBkpBlock}.
 */
final class DecodedBlock implements BlockReference {
    private record Relation(long tablespace, long database, long file) {}

    private record Image(int length, int holeOffset, int holeLength, int flags) {
        static final Image NONE = new Image(0, 0, 0, 0);

        static Image read(ByteBuffer body) throws FailedCheck {
            int length = unsignedShort(body);
            int holeOffset = unsignedShort(body);
            int flags = Byte.toUnsignedInt(body.get());
            boolean holed = (flags & BodyFormat.IMAGE_HAS_HOLE) != 0;
            boolean compressed = (flags & BodyFormat.IMAGE_COMPRESSED) != 0;
            int holeLength = !compressed ? PAGE_SIZE - length : holed ? unsignedShort(body) : 0;
            boolean holeFits = holed
                    ? holeOffset > 0 && holeLength > 0 && holeOffset + holeLength <= PAGE_SIZE
                    : holeOffset == 0 && holeLength == 0;
            if (length == 0 || !holeFits) {
                throw new FailedCheck(
                        "has an image of " + length + " bytes with a hole of " + holeLength + " at " + holeOffset);
            }
            return new Image(length, holeOffset, holeLength, flags);
        }
    }

    private static final byte[] ZEROS = new byte[PAGE_SIZE];

    private final int id;
    private final int flags;
    private final int dataLength;
    private final Image image;
    private final Relation relation;
    private final long blockNumber;
    private final ByteBuffer body;
    private int contentOffset;

    DecodedBlock(int id, ByteBuffer body, @Nullable DecodedBlock previous) throws FailedCheck {
        this.id = id;
        this.body = body;
        this.flags = Byte.toUnsignedInt(body.get());
        this.dataLength = unsignedShort(body);
        if (has(BodyFormat.HAS_DATA) != (dataLength > 0)) {
            throw new FailedCheck("has " + dataLength + " bytes of data for block " + id + ", against its flags");
        }
        this.image = has(BodyFormat.HAS_IMAGE) ? Image.read(body) : Image.NONE;
        if (!has(BodyFormat.SAME_RELATION)) {
            this.relation = new Relation(unsignedInt(body), unsignedInt(body), unsignedInt(body));
        } else if (previous != null) {
            this.relation = previous.relation;
        } else {
            throw new FailedCheck("names no relation for block " + id);
        }
        this.blockNumber = unsignedInt(body);
    }

    int contentLength() {
        return image.length() + dataLength;
    }

    /** Claims the next bytes of the body as this block's image and data. */
    void takeContent(ByteBuffer parts) {
        contentOffset = parts.position();
        parts.position(contentOffset + contentLength());
    }

    @Override
    public int id() {
        return id;
    }

    @Override
    public long tablespace() {
        return relation.tablespace();
    }

    @Override
    public long database() {
        return relation.database();
    }

    @Override
    public long relation() {
        return relation.file();
    }

    @Override
    public int fork() {
        return flags & BodyFormat.FORK_MASK;
    }

    @Override
    public long blockNumber() {
        return blockNumber;
    }

    @Override
    public boolean initializesPage() {
        return has(BodyFormat.INITIALIZES_PAGE);
    }

    @Override
    public boolean imageApplies() {
        return (image.flags() & BodyFormat.IMAGE_APPLIES) != 0;
    }

    @Override
    public int imageLength() {
        return image.length();
    }

    @Override
    public int holeOffset() {
        return image.holeOffset();
    }

    @Override
    public int holeLength() {
        return image.holeLength();
    }

    @Override
    public Optional<String> compression() {
        return switch (image.flags() & BodyFormat.IMAGE_COMPRESSED) {
            case 0 -> Optional.empty();
            case BodyFormat.IMAGE_PGLZ -> Optional.of("pglz");
            case BodyFormat.IMAGE_LZ4 -> Optional.of("lz4");
            default -> Optional.of("zstd");
        };
    }

    @Override
    public void restoreImage(byte[] page) {
        if (!hasImage() || (image.flags() & BodyFormat.IMAGE_COMPRESSED & ~BodyFormat.IMAGE_LZ4) != 0) {
            throw new IllegalStateException("block reference " + id + " has no uncompressed image, and none in lz4");
        }
        ByteBuffer stored = body.slice(contentOffset, image.length());
        ByteBuffer bytes = compression().isPresent() ? Lz4Images.decompress(stored, holeLength()) : stored;
        int holeEnd = holeOffset() + holeLength();
        bytes.get(page, 0, holeOffset()).get(page, holeEnd, PAGE_SIZE - holeEnd);
        System.arraycopy(ZEROS, 0, page, holeOffset(), holeLength());
    }

    @Override
    public ByteBuffer data() {
        return body.slice(contentOffset + image.length(), dataLength).order(LITTLE_ENDIAN);
    }

    @Override
    public String summary() {
        return BlockDescriptions.summary(this);
    }

    @Override
    public String details() {
        return BlockDescriptions.details(this);
    }

    private boolean has(int flag) {
        return (flags & flag) != 0;
    }

    private static int unsignedShort(ByteBuffer body) {
        return Short.toUnsignedInt(body.getShort());
    }

    private static long unsignedInt(ByteBuffer body) {
        return Integer.toUnsignedLong(body.getInt());
    }
}
