package dev.miniwal.simdisk.internal.machine;

import dev.miniwal.simdisk.model.Operation.Kind;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** An operation that has no number yet. */
record Request(Kind kind, String path, @Nullable String target, long offset, long length) {
    static Request of(Kind kind, Path path) {
        return new Request(kind, text(path), null, 0, 0);
    }

    static String text(Path path) {
        return path.toAbsolutePath().normalize().toString();
    }
}
