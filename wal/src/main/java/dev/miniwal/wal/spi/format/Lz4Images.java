package dev.miniwal.wal.spi.format;

import static dev.miniwal.wal.spi.format.LogLayout.PAGE_SIZE;

import dev.miniwal.wal.WalException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import org.jspecify.annotations.Nullable;

/**
 * A page, less its hole, as one LZ4 block.
 *
 * <p>In PostgreSQL: {@code XLogCompressBackupBlock} and {@code RestoreBlockImage}, which also know pglz and zstd.
 */
public final class Lz4Images {
    /** The one that is plain Java, with neither native code nor {@code Unsafe}. */
    private static final LZ4Factory LZ4 = LZ4Factory.safeInstance();

    private Lz4Images() {}

    /** Returns null if it would save nothing, given that the hole's length must then be logged too. */
    public static byte @Nullable [] compress(byte[] page, int holeOffset, int holeLength) {
        byte[] image = Arrays.copyOf(page, PAGE_SIZE - holeLength);
        System.arraycopy(page, holeOffset + holeLength, image, holeOffset, image.length - holeOffset);
        byte[] packed = LZ4.fastCompressor().compress(image);
        return packed.length + Short.BYTES < image.length ? packed : null;
    }

    public static ByteBuffer decompress(ByteBuffer packed, int holeLength) {
        ByteBuffer image = ByteBuffer.allocate(PAGE_SIZE - holeLength);
        try {
            LZ4.safeDecompressor().decompress(packed, image);
        } catch (LZ4Exception e) {
            throw new WalException("a page image is not valid lz4", e);
        }
        if (image.hasRemaining()) {
            throw new WalException("a page image in lz4 is " + image.remaining() + " bytes short");
        }
        return image.flip();
    }
}
