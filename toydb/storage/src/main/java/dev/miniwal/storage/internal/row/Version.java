package dev.miniwal.storage.internal.row;

import dev.miniwal.storage.internal.page.Page;
import dev.miniwal.storage.internal.page.PageChange;
import dev.miniwal.storage.internal.transaction.MvccSnapshot;
import dev.miniwal.storage.internal.transaction.Visibility;
import dev.miniwal.storage.internal.tree.Position;
import dev.miniwal.storage.internal.tree.Tree;
import dev.miniwal.storage.internal.tree.TreeCursor;
import dev.miniwal.storage.spi.lock.RowLock;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * One version of a row, where it lies in a leaf. It is good until the tree changes or its latch is released.
 *
 * <pre>
 *  0  xmin   8   the transaction that wrote it
 *  8  cmin   4   and its command
 * 12  xmax   8   the last transaction to claim it, or 0
 * 20  cmax   4   and its command. The top bit says that the claim keeps out even KEY SHARE
 * 24  claim  1   what that did to it
 * 25  long   1   whether the value is in overflow pages
 * 26  the value; or its length 4, its first block 4 and its last block 4
 * </pre>
 *
 * A claim by a transaction that aborted means nothing, and is simply overwritten by the next.
 */
final class Version {
    /** The order is stored. */
    enum Claim {
        LOCKED,

        /** The row goes on in the key's next version. */
        UPDATED,

        DELETED,

        /** The row goes on under another key. This version is born claimed, and its value says only where to look. */
        MOVED
    }

    private static final int XMIN_OFFSET = 0;
    private static final int CMIN_OFFSET = XMIN_OFFSET + Long.BYTES;
    private static final int XMAX_OFFSET = CMIN_OFFSET + Integer.BYTES;
    private static final int CMAX_OFFSET = XMAX_OFFSET + Long.BYTES;
    private static final int CLAIM_OFFSET = CMAX_OFFSET + Integer.BYTES;
    private static final int LONG_OFFSET = CLAIM_OFFSET + Byte.BYTES;
    private static final int VALUE_OFFSET = LONG_OFFSET + Byte.BYTES;
    private static final int FIRST_BLOCK_OFFSET = VALUE_OFFSET + Integer.BYTES;
    private static final int LAST_BLOCK_OFFSET = FIRST_BLOCK_OFFSET + Integer.BYTES;
    private static final int LONG_PAYLOAD_BYTES = LAST_BLOCK_OFFSET + Integer.BYTES;

    private static final int KEYS_TOO = Integer.MIN_VALUE;
    private static final List<Claim> CLAIMS = List.of(Claim.values());

    private final int block;
    private final Page page;
    private final int slot;
    private final int payload;

    Version(int block, Page page, int slot) {
        this.block = block;
        this.page = page;
        this.slot = slot;
        this.payload = Position.payloadOffset(page, slot);
    }

    static Version at(TreeCursor cursor) {
        return new Version(cursor.block(), cursor.page(), cursor.slot());
    }

    static boolean needsOverflow(Position position, byte[] value) {
        return position.cellLength(VALUE_OFFSET + value.length) > Tree.MAX_CELL_BYTES;
    }

    /** A new version's cell. If the value is long, its chain is still empty. */
    static byte[] cell(Position position, Visibility writer, byte[] value, boolean moved) {
        boolean isLong = needsOverflow(position, value);
        long id = writer.owner().id();
        ByteBuffer cell = position.newCell(isLong ? LONG_PAYLOAD_BYTES : VALUE_OFFSET + value.length);
        cell.putLong(id).putInt(writer.command());
        putClaim(cell, moved ? id : 0, writer.command(), moved ? Claim.MOVED : Claim.LOCKED)
                .put((byte) (isLong ? 1 : 0));
        return (isLong ? cell.putInt(value.length) : cell.put(value)).array();
    }

