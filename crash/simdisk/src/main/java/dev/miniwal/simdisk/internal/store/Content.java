package dev.miniwal.simdisk.internal.store;

import dev.miniwal.simdisk.internal.store.Rope.Data;
import dev.miniwal.simdisk.internal.store.Rope.Fill;
import dev.miniwal.simdisk.internal.store.Rope.Pair;
import dev.miniwal.simdisk.internal.store.Rope.Run;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One immutable version of a file's bytes. Two are equal if they read the same, whatever space they take. */
public final class Content {
    public static final Content EMPTY = new Content(Rope.empty());

    /** Data is stored, and searched for zeros, in pieces of this size. */
    private static final int BLOCK_SIZE = 4096;

    private static final ByteBuffer ZEROS = ByteBuffer.allocate(BLOCK_SIZE);

    private final Rope rope;
    private volatile long fingerprint = -1;

    private Content(Rope rope) {
        this.rope = rope;
    }

    /** Copies what remains in the buffer, and leaves its position alone. */
    public static Content of(ByteBuffer source) {
        Rope rope = Rope.empty();
        long zeros = 0;
        for (int done = 0; done < source.remaining(); ) {
            int length = Math.min(BLOCK_SIZE, source.remaining() - done);
            ByteBuffer block = source.slice(source.position() + done, length);
            if (isZero(block)) {
                zeros += length;
            } else {
                Rope copy = new Data(ByteBuffer.allocate(length).put(block).flip());
                rope = rope.append(new Run(Fill.WRITTEN, zeros)).append(copy);
                zeros = 0;
            }
            done += length;
        }
        return new Content(rope.append(new Run(Fill.WRITTEN, zeros)));
    }

    /** Shares the buffer's remaining bytes, which must never change. */
    public static Content wrap(ByteBuffer bytes) {
        return new Content(new Data(bytes.slice()));
    }

    public static Content zeros(long size) {
        return new Content(new Run(Fill.WRITTEN, size));
    }

    public boolean storesData() {
        return !dataExtents().isEmpty();
    }

    public long size() {
        return rope.size();
    }

    public long allocated() {
        return rope.allocated();
    }

    public long written() {
        return rope.written();
    }

    /** As much of the range as exists. */
    public Content slice(long position, long length) {
        return new Content(rope.slice(position, position + Math.min(length, Math.max(0, size() - position))));
    }

    public Content append(Content next) {
        return new Content(rope.append(next.rope));
    }

    /** Cuts the end off, or adds a hole. */
    Content resize(long size) {
        return size <= size() ? slice(0, size) : new Content(rope.append(new Run(Fill.HOLE, size - size())));
    }

    Content overwrite(long position, Content bytes) {
        return bytes.size() == 0 ? this : resize(position).append(bytes).append(slice(position + bytes.size(), size()));
    }

    /** Turns every hole below the size into reserved space, and grows to that size if need be. */
    Content reserve(long size) {
        return overwrite(0, new Content(reserveHoles(resize(size).rope)));
    }

    /** The same bytes but for one bit. There is nothing to flip outside the content. */
    public Content flip(long position, int bit) {
        if (position < 0 || position >= size()) {
            return this;
        }
        ByteBuffer one = ByteBuffer.allocate(1);
        slice(position, 1).copyTo(one);
        return overwrite(
                position, of(one.put(0, (byte) (one.get(0) ^ (1 << bit))).flip()));
    }

    /** Puts all the bytes in the buffer, which must have room, and moves its position past them. */
    public void copyTo(ByteBuffer target) {
        rope.forEachExtent(0, (extent, offset) -> {
            if (extent instanceof Data data) {
                target.put(data.bytes().duplicate());
            } else {
                for (long left = extent.size(); left > 0; left -= BLOCK_SIZE) {
                    target.put(ZEROS.array(), 0, (int) Math.min(left, BLOCK_SIZE));
                }
            }
        });
    }

    boolean isAllZeros() {
        return dataExtents().stream().allMatch(extent -> isZero(extent.bytes()));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Content that && size() == that.size() && dataIsIn(that) && that.dataIsIn(this);
    }

    @Override
    public int hashCode() {
        return Long.hashCode(fingerprint());
    }

    /** A hash of the bytes. Those shared with another version are not read again. */
    public long fingerprint() {
        if (fingerprint < 0) {
            long[] sum = {0};
            rope.forEachExtent(0, (extent, offset) -> {
                if (extent instanceof Data data) {
                    sum[0] = Polynomial.plus(sum[0], Polynomial.shifted(data.hash(), offset));
                }
            });
            fingerprint = Polynomial.then(sum[0], size());
        }
        return fingerprint;
    }

    private record Extent(long offset, ByteBuffer bytes) {}

    private List<Extent> dataExtents() {
        List<Extent> extents = new ArrayList<>();
        rope.forEachExtent(0, (extent, offset) -> {
            if (extent instanceof Data data) {
                extents.add(new Extent(offset, data.bytes()));
            }
        });
        return extents;
    }

    private boolean dataIsIn(Content other) {
        return dataExtents().stream().allMatch(extent -> {
            ByteBuffer theirs = ByteBuffer.allocate(extent.bytes().limit());
            other.slice(extent.offset(), theirs.limit()).copyTo(theirs);
            return theirs.flip().equals(extent.bytes());
        });
    }

    private static Rope reserveHoles(Rope rope) {
        if (rope.allocated() == rope.size()) {
            return rope;
        }
        return rope instanceof Pair pair
                ? reserveHoles(pair.left()).append(reserveHoles(pair.right()))
                : new Run(Fill.RESERVED, rope.size());
    }

    private static boolean isZero(ByteBuffer block) {
        return block.mismatch(ZEROS.slice(0, block.remaining())) < 0;
    }
}
