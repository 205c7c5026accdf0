package dev.miniwal.storage.internal.tree;

import dev.miniwal.storage.internal.page.Page;
import dev.miniwal.storage.spi.error.DamagedPageException;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Checks that a tree at rest is in order, and that each of its blocks is in exactly one use. */
public final class TreeCheck {
    /** Finds the first block of the chain that a leaf's cell owns, or 0. */
    @FunctionalInterface
    public interface Chains {
        int firstBlock(Page leaf, int slot);
    }

    private final Tree tree;
    private final Chains chains;
    private final int blockCount;
    private final BitSet reached = new BitSet();
    private int leafDepth = -1;

    private TreeCheck(Tree tree, Chains chains) {
        this.tree = tree;
        this.chains = chains;
        this.blockCount = tree.blockCount();
    }

    /** Throws {@link DamagedPageException} for the first fault. */
    public static void run(Tree tree, Chains chains) {
        TreeCheck check = new TreeCheck(tree, chains);
        check.reached.set(Tree.META);
        check.subtree(Tree.ROOT, 0, Position.START, null);
        for (int free = tree.meta().link(); free != 0; ) {
            Page page = check.reach(free);
            check.require(
                    page.kind() == Page.Kind.FREE || page.kind() == Page.Kind.OVERFLOW, free, "it is in use and free");
            free = page.link();
        }
        int lost = check.reached.nextClearBit(0);
        check.require(lost == check.blockCount, lost, "it is neither in use nor free");
    }

    private void subtree(int block, int depth, Position from, @Nullable Position to) {
        Page page = reach(block);
        boolean isLeaf = page.kind() == Page.Kind.LEAF;
        boolean isBranch = page.kind() == Page.Kind.BRANCH && page.count() > 0 && depth < TreeCursor.MAX_DEPTH;
        require(isLeaf || isBranch, block, "the tree leads to it, but it does not belong there");
        int first = isLeaf ? 0 : 1;
        for (int slot = first; slot < page.count(); slot++) {
            boolean inRange = from.compareTo(page, slot) <= 0 && (to == null || to.compareTo(page, slot) > 0);
            require(inRange, block, "it has an entry that its parent leads elsewhere for");
            require(
                    slot == first || Position.at(page, slot - 1).compareTo(page, slot) < 0,
                    block,
                    "its entries are out of order");
        }
        if (isLeaf) {
            leaf(block, page, depth);
            return;
        }
        for (int slot = 0; slot < page.count(); slot++) {
            Position childFrom = slot == 0 ? from : Position.at(page, slot);
            Position childTo = slot + 1 == page.count() ? to : Position.at(page, slot + 1);
            subtree(Tree.childAt(page, slot), depth + 1, childFrom, childTo);
        }
    }

    private void leaf(int block, Page page, int depth) {
        require(leafDepth < 0 || leafDepth == depth, block, "it is not as deep as the other leaves");
        leafDepth = depth;
        for (int slot = 0; slot < page.count(); slot++) {
            for (int next = chains.firstBlock(page, slot); next != 0; ) {
                reach(next);
                next = tree.read(next, Page.Kind.OVERFLOW).link();
            }
        }
    }

    private Page reach(int block) {
        require(block >= 0 && block < blockCount, block, "it is used, but was never allocated");
        require(!reached.get(block), block, "it is used twice");
        reached.set(block);
        return tree.read(block);
    }

    private void require(boolean sound, int block, String fault) {
        if (!sound) {
            throw tree.file().damaged(block, fault);
        }
    }
}
