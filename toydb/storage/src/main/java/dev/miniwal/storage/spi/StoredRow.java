package dev.miniwal.storage.spi;

import org.jspecify.annotations.Nullable;

/** One version of a row, copied out of its page. Do not change its bytes. */
public interface StoredRow {
    byte[] key();

    byte[] value();

    /** Whether that very statement wrote this version. {@code ON CONFLICT DO UPDATE} refuses such a row. */
    boolean wasWrittenBy(Snapshot statement);

    /** Whether it is from a commit that the transaction's pinned snapshot does not see. */
    boolean isNewerThanTransaction();

    /** Whether another copy, under the same key, is of this very version. */
    boolean isSameVersion(@Nullable StoredRow other);
}
