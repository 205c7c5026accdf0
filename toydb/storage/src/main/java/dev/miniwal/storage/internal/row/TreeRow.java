package dev.miniwal.storage.internal.row;

import dev.miniwal.storage.internal.transaction.Visibility;
import dev.miniwal.storage.internal.tree.Position;
import dev.miniwal.storage.internal.tree.Tree;

/** A version, copied out of its page. Its position finds it again, however the tree has changed meanwhile. */
public final class TreeRow {
    final Position position;
    private final byte[] value;
    private final long xmin;
    private final int cmin;

    TreeRow(Tree tree, Version version) {
        position = version.position();
        value = version.isLong() ? Overflow.read(tree, version) : version.shortValue();
        xmin = version.xmin();
        cmin = version.cmin();
    }

    public byte[] key() {
        return position.key();
    }

    public byte[] value() {
        return value;
    }

    public long xmin() {
        return xmin;
    }

    public boolean isSameVersion(TreeRow other) {
        return xmin == other.xmin && position.stamp() == other.position.stamp();
    }

    public boolean wasWrittenBy(Visibility view) {
        return view.owner().is(xmin) && view.command() == cmin;
    }
}
