package dev.miniwal.wal.spi.format;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.agrona.BitUtil.SIZE_OF_INT;
import static org.agrona.BitUtil.SIZE_OF_LONG;

import java.nio.ByteBuffer;

/**
 * The main data of a logical message.
 *
 * <pre>
 *  | u32 database | bool transactional, 3 zeros | u64 prefix size | u64 content size | prefix, NUL | content |
 * </pre>
 *
 * <p>It is PostgreSQL's {@code xl_logical_message}.
 */
public record MessagePayload(boolean transactional, String prefix, ByteBuffer content) {
    private static final int DATABASE_OFFSET = 0;
    private static final int TRANSACTIONAL_OFFSET = DATABASE_OFFSET + SIZE_OF_INT;
    private static final int PREFIX_SIZE_OFFSET = TRANSACTIONAL_OFFSET + SIZE_OF_INT;
    private static final int CONTENT_SIZE_OFFSET = PREFIX_SIZE_OFFSET + SIZE_OF_LONG;
    private static final int PREFIX_OFFSET = CONTENT_SIZE_OFFSET + SIZE_OF_LONG;

    /** Everything before the content. It can be reused for other content through {@link #complete}. */
    public static ByteBuffer head(String prefix) {
        if (prefix.indexOf('\0') >= 0) {
            throw new IllegalArgumentException("a message's prefix cannot contain a NUL character");
        }
        byte[] text = prefix.getBytes(UTF_8);
        return ByteBuffer.allocate(PREFIX_OFFSET + text.length + 1)
                .order(LITTLE_ENDIAN)
                .putInt(DATABASE_OFFSET, BodyFormat.DATABASE)
                .putLong(PREFIX_SIZE_OFFSET, text.length + 1)
                .put(PREFIX_OFFSET, text);
    }

    public static void complete(ByteBuffer head, boolean transactional, int contentSize) {
        head.put(TRANSACTIONAL_OFFSET, (byte) (transactional ? 1 : 0));
        head.putLong(CONTENT_SIZE_OFFSET, contentSize);
    }

    public static MessagePayload decode(ByteBuffer data) {
        int prefixSize = (int) data.getLong(PREFIX_SIZE_OFFSET);
        return new MessagePayload(
                data.get(TRANSACTIONAL_OFFSET) != 0,
                UTF_8.decode(data.slice(PREFIX_OFFSET, prefixSize - 1)).toString(),
                data.slice(PREFIX_OFFSET + prefixSize, (int) data.getLong(CONTENT_SIZE_OFFSET)));
    }
}
