package dev.miniwal.storage.internal.tree;

import dev.miniwal.storage.internal.page.Page;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A slot of a leaf, and the way down to it. It is good until the tree changes or its latch is released. Leaves have no
 * links to each other: the way to the next one is down from the root again, to the position where this one ends.
 */
public final class TreeCursor {
    /** More than a file can need, so that only a cycle gets there. */
    static final int MAX_DEPTH = 32;

    /** A page on the way, and the slot that was taken in it. */
    record Step(@Nullable Step parent, int block, Page page, int slot) {}

    private final Tree tree;
    private Step leaf;
    private int slot;

    /** Stands on the first entry at or after a position, or past the last one of the leaf where it belongs. */
    public TreeCursor(Tree tree, Position position) {
        this.tree = tree;
        this.leaf = descend(tree, position);
        this.slot = leaf.slot;
    }

    private static Step descend(Tree tree, Position position) {
        Step parent = null;
        int block = Tree.ROOT;
        for (int depth = 0; depth < MAX_DEPTH; depth++) {
            Page page = tree.read(block);
            if (page.kind() == Page.Kind.LEAF) {
                return new Step(parent, block, page, search(page, 0, position, 0));
            } else if (page.kind() != Page.Kind.BRANCH) {
                break;
            }
            parent = new Step(parent, block, page, search(page, 1, position, -1) - 1);
            block = Tree.childAt(page, parent.slot);
        }
        throw tree.file().damaged(block, "the tree leads to it, but it does not belong there");
    }

    /** The first slot, from {@code first} on, with which the position compares as at most {@code bound}. */
    private static int search(Page page, int first, Position position, int bound) {
        int low = first;
        int high = page.count();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (position.compareTo(page, middle) <= bound) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    public Page page() {
        return leaf.page;
    }

    public int block() {
        return leaf.block;
    }

    public int slot() {
        return slot;
    }

    Step leaf() {
        return leaf;
    }

    public void advance() {
        slot++;
    }

    /** Whether the next entry has this key. It moves on to later leaves if this one is used up. */
    public boolean isAt(byte[] key) {
        while (slot == page().count()) {
            Position next = nextLeaf();
            if (next == null || !Arrays.equals(next.key(), key)) {
                return false;
            }
            leaf = descend(tree, next);
            slot = leaf.slot;
        }
        return Position.compareKeyAt(page(), slot, key) == 0;
    }

    /** Where the next leaf begins, or null if this is the last. */
    public @Nullable Position nextLeaf() {
        for (Step step = leaf.parent; step != null; step = step.parent) {
            if (step.slot + 1 < step.page.count()) {
                return Position.at(step.page, step.slot + 1);
            }
        }
        return null;
    }
}
