package dev.miniwal.recorder.internal.format;

/**
 * The layout of a recording.
 *
 * <pre>
 * "miniwal recording 1\n"
 * frames, each   kind: 1 byte | length: 4 bytes | body
 * CRC-32C of all that came before: 4 bytes
 * </pre>
 *
 * Those two numbers are big-endian. Within a body, numbers and strings are in Chronicle's stop-bit encoding. The first
 * frame is the origin. Events before the first process frame build the directory as it stood at the start.
 */
public final class Format {
    public static final long MOST_BYTES = 1L << 30;
    public static final int MOST_EVENTS = 1_000_000;
    public static final long LARGEST_FILE = 4L << 30;

    /** The bits of a mode that are kept. A recording may come from a stranger, so set-user-id is not among them. */
    public static final int PERMISSIONS = 0777;

    static final String MAGIC = "miniwal recording ";
    static final int VERSION = 1;
    static final int FRAME_HEADER = 1 + Integer.BYTES;

    /** Data is cut into blocks of this size, and each distinct block is stored once. */
    static final int BLOCK = 4096;

    /** The order is stored. */
    enum Frame {
        ORIGIN,
        /** Bytes, which events point at by their position in the file. */
        BLOCK,
        /** Names the process that issued the events that follow. */
        PROCESS,
        EVENT
    }

    private Format() {}
}
