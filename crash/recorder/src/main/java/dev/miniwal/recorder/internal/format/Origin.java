package dev.miniwal.recorder.internal.format;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** The recorded directory itself: where it was, its permissions and its owner. */
public record Origin(String path, int mode, int user, int group) {
    public static Origin of(Path directory) throws IOException {
        Map<String, Object> stat = Files.readAttributes(directory, "unix:mode,uid,gid");
        return new Origin(
                directory.toString(),
                (int) requireNonNull(stat.get("mode")) & Format.PERMISSIONS,
                (int) requireNonNull(stat.get("uid")),
                (int) requireNonNull(stat.get("gid")));
    }
}
