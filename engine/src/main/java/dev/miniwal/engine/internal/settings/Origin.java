package dev.miniwal.engine.internal.settings;

import dev.miniwal.engine.settings.SettingException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where a value came from. {@code source} is the word that {@code pg_settings} has for it. */
record Origin(String source, @Nullable Path file, @Nullable Integer line) {
    static final Origin DEFAULT = new Origin("default", null, null);
    static final Origin OVERRIDE = new Origin("command line", null, null);
    static final Origin SESSION = new Origin("session", null, null);

    static Origin of(Path file, int line) {
        return new Origin("configuration file", file, line);
    }

    /** Adds the file and line to a refusal, where there are any. */
    SettingException locate(SettingException refusal) {
        return file == null ? refusal : refusal.at(file + ", line " + line);
    }
}
