package dev.miniwal.engine.settings;

import dev.miniwal.engine.settings.SettingException.Kind;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The declaration of one setting. It is immutable, and holds no current value: ask {@link Settings} for that.
 *
 * <p>A name is in lower case. A range is inclusive, and counts the setting's own unit.
 */
public final class Setting<T> {
    /** When a value may change. */
    public enum Context {
        READ_ONLY("internal"),
        START("postmaster"),
        RELOAD("sighup"),
        /** On reload, and for one session with {@code SET}. */
        SESSION("user");

        private final String postgresName;

        Context(String postgresName) {
            this.postgresName = postgresName;
        }

        /** As {@code pg_settings} spells it. */
        public String postgresName() {
            return postgresName;
        }
    }

    /**
     * The values that a setting takes, in the words of {@code pg_settings}.
     *
     * @param type {@code bool}, {@code integer}, {@code real}, {@code enum} or {@code string}
     * @param choices empty unless the type is {@code enum}
     */
    public record Domain(
            String type,
            @Nullable String unit,
            @Nullable String min,
            @Nullable String max,
            List<String> choices) {}

    private static final Pattern NAME = Pattern.compile("[a-z_][a-z0-9_.]*");

    private final String name;
    private final Context context;
    private final Notation<T> notation;
    private final T defaultValue;
    private final String description;
    private final boolean localOnly;

    private Setting(
            String name, Context context, Notation<T> notation, T defaultValue, String description, boolean localOnly) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("\"" + name + "\" cannot name a setting: use a-z, 0-9, _ and .");
        }
        this.name = name;
        this.context = context;
        this.notation = notation;
        this.defaultValue = defaultValue;
        this.description = description;
        this.localOnly = localOnly;
    }

    static <T> Setting<T> of(String name, Context context, Notation<T> notation, String initial, String description) {
        return new Setting<>(name, context, notation, notation.parse().apply(initial), description, false);
    }

    /**
     * Text with a form of its own, which is empty for none.
     *
     * @param parse throws {@link IllegalArgumentException} at text that is wrong; the value's {@code toString} gives it back
     * @param hint says how to write it, in whole sentences
     */
    public static <T> Setting<Optional<T>> parsed(
            String name, Context context, Function<String, T> parse, String hint, String description) {
        return of(name, context, Notation.optional(parse, hint), "", description);
    }

    public static Setting<Boolean> bool(String name, Context context, boolean initial, String description) {
        return of(name, context, Notation.bool(), Boolean.toString(initial), description);
    }

    public static Setting<Integer> integer(
            String name, Context context, int initial, int min, int max, String description) {
        Notation<Integer> notation = Notation.counted(Unit.NONE, min, max, Math::toIntExact, Integer::longValue);
        return of(name, context, notation, Integer.toString(initial), description);
    }

    public static Setting<Double> real(
            String name, Context context, double initial, double min, double max, String description) {
        return of(name, context, Notation.real(min, max), Double.toString(initial), description);
    }

    /** A whole number of {@code unit}, whose value is given in bytes. {@code initial} is text such as "1GB". */
    public static Setting<Long> size(
            String name, Context context, String initial, Unit unit, int min, int max, String description) {
        if (!unit.isSize()) {
            throw new IllegalArgumentException(unit + " is not a unit of size");
        }
        Notation<Long> notation =
                Notation.counted(unit, min, max, count -> count * unit.scale(), bytes -> bytes / unit.scale());
        return of(name, context, notation, initial, description);
    }

    /** A whole number of {@code unit}. {@code initial} is text such as "200ms". */
    public static Setting<Duration> time(
            String name, Context context, String initial, Unit unit, int min, int max, String description) {
        if (!unit.isTime()) {
            throw new IllegalArgumentException(unit + " is not a unit of time");
        }
        Notation<Duration> notation = Notation.counted(
                unit,
                min,
                max,
                count -> Duration.of(count * unit.scale(), ChronoUnit.MICROS),
                time -> TimeUnit.MICROSECONDS.convert(time) / unit.scale());
        return of(name, context, notation, initial, description);
    }

    /** One constant of an enum, written as its name in any letter case. */
    public static <E extends Enum<E>> Setting<E> choice(String name, Context context, E initial, String description) {
        return of(name, context, Notation.choice(initial.getDeclaringClass()), initial.name(), description);
    }

    /** Any constants of an enum, with commas between them. The default is none. */
    public static <E extends Enum<E>> Setting<Set<E>> choices(
            String name, Context context, Class<E> type, String description) {
        return of(name, context, Notation.choices(type), "", description);
    }

    public static Setting<String> string(String name, Context context, String initial, String description) {
        return of(name, context, Notation.string(), initial, description);
    }

    /**
     * Finds a setting by its name in any letter case.
     *
     * @throws SettingException that suggests the likely spelling, if there is none
     */
    public static Setting<?> find(String name, Collection<Setting<?>> among) {
        String wanted = name.toLowerCase(Locale.ROOT);
        for (Setting<?> setting : among) {
            if (setting.name.equals(wanted)) {
                return setting;
            }
        }
        List<String> names = among.stream().map(Setting::name).toList();
        throw new SettingException(
                Kind.UNKNOWN_NAME,
                "unknown setting \"" + name + '"',
                Spelling.suggest(wanted, names).orElse(null));
    }

    /** This declaration, marked as one that a remote client may not set. Whoever serves clients enforces the mark. */
    public Setting<T> localOnly() {
        return new Setting<>(name, context, notation, defaultValue, description, true);
    }

    public boolean isLocalOnly() {
        return localOnly;
    }

    public String name() {
        return name;
    }

    public Context context() {
        return context;
    }

    public T defaultValue() {
        return defaultValue;
    }

    public String description() {
        return description;
    }

    public Domain domain() {
        return notation.domain();
    }

    /**
     * Reads a value that has already lost its quotes.
     *
     * @throws SettingException if it has the wrong form or is out of range
     */
    public T parse(String text) {
        try {
            return notation.parse().apply(text);
        } catch (SettingException e) {
            throw e.at("bad value for " + name);
        }
    }

    /** Writes a value as {@code SHOW} does, such as {@code 1GB}. */
    public String show(T value) {
        return notation.show().apply(value);
    }

    /** Writes a value as {@code pg_settings} does: a bare count of the setting's unit, such as {@code 1024}. */
    public String showBare(T value) {
        return notation.showBare().apply(value);
    }

    @Override
    public String toString() {
        return name;
    }
}
