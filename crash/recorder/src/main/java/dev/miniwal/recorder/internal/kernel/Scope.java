package dev.miniwal.recorder.internal.kernel;

import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.simdisk.model.When;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which files are recorded: those under the directory, but for the ignored, and for pipes, sockets and devices. */
public final class Scope {
    private final Path directory;
    private final List<When> ignored;
    private final Set<String> special = new HashSet<>();

    /** The directory's path must have no symbolic link in it. */
    public Scope(Path directory, List<String> ignoredPatterns) {
        this.directory = directory;
        this.ignored = ignoredPatterns.stream().map(When::create).toList();
    }

    public Path directory() {
        return directory;
    }

    /** The path as a recording has it, or null for one outside the directory. */
    @Nullable
    String inside(Path real) {
        return real.startsWith(directory) ? "/" + directory.relativize(real) : null;
    }

    /** The same, or null for any file that is not recorded. */
    public @Nullable String recorded(Path real) {
        String path = inside(real);
        return path == null || special.contains(path) || isIgnored(path) ? null : path;
    }

    Path real(String path) {
        return directory.resolve(path.substring(1));
    }

    void markSpecial(Path real, boolean isSpecial) {
        String path = inside(real);
        if (path != null && isSpecial) {
            special.add(path);
        } else {
            special.remove(path);
        }
    }

    private boolean isIgnored(String path) {
        if (path.length() <= 1 || ignored.isEmpty()) {
            return false;
        }
        Operation making = new Operation(0, Operation.Kind.CREATE, path, null, 0, 0, null, null);
        return ignored.stream().anyMatch(pattern -> pattern.matches(making))
                || isIgnored(path.substring(0, path.lastIndexOf('/')));
    }
}
