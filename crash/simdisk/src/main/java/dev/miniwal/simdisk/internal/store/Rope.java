package dev.miniwal.simdisk.internal.store;

import java.nio.ByteBuffer;
import java.util.function.ObjLongConsumer;

/**
 * An immutable sequence of extents, kept as a height-balanced tree. Cutting and joining share all but one path of the
 * tree, so every version of a file can be kept, and a run of zeros is one node however long it is.
 */
sealed interface Rope {
    static Rope empty() {
        return new Run(Fill.HOLE, 0);
    }

    /** The three ways to read as zeros. */
    enum Fill {
        HOLE,
        RESERVED,
        WRITTEN
    }

    long size();

    /** The bytes that take space on the disk. */
    long allocated();

    /** The allocated bytes that are more than reserved. */
    long written();

    /** The bytes from one offset up to another, where {@code 0 <= from < to <= size}. */
    Rope cut(long from, long to);

    default int height() {
        return 0;
    }

    /** Visits each extent in order, with its offset counted from {@code start}. */
    default void forEachExtent(long start, ObjLongConsumer<Rope> visitor) {
        visitor.accept(this, start);
    }

    record Run(Fill fill, long size) implements Rope {
        @Override
        public long allocated() {
            return fill == Fill.HOLE ? 0 : size;
        }

        @Override
        public long written() {
            return fill == Fill.WRITTEN ? size : 0;
        }

        @Override
        public Rope cut(long from, long to) {
            return new Run(fill, to - from);
        }
    }

    /** The buffer is shared between versions, so neither its bytes nor its position ever change. */
    final class Data implements Rope {
        private final ByteBuffer bytes;
        private volatile long hash = -1;

        Data(ByteBuffer bytes) {
            this.bytes = bytes;
        }

        ByteBuffer bytes() {
            return bytes;
        }

        long hash() {
            if (hash < 0) {
                hash = Polynomial.of(bytes);
            }
            return hash;
        }

        @Override
        public long size() {
            return bytes.limit();
        }

        @Override
        public long allocated() {
            return size();
        }

        @Override
        public long written() {
            return size();
        }

        @Override
        public Rope cut(long from, long to) {
            return to - from == size() ? this : new Data(bytes.slice((int) from, (int) (to - from)));
        }
    }

    record Pair(Rope left, Rope right, long size, long allocated, long written, int height) implements Rope {
        @Override
        public Rope cut(long from, long to) {
            long middle = left.size();
            if (to - from == size) {
                return this;
            } else if (to <= middle) {
                return left.cut(from, to);
            } else if (from >= middle) {
                return right.cut(from - middle, to - middle);
            }
            return join(left.cut(from, middle), right.cut(0, to - middle));
        }

        @Override
        public void forEachExtent(long start, ObjLongConsumer<Rope> visitor) {
            left.forEachExtent(start, visitor);
            right.forEachExtent(start + left.size(), visitor);
        }
    }

    /** Like the general {@link #cut}, but the range may be empty or reach past the end. */
    default Rope slice(long from, long to) {
        long end = Math.min(to, size());
        return from < end ? cut(from, end) : empty();
    }

    /** Joins two ropes, and makes one run of two like ones that meet. */
    default Rope append(Rope next) {
        if (last(this) instanceof Run end && first(next) instanceof Run start && end.fill() == start.fill()) {
            Rope both = new Run(end.fill(), end.size() + start.size());
            return join(join(slice(0, size() - end.size()), both), next.slice(start.size(), next.size()));
        }
        return join(this, next);
    }

    private static Rope first(Rope rope) {
        return rope instanceof Pair pair ? first(pair.left()) : rope;
    }

    private static Rope last(Rope rope) {
        return rope instanceof Pair pair ? last(pair.right()) : rope;
    }

    private static Rope join(Rope left, Rope right) {
        if (left.size() == 0 || right.size() == 0) {
            return left.size() == 0 ? right : left;
        } else if (left instanceof Pair tall && tall.height() > right.height() + 1) {
            return balance(tall.left(), join(tall.right(), right));
        } else if (right instanceof Pair tall && tall.height() > left.height() + 1) {
            return balance(join(left, tall.left()), tall.right());
        }
        return pair(left, right);
    }

    /** The rotations of an AVL tree, for two sides whose heights differ by two at most. */
    private static Rope balance(Rope left, Rope right) {
        if (left instanceof Pair tall && tall.height() > right.height() + 1) {
            return tall.right() instanceof Pair inner
                            && inner.height() > tall.left().height()
                    ? pair(pair(tall.left(), inner.left()), pair(inner.right(), right))
                    : pair(tall.left(), pair(tall.right(), right));
        } else if (right instanceof Pair tall && tall.height() > left.height() + 1) {
            return tall.left() instanceof Pair inner
                            && inner.height() > tall.right().height()
                    ? pair(pair(left, inner.left()), pair(inner.right(), tall.right()))
                    : pair(pair(left, tall.left()), tall.right());
        }
        return pair(left, right);
    }

    private static Rope pair(Rope left, Rope right) {
        return new Pair(
                left,
                right,
                left.size() + right.size(),
                left.allocated() + right.allocated(),
                left.written() + right.written(),
                Math.max(left.height(), right.height()) + 1);
    }
}
