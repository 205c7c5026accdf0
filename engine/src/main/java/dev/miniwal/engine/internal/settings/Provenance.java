package dev.miniwal.engine.internal.settings;

import dev.miniwal.engine.settings.SettingException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where a value came from. {@code source} is the word that {@code pg_settings} has for it. */
record Provenance(
        String source, @Nullable Path file, @Nullable Integer line) {
    static final Provenance DEFAULT = new Provenance("default", null, null);
    static final Provenance OVERRIDE = new Provenance("command line", null, null);
    static final Provenance SESSION = new Provenance("session", null, null);

    static Provenance of(Path file, int line) {
        return new Provenance("configuration file", file, line);
    }

    /** Adds the file and line to a refusal, where there are any. */
    SettingException locate(SettingException refusal) {
        return file == null ? refusal : refusal.at(file + ", line " + line);
    }
}
