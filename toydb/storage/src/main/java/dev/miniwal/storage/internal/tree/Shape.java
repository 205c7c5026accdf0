package dev.miniwal.storage.internal.tree;

import dev.miniwal.engine.Transaction;
import dev.miniwal.storage.internal.page.Edits;
import dev.miniwal.storage.internal.page.Page;
import dev.miniwal.storage.internal.page.PageChange;
import dev.miniwal.storage.internal.page.TableRecord;
import dev.miniwal.storage.internal.tree.TreeCursor.Step;
import java.util.BitSet;

/**
 * Grows and shrinks a tree. Each step is one record that leaves a whole tree, so wherever the log ends, recovery has
 * nothing to finish. As in PostgreSQL, pages that are nearly empty are not merged; only an empty one is freed.
 */
public final class Shape {
    private static final double EVEN = 0.5;

    /** Ascending keys never come back to the left page. What it keeps free is for new versions of its rows. */
    private static final double WHEN_APPENDING = 0.9;

    private Shape() {}

    /** Takes one step towards room in the cursor's leaf: it splits that, or first a page above. Seek again after it. */
    public static void split(Tree tree, TreeCursor cursor, Transaction xact) {
        boolean appending = cursor.slot() == cursor.page().count() && cursor.nextLeaf() == null;
        Step step = cursor.leaf();
        for (Step parent = step.parent(); parent != null; step = parent, parent = step.parent()) {
            int firstMoved = splitPoint(step.page(), appending ? WHEN_APPENDING : EVEN);
            Position boundary = boundary(step.page(), firstMoved);
            if (parent.page().hasRoomFor(boundary.cellLength(Integer.BYTES))) {
                PageChange change = tree.change(TableRecord.Type.SPLIT);
                change.edit(step.block()).remove(slots(firstMoved, step.page().count()));
                int right = copyToNewPage(tree, change, step.page(), firstMoved);
                change.edit(parent.block()).insert(parent.slot() + 1, Tree.branchCell(boundary, right));
                change.log(xact);
                return;
            }
        }
        // The root stays in its block, so its cells move down to an only child, which can then be split.
        PageChange change = tree.change(TableRecord.Type.NEW_ROOT);
        int child = copyToNewPage(tree, change, step.page(), 0);
        change.edit(Tree.ROOT).format(Page.Kind.BRANCH).insert(0, Tree.branchCell(Position.START, child));
        change.log(xact);
    }

    private static int splitPoint(Page page, double leftShare) {
        int slot = 1;
        for (int kept = page.length(0); slot < page.count() - 1 && kept < leftShare * page.cellBytes(); slot++) {
            kept += page.length(slot);
        }
        return slot;
    }

    /** Between two rows, the boundary leaves the later one's future versions on its side. */
    private static Position boundary(Page page, int firstMoved) {
        Position first = Position.at(page, firstMoved);
        boolean betweenRows =
                page.kind() == Page.Kind.LEAF && Position.compareKeyAt(page, firstMoved - 1, first.key()) != 0;
        return betweenRows ? Position.before(first.key()) : first;
    }

    private static int copyToNewPage(Tree tree, PageChange change, Page page, int firstSlot) {
        int block = tree.allocate(change);
        Edits copy = change.edit(block).format(page.kind());
        for (int slot = firstSlot; slot < page.count(); slot++) {
            copy.insert(slot - firstSlot, page.cell(slot));
        }
        return block;
    }

    /** Removes entries from the cursor's leaf. If they are all that it has, the leaf goes too. */
    public static void remove(Tree tree, TreeCursor cursor, BitSet slots, Transaction xact) {
        Step top = cursor.leaf();
        Step parent = top.parent();
        if (parent == null || slots.cardinality() < top.page().count()) {
            PageChange change = tree.change(TableRecord.Type.PRUNE);
            change.edit(top.block()).remove(slots);
            change.log(xact);
            return;
        }
        PageChange change = tree.change(TableRecord.Type.FREE);
        change.edit(top.block()).format(Page.Kind.FREE);
        for (Step above = parent.parent(); above != null && parent.page().count() == 1; above = parent.parent()) {
            change.edit(parent.block()).format(Page.Kind.FREE).link(top.block());
            top = parent;
            parent = above;
        }
        if (parent.page().count() == 1) {
            change.edit(Tree.ROOT).format(Page.Kind.LEAF);
        } else {
            change.edit(parent.block()).remove(slots(parent.slot(), parent.slot() + 1));
        }
        tree.free(change, top.block(), cursor.block());
        change.log(xact);
    }

    private static BitSet slots(int from, int to) {
        BitSet slots = new BitSet();
        slots.set(from, to);
        return slots;
    }
}
