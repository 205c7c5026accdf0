package dev.miniwal.storage.internal.page;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A list of cells in 8 kB. Numbers are little-endian.
 *
 * <pre>
 *  0  checksum   4   CRC-32C of the file's number, the block's, and all that follows
 *  4  format     1
 *  5  kind       1
 *  6  count      2   of cells
 *  8  LSN        8   the end of the last record that changed the page
 * 16  link       4   another block of the file, or 0
 * 20  hole's end 2
 * 22  slots      4   each: a cell's offset and length, in the list's order
 *     the hole, all zeros
 *     the cells, from the end of the page downwards
 * </pre>
 *
 * Only {@link Edits} change a page, so nothing can change that the log would not repeat.
 */
public final class Page {
    /** What the cells mean. The order is stored. */
    public enum Kind {
        FREE,
        META,
        BRANCH,
        LEAF,
        OVERFLOW;

        byte code() {
            return (byte) KINDS.indexOf(this);
        }
    }

    public static final int SIZE = 8192;

    private static final int CHECKSUM_OFFSET = 0;
    private static final int FORMAT_OFFSET = CHECKSUM_OFFSET + Integer.BYTES;
    private static final int KIND_OFFSET = FORMAT_OFFSET + Byte.BYTES;
    private static final int COUNT_OFFSET = KIND_OFFSET + Byte.BYTES;
    private static final int LSN_OFFSET = COUNT_OFFSET + Short.BYTES;
    private static final int LINK_OFFSET = LSN_OFFSET + Long.BYTES;
    private static final int HOLE_END_OFFSET = LINK_OFFSET + Integer.BYTES;
    private static final int SLOTS_OFFSET = HOLE_END_OFFSET + Short.BYTES;
    private static final int SLOT_BYTES = 2 * Short.BYTES;

    public static final int MAX_CELL_BYTES = SIZE - SLOTS_OFFSET - SLOT_BYTES;

    private static final byte FORMAT = 1;
    private static final byte[] ZEROS = new byte[SIZE];
    private static final List<Kind> KINDS = List.of(Kind.values());

    private final byte[] bytes = new byte[SIZE];
    private final ByteBuffer view = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);

    /** Room to build a cell in, with a page's byte order. */
    public static ByteBuffer buffer(int length) {
        return ByteBuffer.allocate(length).order(LITTLE_ENDIAN);
    }

    /** The page itself, for comparing in place. Do not change it. */
    public byte[] bytes() {
        return bytes;
    }

    public Kind kind() {
        return KINDS.get(bytes[KIND_OFFSET]);
    }

    public int count() {
        return shortAt(COUNT_OFFSET);
    }

    public long lsn() {
        return longAt(LSN_OFFSET);
    }

    public int link() {
        return intAt(LINK_OFFSET);
    }

    public int offset(int slot) {
        return shortAt(slotOffset(slot));
    }

    public int length(int slot) {
        return shortAt(slotOffset(slot) + Short.BYTES);
    }

    public byte[] cell(int slot) {
        return Arrays.copyOfRange(bytes, offset(slot), offset(slot) + length(slot));
    }

    public boolean hasRoomFor(int cellLength) {
        return holeLength() >= cellLength + SLOT_BYTES;
    }

    /** The bytes of all cells together. */
    public int cellBytes() {
        return SIZE - shortAt(HOLE_END_OFFSET);
    }

    /** By hand, since scans call it most, and a buffer is quick only once many calls have been inlined. */
    public int shortAt(int offset) {
        return (bytes[offset] & 0xFF) | (bytes[offset + 1] & 0xFF) << Byte.SIZE;
    }

    public int intAt(int offset) {
        return shortAt(offset) | shortAt(offset + Short.BYTES) << Short.SIZE;
    }

    public long longAt(int offset) {
        return Integer.toUnsignedLong(intAt(offset)) | (long) intAt(offset + Integer.BYTES) << Integer.SIZE;
    }

    public int holeOffset() {
        return slotOffset(count());
    }

    public int holeLength() {
        return SIZE - cellBytes() - holeOffset();
    }

    private static int slotOffset(int slot) {
        return SLOTS_OFFSET + slot * SLOT_BYTES;
    }

    void setLsn(long lsn) {
        view.putLong(LSN_OFFSET, lsn);
    }

    void setLink(int block) {
        view.putInt(LINK_OFFSET, block);
    }

    void format(byte kind) {
        System.arraycopy(ZEROS, 0, bytes, 0, SIZE); // Unlike a fill, a copy is quick in a young JVM.
        view.put(FORMAT_OFFSET, FORMAT).put(KIND_OFFSET, kind).putChar(HOLE_END_OFFSET, (char) SIZE);
    }

    void insert(int slot, ByteBuffer source, int length) {
        if (slot > count() || !hasRoomFor(length)) {
            throw new IllegalStateException("a cell of " + length + " bytes does not fit in slot " + slot);
        }
        int offset = SIZE - cellBytes() - length;
        source.get(bytes, offset, length);
        System.arraycopy(bytes, slotOffset(slot), bytes, slotOffset(slot + 1), (count() - slot) * SLOT_BYTES);
        view.putChar(slotOffset(slot), (char) offset)
                .putChar(slotOffset(slot) + Short.BYTES, (char) length)
                .putChar(HOLE_END_OFFSET, (char) offset)
                .putChar(COUNT_OFFSET, (char) (count() + 1));
    }

    void patch(int slot, int offsetInCell, ByteBuffer source, int length) {
        if (slot >= count() || offsetInCell + length > length(slot)) {
            throw new IllegalStateException("a patch does not fit the cell in slot " + slot);
        }
        source.get(bytes, offset(slot) + offsetInCell, length);
    }

    /** Packs the cells that stay, so that all free space is always in the hole. */
    void remove(BitSet slots) {
        Page old = copyInto(new Page());
        format(old.kind().code());
        setLsn(old.lsn());
        setLink(old.link());
        for (int slot = slots.nextClearBit(0); slot < old.count(); slot = slots.nextClearBit(slot + 1)) {
            insert(count(), old.view.position(old.offset(slot)), old.length(slot));
        }
    }

    Page copyInto(Page target) {
        System.arraycopy(bytes, 0, target.bytes, 0, SIZE);
        return target;
    }

    /** The checksum is right only on disk. It is computed once for each write, not for each change. */
    void seal(int relation, int block) {
        view.putInt(CHECKSUM_OFFSET, checksum(relation, block));
    }

    /** Says what is wrong with a page as it was read, or returns null. */
    @Nullable
    public String fault(int relation, int block) {
        if (intAt(CHECKSUM_OFFSET) != checksum(relation, block)) {
            return Arrays.equals(bytes, ZEROS) ? "it is all zeros" : "its checksum is wrong";
        }
        return bytes[FORMAT_OFFSET] == FORMAT ? null : "its format, " + bytes[FORMAT_OFFSET] + ", is not known";
    }

    /** The address is part of the sum, so a sound page in the wrong place is refused too. */
    private int checksum(int relation, int block) {
        CRC32C sum = new CRC32C();
        sum.update(buffer(2 * Integer.BYTES).putInt(relation).putInt(block).flip());
        sum.update(bytes, FORMAT_OFFSET, SIZE - FORMAT_OFFSET);
        return (int) sum.getValue();
    }
}
