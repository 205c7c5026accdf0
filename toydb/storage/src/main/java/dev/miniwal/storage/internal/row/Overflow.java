package dev.miniwal.storage.internal.row;

import dev.miniwal.engine.Transaction;
import dev.miniwal.storage.internal.page.Page;
import dev.miniwal.storage.internal.page.PageChange;
import dev.miniwal.storage.internal.page.TableRecord;
import dev.miniwal.storage.internal.tree.Tree;
import java.util.Arrays;

/** Values that are too long for a leaf, as chains of pages with one cell each. A chain belongs to one version. */
final class Overflow {
    private static final int PIECE_BYTES = Page.MAX_CELL_BYTES;

    private Overflow() {}

    /**
     * Builds the chain from its end. Each record hands one page to the version, so a crash halfway leaks none: it
     * leaves an aborted version, whose pruning frees what it has.
     */
    static void write(Tree tree, Version owner, byte[] value, Transaction xact) {
        byte[] key = owner.position().key();
        int first = 0;
        int last = 0;
        for (int from = (value.length - 1) / PIECE_BYTES * PIECE_BYTES; from >= 0; from -= PIECE_BYTES) {
            PageChange change = tree.change(TableRecord.Type.OVERFLOW, key);
            int block = tree.allocate(change);
            byte[] piece = Arrays.copyOfRange(value, from, Math.min(value.length, from + PIECE_BYTES));
            change.edit(block).format(Page.Kind.OVERFLOW).link(first).insert(0, piece);
            first = block;
            last = last == 0 ? block : last;
            owner.setChain(change, first, last);
            change.log(xact);
        }
    }

    static byte[] read(Tree tree, Version owner) {
        byte[] value = new byte[owner.valueLength()];
        int block = owner.firstBlock();
        for (int from = 0; from < value.length; from += PIECE_BYTES) {
            Page page = tree.read(block, Page.Kind.OVERFLOW);
            int length = Math.min(PIECE_BYTES, value.length - from);
            if (page.length(0) != length) {
                throw tree.file().damaged(block, "it is not part of the value that leads to it");
            }
            System.arraycopy(page.bytes(), page.offset(0), value, from, length);
            block = page.link();
        }
        return value;
    }

    static void free(Tree tree, Version owner, Transaction xact) {
        PageChange change = tree.change(TableRecord.Type.FREE);
        tree.free(change, owner.firstBlock(), owner.lastBlock());
        owner.setChain(change, 0, 0);
        change.log(xact);
    }
}
