package dev.miniwal.engine.internal.settings;

import static dev.miniwal.engine.settings.EngineSettings.MAX_WAL_SIZE;
import static dev.miniwal.engine.settings.EngineSettings.MIN_WAL_SIZE;
import static dev.miniwal.engine.settings.EngineSettings.WAL_BUFFERS;
import static dev.miniwal.engine.settings.EngineSettings.WAL_SEGMENT_SIZE;

import dev.miniwal.engine.settings.Setting;
import dev.miniwal.engine.settings.Setting.Context;
import dev.miniwal.engine.settings.SettingException;
import dev.miniwal.engine.settings.SettingException.Kind;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.engine.settings.Unit;
import dev.miniwal.host.spi.EventLog;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decides each setting's value. The last word wins, in this order: the default, {@code miniwal.conf}, {@code
 * miniwal.auto.conf}, the overrides.
 *
 * <p>It only reads, and keeps no state between calls. Unlike PostgreSQL it has no placeholders for undeclared names with
 * a dot, since no extension can arrive later to claim them.
 */
public final class SettingsLoader {
    public static final String CONF = "miniwal.conf";
    public static final String AUTO_CONF = "miniwal.auto.conf";

    /** Where {@code pg_basebackup -R} writes. It counts between the other two. */
    private static final String BACKUP_CONF = "postgresql.auto.conf";

    private static final EventLog LOG = EventLog.of(SettingsLoader.class);
    private static final long MIN_WAL_BUFFERS = 32 * 1024;

    /** What PostgreSQL arrives at for its default {@code shared_buffers}. */
    private static final long AUTOMATIC_WAL_BUFFERS = 4 << 20;

    private final Path directory;
    private final DeclaredSettings declared;
    private final List<Assignment> overrides;
    private final long segmentSize;

    /** The engine's own settings are always declared, whether or not {@code declared} lists them. */
    public SettingsLoader(Path directory, List<Setting<?>> declared, Map<String, String> overrides, int segmentSize) {
        this.directory = directory;
        this.declared = new DeclaredSettings(declared);
        this.overrides = overrides.entrySet().stream()
                .map(entry -> new Assignment(entry.getKey(), entry.getValue(), Provenance.OVERRIDE))
                .toList();
        this.segmentSize = segmentSize;
    }

    /** The text of a new {@code miniwal.conf}: every setting explained, and none set. */
    public static String sampleFile(List<Setting<?>> declared) {
        return SettingsText.sample(new DeclaredSettings(declared).all());
    }

    /**
     * Reads the settings for a start.
     *
     * @throws SettingException at the first mistake
     */
    public Settings load() {
        Map<Setting<?>, Value<?>> values = new HashMap<>();
        declared.all().forEach(setting -> values.put(setting, defaultOf(setting)));
        lastAssignments().forEach((setting, assignment) -> values.put(setting, check(setting, assignment)));
        return new SettingsValues(declared, values, Map.of());
    }

    /**
     * Reads the settings again for a running engine, which a mistake must not stop. A file that cannot be understood
     * changes nothing; a bad value leaves just its own setting as it was.
     */
    public Settings reload(Settings current) {
        Map<Setting<?>, Assignment> assignments;
        try {
            assignments = lastAssignments();
        } catch (SettingException e) {
            LOG.warn("reload abandoned, and no setting changed: {}", e.getMessage());
            return current;
        }
        Map<Setting<?>, Value<?>> values = new HashMap<>();
        for (Setting<?> setting : declared.all()) {
            values.put(setting, reloadOne(((SettingsValues) current).configured(setting), assignments.get(setting)));
        }
        return new SettingsValues(declared, values, Map.of());
    }

    /**
     * The text that {@code miniwal.auto.conf} should have after {@code ALTER SYSTEM SET}, or {@code RESET} if the value
     * is null.
     *
     * @throws SettingException if the next start would refuse the value
     */
    public String autoConfWith(String name, @Nullable String value) {
        Map<String, String> lines = new LinkedHashMap<>();
        SettingsFile.read(directory.resolve(AUTO_CONF)).forEach(line -> lines.put(line.name(), line.text()));
        boolean wasThere = lines.remove(name.toLowerCase(Locale.ROOT)) != null;
        if (value != null) {
            Setting<?> setting = declared.find(name);
            check(setting, new Assignment(name, value, Provenance.OVERRIDE));
            requireReadable(setting, value);
            lines.put(setting.name(), value);
        } else if (!wasThere) {
            requireWritable(declared.find(name));
        }
        return SettingsText.auto(lines);
    }

