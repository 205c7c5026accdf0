package dev.miniwal.recorder.internal.kernel;

import dev.miniwal.recorder.internal.format.Event;
import org.jspecify.annotations.Nullable;

/** What an open makes, and what {@code dup} and {@code fork} then share: an offset and some flags. */
final class OpenFile {
    /** Null unless the file is recorded. */
    @Nullable
    Node node;

    /** Whether it is under the directory, and left out on purpose. */
    boolean isLeftOut;

    boolean isOutput;
    boolean isWritable;
    boolean appends;

    /** The sync that ends each write, if any. */
    Event.@Nullable Method syncs;

    long offset;

    /** Another opening of the same file, with an offset and flags of its own. */
    OpenFile reopen() {
        OpenFile other = new OpenFile();
        other.node = node;
        other.isLeftOut = isLeftOut;
        other.isOutput = isOutput;
        return other;
    }
}
