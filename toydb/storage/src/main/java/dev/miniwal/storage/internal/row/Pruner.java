package dev.miniwal.storage.internal.row;

import dev.miniwal.storage.internal.page.Page;
import dev.miniwal.storage.internal.transaction.MvccSnapshot;
import dev.miniwal.storage.internal.transaction.Participant;
import dev.miniwal.storage.internal.transaction.Visibility;
import dev.miniwal.storage.internal.tree.Position;
import dev.miniwal.storage.internal.tree.Shape;
import dev.miniwal.storage.internal.tree.Tree;
import dev.miniwal.storage.internal.tree.TreeCheck;
import dev.miniwal.storage.internal.tree.TreeCursor;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Removes the dead versions of one tree. For any thread.
 *
 * <p>There is no autovacuum thread. A hand goes round the leaves, and each transaction, once it has ended, moves it on
 * in proportion to the garbage that it made. So garbage stays near a fixed share of the table, and no count of it need
 * survive a crash.
 */
public final class Pruner {
    /** A round is complete by the time that new garbage is a quarter of the table. */
    private static final int SWEPT_PER_GARBAGE_BYTE = 4;

    /** Plain inserts move the hand too, slowly, so that it finds what a crash left. */
    private static final int ADDED_PER_SWEPT_BYTE = 8;

    private final Tree tree;
    private volatile Position hand = Position.START;

    // Bytes to sweep, guarded by the monitor. They wait until no statement can see the garbage that earned them.
    private long fresh;
    private long ripening;
    private long ripensWithId;
    private long ripe;

    public Pruner(Tree tree) {
        this.tree = tree;
    }

    /** Prunes the cursor's leaf, and says whether that changed anything. The caller holds the latch. */
    static boolean prune(Tree tree, TreeCursor cursor, Participant worker) {
        MvccSnapshot horizon = worker.transactions().horizon();
        MvccSnapshot now = worker.transactions().now();
        Page page = cursor.page();
        BitSet dead = new BitSet();
        for (int slot = 0; slot < page.count(); slot++) {
            Version version = new Version(cursor.block(), page, slot);
            if (version.isDead(now, horizon)) {
                dead.set(slot);
                if (version.firstBlock() != 0) {
                    Overflow.free(tree, version, worker.xact());
                }
            }
        }
        if (!dead.isEmpty()) {
            Shape.remove(tree, cursor, dead, worker.xact());
        }
        return !dead.isEmpty();
    }

    /** Whether pruning a page could take a version that a snapshot sees, whose end has committed since. */
    public static boolean endangers(Page page, Visibility view, MvccSnapshot now) {
        return page.kind() == Page.Kind.LEAF
                && IntStream.range(0, page.count())
                        .mapToObj(slot -> new Version(0, page, slot))
                        .anyMatch(version -> version.claim() != Version.Claim.LOCKED
                                && now.hasCommitted(version.xmax())
                                && version.hasBegunFor(view)
                                && !version.hasEndedFor(view));
    }

    /** Checks a tree at rest, with the chains of its long values. */
    public static void check(Tree tree) {
        TreeCheck.run(tree, (leaf, slot) -> new Version(0, leaf, slot).firstBlock());
    }

    public void vacuum(Participant worker) {
        for (Position next = Position.START; next != null; next = pruneLeaf(next, worker)) {
            worker.checkCancelled();
        }
    }

    /** Does the share of a transaction that has ended, which is at most one round. */
    public void sweepAfter(long id, boolean committed, RowWriter writes, Participant worker) {
        long garbage = committed ? writes.supersededBytes() : writes.addedBytes();
        long earned = garbage * SWEPT_PER_GARBAGE_BYTE + writes.addedBytes() / ADDED_PER_SWEPT_BYTE;
        long leaves =
                earned == 0 ? 0 : leavesDue(id, earned, worker.transactions().horizon());
        byte[] start = hand.key();
        for (boolean wrapped = false; leaves > 0; leaves--) {
            Position next = pruneLeaf(hand, worker);
            hand = next == null ? Position.START : next;
            if (wrapped && (next == null || Arrays.compareUnsigned(next.key(), start) > 0)) {
                return;
            }
            wrapped |= next == null;
        }
    }

    private synchronized long leavesDue(long id, long earned, MvccSnapshot horizon) {
        fresh += earned;
        while (fresh + ripening > 0 && horizon.hasEnded(ripensWithId)) {
            ripe += ripening;
            ripening = fresh;
            ripensWithId = id;
            fresh = 0;
        }
        long leaves = ripe / Page.SIZE;
        ripe %= Page.SIZE;
        return leaves;
    }

    /** Returns where the next leaf begins. */
    private @Nullable Position pruneLeaf(Position position, Participant worker) {
        return tree.latch().<@Nullable Position>write(() -> {
            TreeCursor cursor = new TreeCursor(tree, position);
            Position next = cursor.nextLeaf();
            prune(tree, cursor, worker);
            return next;
        });
    }
}
