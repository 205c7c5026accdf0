package dev.miniwal.homework;

import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A key-value store that survives power cuts. The class {@code kv.MyStore} implements it, with a public constructor that
 * takes the {@link java.nio.file.Path} of a directory. That directory exists, and is empty or as a crash left it.
 */
public interface Store extends Closeable {
    /** Keys run from 0 to one less than this. */
    int KEYS = 256;

    /** A value has from 1 to this many ASCII characters. */
    int LONGEST_VALUE = 100;

    /** A commit has from 1 to this many changes. */
    int MOST_CHANGES = 32;

    /** From stage 7, no file of the log is longer than this. */
    int SEGMENT_BYTES = 8192;

    /** The key's latest value, or null if it has none. For a key beyond the limits, it may give null or throw. */
    @Nullable
    String get(int key) throws IOException;

    /** Gives keys new values, all or none. Once it returns, no crash can undo it or any commit before it. */
    void commit(Map<Integer, String> changes) throws IOException;

    /** Commits without waiting for the disk. A crash may undo it, but then it undoes all later commits too. */
    default void commitAsync(Map<Integer, String> changes) throws IOException {
        throw new UnsupportedOperationException("commitAsync is for you to write, in stage 4");
    }

    /** Writes the changed values to a file that is not the log. It need not sync that file. */
    default void writePages() throws IOException {
        throw new UnsupportedOperationException("writePages is for you to write, in stage 5");
    }

    /** Makes the log so far needless for recovery. One runs at a time, and commits may run beside it. */
    default void checkpoint() throws IOException {
        throw new UnsupportedOperationException("checkpoint is for you to write, in stage 6");
    }

    /** Throws {@link IllegalArgumentException} unless the changes keep to the limits above. */
    static void check(Map<Integer, String> changes) {
        if (changes.isEmpty() || changes.size() > MOST_CHANGES) {
            throw new IllegalArgumentException("a commit has 1 to " + MOST_CHANGES + " changes, not " + changes.size());
        }
        changes.forEach((key, value) -> {
            if (key < 0 || key >= KEYS) {
                throw new IllegalArgumentException("key " + key + " is not from 0 to " + (KEYS - 1));
            } else if (value.isEmpty()
                    || value.length() > LONGEST_VALUE
                    || value.chars().anyMatch(c -> c > 127)) {
                throw new IllegalArgumentException(
                        "the value of key " + key + " is not 1 to " + LONGEST_VALUE + " ASCII characters");
            }
        });
    }
}