    /** The text that {@code miniwal.auto.conf} should have after {@code ALTER SYSTEM RESET ALL}. */
    public String autoConfEmpty() {
        return SettingsText.auto(Map.of());
    }

    private Map<Setting<?>, Assignment> lastAssignments() {
        List<Assignment> all = new ArrayList<>(SettingsFile.read(directory.resolve(CONF)));
        all.addAll(SettingsFile.read(directory.resolve(BACKUP_CONF)));
        all.addAll(SettingsFile.read(directory.resolve(AUTO_CONF)));
        all.addAll(overrides);
        Map<Setting<?>, Assignment> last = new LinkedHashMap<>();
        for (Assignment assignment : all) {
            try {
                last.put(declared.find(assignment.name()), assignment);
            } catch (SettingException e) {
                throw assignment.origin().locate(e);
            }
        }
        return last;
    }

    private Value<?> reloadOne(Value<?> old, @Nullable Assignment assignment) {
        Setting<?> setting = old.setting();
        Value<?> fresh;
        try {
            fresh = assignment == null ? defaultOf(setting) : check(setting, assignment);
        } catch (SettingException e) {
            LOG.warn("{} stays at {}: {}", setting, old.show(), e.getMessage());
            return old;
        }
        if (fresh.value().equals(old.value())) {
            return fresh;
        }
        if (setting.context() == Context.START) {
            LOG.warn("{} changes to \"{}\" only at the next start", setting, fresh.show());
            return old.awaitingRestart();
        }
        LOG.info("{} is now \"{}\"", setting, fresh.show());
        return fresh;
    }

    private Value<?> defaultOf(Setting<?> setting) {
        if (setting.equals(WAL_SEGMENT_SIZE)) {
            return new Value<>(WAL_SEGMENT_SIZE, segmentSize, Provenance.DEFAULT, false);
        }
        if (setting.equals(WAL_BUFFERS)) {
            return walBuffers(-1, Provenance.DEFAULT);
        }
        Value<?> value = Value.defaultOf(setting);
        return isUnderTwoSegments(value) ? Value.parse(setting, twoSegments(), Provenance.DEFAULT) : value;
    }

    private Value<?> check(Setting<?> setting, Assignment assignment) {
        try {
            requireWritable(setting);
            Value<?> value = Value.parse(setting, assignment.text(), assignment.origin());
            if (isUnderTwoSegments(value)) {
                throw new SettingException(
                        Kind.BAD_VALUE,
                        "bad value for " + setting + ": " + value.show() + " is less than two segments",
                        "The least for this directory is " + twoSegments() + ".");
            }
            if (setting.equals(WAL_BUFFERS) && value.value() instanceof Long size) {
                return walBuffers(size, assignment.origin());
            }
            return value;
        } catch (SettingException e) {
            throw assignment.origin().locate(e);
        }
    }

    private Value<Long> walBuffers(long wanted, Provenance origin) {
        long bytes = wanted < 0 ? Math.min(AUTOMATIC_WAL_BUFFERS, segmentSize) : Math.max(wanted, MIN_WAL_BUFFERS);
        // The buffers lie outside the heap, where the JVM by default allows as much again.
        long room = Runtime.getRuntime().maxMemory() / 10 * 9;
        if (bytes > room) {
            throw new SettingException(
                    Kind.BAD_VALUE,
                    "bad value for wal_buffers: " + WAL_BUFFERS.show(bytes) + " is more than the " + (room >> 20)
                            + "MB that this JVM has room for",
                    "Lower it, or raise -Xmx.");
        }
        return new Value<>(WAL_BUFFERS, bytes, origin, false);
    }

    /** A line that the next start cannot read would keep the directory shut. */
    private static void requireReadable(Setting<?> setting, String value) {
        String saved = setting + " = " + LineSyntax.quote(value);
        try {
            LineSyntax.parse(saved, Provenance.OVERRIDE);
        } catch (SettingException e) {
            throw new SettingException(
                    Kind.BAD_VALUE, "bad value for " + setting + ": a settings file cannot hold it", null);
        }
    }

    private static void requireWritable(Setting<?> setting) {
        if (setting.context() == Context.READ_ONLY) {
            throw SettingsValues.cannotChange(setting);
        }
    }

    private boolean isUnderTwoSegments(Value<?> value) {
        return (value.setting().equals(MIN_WAL_SIZE) || value.setting().equals(MAX_WAL_SIZE))
                && (Long) value.value() < 2 * segmentSize;
    }

    private String twoSegments() {
        return Unit.BYTES.format(2 * segmentSize);
    }
}
