package dev.miniwal.simdisk.internal.store;

import dev.miniwal.simdisk.model.Operation;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An atomic directory operation. A creation has no {@code from}, a removal no {@code to}, and a rename has both. */
record NameChange(
        Operation operation,
        long inode,
        boolean ofDirectory,
        @Nullable Name from,
        @Nullable Name to) {

    void applyTo(Map<Name, Long> names) {
        if (from != null) {
            names.remove(from);
        }
        if (to != null) {
            names.put(to, inode);
        }
    }

    boolean isIn(long directory) {
        return (from != null && from.directory() == directory) || (to != null && to.directory() == directory);
    }

    /**
     * Whether this can be durable only if the earlier one is. Otherwise a rename would not be atomic: its file could
     * end up with two names or with none, or a directory inside itself.
     */
    boolean dependsOn(NameChange earlier) {
        return earlier.uses(from)
                || earlier.uses(to)
                || (to == null && earlier.isIn(inode))
                || (movesDirectory() && earlier.movesDirectory());
    }

    private boolean uses(@Nullable Name name) {
        return name != null && (name.equals(from) || name.equals(to));
    }

    private boolean movesDirectory() {
        return ofDirectory && from != null && to != null && from.directory() != to.directory();
    }
}
