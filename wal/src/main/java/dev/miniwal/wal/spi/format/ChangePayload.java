package dev.miniwal.wal.spi.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/**
 * The main data of a record whose type the engine's user registered. It carries the type's name, so that a log can be
 * read, and a missing type named, without the program that wrote it.
 *
 * <pre>
 *  | u8 name length | name, in UTF-8 | content |
 * </pre>
 *
 * <p>PostgreSQL has nothing like it, and takes it for a record of an extension that is not loaded.
 */
public record ChangePayload(String typeName, ByteBuffer content) {
    private static final int MAX_NAME_BYTES = 255;

    /** Everything before the content. */
    public static byte[] head(String typeName) {
        byte[] name = typeName.getBytes(UTF_8);
        if (name.length == 0 || name.length > MAX_NAME_BYTES) {
            throw new IllegalArgumentException(
                    "a record type's name must have 1 to " + MAX_NAME_BYTES + " bytes: \"" + typeName + "\"");
        }
        return ByteBuffer.allocate(1 + name.length)
                .put((byte) name.length)
                .put(name)
                .array();
    }

    public static ChangePayload decode(ByteBuffer data) {
        byte[] name = new byte[Byte.toUnsignedInt(data.get())];
        data.get(name);
        return new ChangePayload(new String(name, UTF_8), data.slice());
    }
}
