package dev.miniwal.storage.internal.page;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.util.BitSet;

/**
 * What one record does to one page, as the bytes that are logged. The first time and at redo alike, the page is changed
 * by {@link #apply} of those bytes, so the two cannot differ.
 *
 * <pre>
 * 0 format  kind 1
 * 1 link    block 4
 * 2 insert  slot 2, length 2, the cell
 * 3 patch   slot 2, offset in the cell 2, length 2, the bytes
 * 4 remove  length 2, a bit for each slot
 * </pre>
 */
public final class Edits {
    private static final byte FORMAT = 0;
    private static final byte LINK = 1;
    private static final byte INSERT = 2;
    private static final byte PATCH = 3;
    private static final byte REMOVE = 4;
    private static final int MAX_HEAD_BYTES = 1 + 3 * Short.BYTES;

    final int block;
    private ByteBuffer encoded = Page.buffer(0);

    Edits(int block) {
        this.block = block;
    }

    /** Empties the page. It must be the first edit. */
    public Edits format(Page.Kind kind) {
        begin(FORMAT, 0).put(kind.code());
        return this;
    }

    public Edits link(int target) {
        begin(LINK, 0).putInt(target);
        return this;
    }

    public Edits insert(int slot, byte[] cell) {
        begin(INSERT, cell.length)
                .putChar((char) slot)
                .putChar((char) cell.length)
                .put(cell);
        return this;
    }

    public Edits patch(int slot, int offsetInCell, byte[] bytes) {
        begin(PATCH, bytes.length)
                .putChar((char) slot)
                .putChar((char) offsetInCell)
                .putChar((char) bytes.length)
                .put(bytes);
        return this;
    }

    public Edits remove(BitSet slots) {
        byte[] bits = slots.toByteArray();
        begin(REMOVE, bits.length).putChar((char) bits.length).put(bits);
        return this;
    }

    private ByteBuffer begin(byte edit, int length) {
        int needed = MAX_HEAD_BYTES + length;
        if (encoded.remaining() < needed) {
            encoded = Page.buffer(2 * encoded.position() + needed).put(encoded.flip());
        }
        return encoded.put(edit);
    }

    /** Whether the page's old content does not matter. */
    boolean formats() {
        return encoded.get(0) == FORMAT;
    }

    ByteBuffer encoded() {
        return encoded.duplicate().flip().order(LITTLE_ENDIAN);
    }

    static void apply(ByteBuffer edits, Page page) {
        while (edits.hasRemaining()) {
            byte edit = edits.get();
            switch (edit) {
                case FORMAT -> page.format(edits.get());
                case LINK -> page.setLink(edits.getInt());
                case INSERT -> {
                    int slot = edits.getChar();
                    int length = edits.getChar();
                    page.insert(slot, edits, length);
                }
                case PATCH -> {
                    int slot = edits.getChar();
                    int offsetInCell = edits.getChar();
                    int length = edits.getChar();
                    page.patch(slot, offsetInCell, edits, length);
                }
                case REMOVE -> {
                    byte[] bits = new byte[edits.getChar()];
                    edits.get(bits);
                    page.remove(BitSet.valueOf(bits));
                }
                default -> throw new IllegalStateException("edit " + edit + " is not known");
            }
        }
    }
}
