package dev.miniwal.recorder.internal.kernel;

import dev.miniwal.recorder.internal.format.Event.Extent;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that the kernel copied in from a file that is not recorded. The trace does not show them, so they are read from
 * that file, a moment late. If it may have changed meanwhile, they count only if the final directory bears them out.
 */
public final class Imports {
    private final Tree tree;
    private final FileTime start = FileTime.from(Instant.now().minusSeconds(1));
    private final List<Guess> guesses = new ArrayList<>();

    /** Bytes that must still be in their place at the end, for the recording to be trusted. */
    public record Guess(long inode, String path, long offset, List<Extent> data) {}

    Imports(Tree tree) {
        this.tree = tree;
    }

    /** The target is null for the output. */
    List<Extent> fetch(String source, long position, long length, @Nullable Node target, long offset)
            throws IOException {
        Path file = Path.of(source);
        boolean readable = position >= 0 && file.isAbsolute() && Files.isRegularFile(file);
        List<Extent> data = List.of();
        boolean settled = false;
        try {
            data = readable ? tree.writer.store(file, position, length) : data;
            settled = readable && ((FileTime) Files.getAttribute(file, "unix:ctime")).compareTo(start) < 0;
        } catch (FileSystemException gone) {
            // Either nothing was read, which is a gap, or what was read is a guess.
        }
        if (Extent.lengthOf(data) < length) {
            tree.gaps.miss(
                    target == null ? "the output" : target.path(),
                    "was filled by the kernel from " + source + ", which cannot be read again");
            return List.of(new Extent(Extent.ZEROS, 0, length));
        }
        if (target != null && !settled) {
            tree.gaps.doubt(target.path(), "a copy from " + source + ", which changed afterwards");
            guesses.add(new Guess(target.inode, target.path(), offset, data));
        }
        return data;
    }

    List<Guess> guesses() {
        return guesses;
    }
}
