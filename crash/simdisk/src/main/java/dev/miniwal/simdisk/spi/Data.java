package dev.miniwal.simdisk.spi;

import dev.miniwal.simdisk.internal.store.Content;
import java.nio.ByteBuffer;

/** The immutable bytes of a file or of a write. Cutting and joining copy nothing. */
public final class Data {
    public static final Data EMPTY = new Data(Content.EMPTY);

    final Content content;

    Data(Content content) {
        this.content = content;
    }

    /** Shares the buffer's remaining bytes, which must never change. */
    public static Data wrap(ByteBuffer bytes) {
        return new Data(Content.wrap(bytes));
    }

    public static Data zeros(long size) {
        return new Data(Content.zeros(size));
    }

    public long size() {
        return content.size();
    }

    /** As much of the range as exists. */
    public Data slice(long position, long length) {
        return new Data(content.slice(position, length));
    }

    public Data append(Data next) {
        return new Data(content.append(next.content));
    }

    public long fingerprint() {
        return content.fingerprint();
    }

    /** Whether this is known to be all zeros, without reading it. */
    public boolean isBlank() {
        return !content.storesData();
    }

    /** Puts all the bytes in the buffer, which must have room. */
    public void copyTo(ByteBuffer target) {
        content.copyTo(target);
    }
}
