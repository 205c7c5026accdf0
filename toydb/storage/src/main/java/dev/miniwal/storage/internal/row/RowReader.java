package dev.miniwal.storage.internal.row;

import dev.miniwal.storage.internal.page.Page;
import dev.miniwal.storage.internal.transaction.Visibility;
import dev.miniwal.storage.internal.tree.Position;
import dev.miniwal.storage.internal.tree.Tree;
import dev.miniwal.storage.internal.tree.TreeCursor;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a range that a statement sees. It copies them out a leaf at a time, and keeps only the position to go on
 * from: whatever is inserted before that, the statement would not see.
 */
public final class RowReader {
    private final Tree tree;
    private final Visibility view;
    private final byte @Nullable [] to;
    private final Queue<TreeRow> ready = new ArrayDeque<>();
    private @Nullable Position resumeAt;

    public RowReader(Tree tree, Visibility view, byte[] from, byte @Nullable [] to) {
        this.tree = tree;
        this.view = view;
        this.to = to;
        this.resumeAt = Position.before(from);
    }

    public static @Nullable TreeRow get(Tree tree, Visibility view, byte[] key) {
        TreeRow row = tree.latch().<@Nullable TreeRow>read(() -> {
            view.owner().checkConflict();
            for (TreeCursor cursor = new TreeCursor(tree, Position.before(key)); cursor.isAt(key); cursor.advance()) {
                Version version = Version.at(cursor);
                if (version.hasBegunFor(view)) {
                    return version.hasEndedFor(view) ? null : new TreeRow(tree, version);
                }
            }
            return null;
        });
        // Replay forgets which commits a cancelled snapshot must not see, and takes no latch for that.
        view.owner().checkConflict();
        return row;
    }

    public @Nullable TreeRow next() {
        while (ready.isEmpty() && resumeAt != null) {
            view.owner().checkCancelled();
            Position from = resumeAt;
            resumeAt = tree.latch().<@Nullable Position>read(() -> {
                view.owner().checkConflict();
                return readLeaf(new TreeCursor(tree, from));
            });
            view.owner().checkConflict();
        }
        return ready.poll();
    }

    /** Returns where to go on, or null at the end of the range. */
    private @Nullable Position readLeaf(TreeCursor cursor) {
        Page page = cursor.page();
        byte[] settledKey = null;
        for (; cursor.slot() < page.count(); cursor.advance()) {
            if (to != null && Position.compareKeyAt(page, cursor.slot(), to) >= 0) {
                return null;
            }
            Version version = Version.at(cursor);
            boolean settled = settledKey != null && Position.compareKeyAt(page, cursor.slot(), settledKey) == 0;
            if (settled || !version.hasBegunFor(view)) {
                continue;
            } else if (version.hasEndedFor(view)) {
                settledKey = version.position().key();
                continue;
            }
            TreeRow row = new TreeRow(tree, version);
            ready.add(row);
            settledKey = row.key();
            if (version.isLong()) {
                // One leaf can own more long values than fit in memory.
                return Position.after(settledKey);
            }
        }
        Position next = cursor.nextLeaf();
        if (next == null || (to != null && Arrays.compareUnsigned(next.key(), to) >= 0)) {
            return null;
        }
        return Arrays.equals(next.key(), settledKey) ? Position.after(next.key()) : next;
    }
}