    private static ByteBuffer putClaim(ByteBuffer target, long id, int command, Claim claim) {
        return target.putLong(id).putInt(command).put((byte) CLAIMS.indexOf(claim));
    }

    int block() {
        return block;
    }

    Position position() {
        return Position.at(page, slot);
    }

    long stamp() {
        return Position.stampAt(page, slot);
    }

    long xmin() {
        return page.longAt(payload + XMIN_OFFSET);
    }

    int cmin() {
        return page.intAt(payload + CMIN_OFFSET);
    }

    long xmax() {
        return page.longAt(payload + XMAX_OFFSET);
    }

    Claim claim() {
        return CLAIMS.get(page.bytes()[payload + CLAIM_OFFSET]);
    }

    /** The newest version of a key that has begun for a statement is the only one that it can see. */
    boolean hasBegunFor(Visibility view) {
        return view.sees(xmin(), cmin());
    }

    boolean hasEndedFor(Visibility view) {
        return claim() != Claim.LOCKED && view.sees(xmax(), page.intAt(payload + CMAX_OFFSET) & ~KEYS_TOO);
    }

    /** How the claimant holds it. */
    RowLock strength() {
        return (page.intAt(payload + CMAX_OFFSET) & KEYS_TOO) != 0 ? RowLock.UPDATE : RowLock.NO_KEY_UPDATE;
    }

    /** Whether a transaction that has committed, or still may, has put an end to it. */
    boolean isSuperseded(MvccSnapshot now) {
        return claim() != Claim.LOCKED && !now.hasAborted(xmax());
    }

    /** Whether no statement can ever see it again. */
    boolean isDead(MvccSnapshot now, MvccSnapshot horizon) {
        return now.hasAborted(xmin()) || (claim() != Claim.LOCKED && horizon.hasCommitted(xmax()));
    }

    boolean isLong() {
        return page.bytes()[payload + LONG_OFFSET] != 0;
    }

    int valueLength() {
        return isLong()
                ? page.intAt(payload + VALUE_OFFSET)
                : page.offset(slot) + page.length(slot) - payload - VALUE_OFFSET;
    }

    /** The space that pruning it would free. */
    int footprint() {
        return page.length(slot) + (isLong() ? valueLength() : 0);
    }

    byte[] shortValue() {
        return Arrays.copyOfRange(page.bytes(), payload + VALUE_OFFSET, payload + VALUE_OFFSET + valueLength());
    }

    /** 0 if it owns no pages. */
    int firstBlock() {
        return isLong() ? page.intAt(payload + FIRST_BLOCK_OFFSET) : 0;
    }

    int lastBlock() {
        return page.intAt(payload + LAST_BLOCK_OFFSET);
    }

    void setClaim(PageChange change, Visibility claimant, Claim claim, RowLock strength) {
        int command = claimant.command() | (strength == RowLock.UPDATE ? KEYS_TOO : 0);
        restoreClaim(
                change,
                putClaim(
                                Page.buffer(LONG_OFFSET - XMAX_OFFSET),
                                claimant.owner().id(),
                                command,
                                claim)
                        .array());
    }

    byte[] claimBytes() {
        return Arrays.copyOfRange(page.bytes(), payload + XMAX_OFFSET, payload + LONG_OFFSET);
    }

    void restoreClaim(PageChange change, byte[] claim) {
        patch(change, XMAX_OFFSET, claim);
    }

    /** Gives it to transaction 0, which never commits. So it is dead, whatever becomes of the one that wrote it. */
    void disown(PageChange change) {
        patch(change, XMIN_OFFSET, new byte[Long.BYTES]);
    }

    void setChain(PageChange change, int first, int last) {
        patch(
                change,
                FIRST_BLOCK_OFFSET,
                Page.buffer(2 * Integer.BYTES).putInt(first).putInt(last).array());
    }

    private void patch(PageChange change, int offset, byte[] bytes) {
        change.edit(block).patch(slot, payload - page.offset(slot) + offset, bytes);
    }
}
