package dev.miniwal.engine.settings;

import dev.miniwal.engine.settings.Setting.Domain;
import dev.miniwal.engine.settings.SettingException.Kind;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * How one type of value is read and written.
 *
 * @param show writes a value as {@code SHOW} does
 * @param showBare writes it as {@code pg_settings} does, with no unit
 */
record Notation<T>(Domain domain, Function<String, T> parse, Function<T, String> show, Function<T, String> showBare) {
    private static final Map<String, Boolean> TRUTHS = Map.of(
            "on", true, "true", true, "yes", true, "1", true, "off", false, "false", false, "no", false, "0", false);

    private Notation(Domain domain, Function<String, T> parse, Function<T, String> show) {
        this(domain, parse, show, show);
    }

    static Notation<Boolean> bool() {
        return new Notation<>(unbounded("bool", List.of()), Notation::parseTruth, truth -> truth ? "on" : "off");
    }

    static Notation<String> string() {
        return new Notation<>(unbounded("string", List.of()), text -> text, text -> text);
    }

    /** Text that is empty for none. {@code parse} throws {@link IllegalArgumentException} at any that is wrong. */
    static <T> Notation<Optional<T>> optional(Function<String, T> parse, String hint) {
        return new Notation<>(
                unbounded("string", List.of()),
                text -> {
                    try {
                        return text.isBlank() ? Optional.empty() : Optional.of(parse.apply(text.strip()));
                    } catch (IllegalArgumentException | DateTimeException e) {
                        throw new SettingException(Kind.BAD_VALUE, "cannot read \"" + text + '"', hint);
                    }
                },
                value -> value.map(Object::toString).orElse(""));
    }

    /** A whole count of {@code unit}, which the caller sees as a {@code T}. */
    static <T> Notation<T> counted(
            Unit unit, long min, long max, LongFunction<T> fromCount, ToLongFunction<T> toCount) {
        String symbol = unit == Unit.NONE ? null : unit.symbol();
        return new Notation<>(
                new Domain("integer", symbol, Long.toString(min), Long.toString(max), List.of()),
                text -> {
                    long count = unit.parse(text);
                    if (count < min || count > max) {
                        throw outOfRange(text, unit.format(min), unit.format(max));
                    }
                    return fromCount.apply(count);
                },
                value -> unit.format(toCount.applyAsLong(value)),
                value -> Long.toString(toCount.applyAsLong(value)));
    }

    static Notation<Double> real(double min, double max) {
        return new Notation<>(
                new Domain("real", null, plain(min), plain(max), List.of()),
                text -> {
                    double value = parseReal(text);
                    if (value < min || value > max) {
                        throw outOfRange(text, plain(min), plain(max));
                    }
                    return value;
                },
                Notation::plain);
    }

    static <E extends Enum<E>> Notation<E> choice(Class<E> type) {
        return new Notation<>(unbounded("enum", names(type)), text -> parseChoice(type, text), Notation::name);
    }

    /** Any of the constants, with commas between them. */
    static <E extends Enum<E>> Notation<Set<E>> choices(Class<E> type) {
        return new Notation<>(
                unbounded("string", List.of()),
                text -> Collections.unmodifiableSet(Arrays.stream(text.split(",", -1))
                        .filter(word -> !word.isBlank())
                        .map(word -> parseChoice(type, word))
                        .collect(Collectors.toCollection(() -> EnumSet.noneOf(type)))),
                chosen -> chosen.stream().map(Notation::name).collect(Collectors.joining(", ")));
    }

    private static Domain unbounded(String type, List<String> values) {
        return new Domain(type, null, null, null, values);
    }

    private static boolean parseTruth(String text) {
        String prefix = text.strip().toLowerCase(Locale.ROOT);
        List<Boolean> meanings = TRUTHS.entrySet().stream()
                .filter(word -> word.getKey().startsWith(prefix))
                .map(Map.Entry::getValue)
                .toList();
        if (meanings.size() != 1) {
            throw new SettingException(Kind.BAD_VALUE, '"' + text + "\" is not a Boolean", "Write on or off.");
        }
        return meanings.get(0);
    }

    private static double parseReal(String text) {
        try {
            return new BigDecimal(text.strip()).doubleValue();
        } catch (NumberFormatException e) {
            throw new SettingException(
                    Kind.BAD_VALUE, '"' + text + "\" is not a number", "Write a fraction with a point, as in 0.5.");
        }
    }

    private static <E extends Enum<E>> E parseChoice(Class<E> type, String text) {
        List<String> names = names(type);
        String word = text.strip().toLowerCase(Locale.ROOT);
        if (TRUTHS.containsKey(word)) {
            word = parseTruth(word) ? "on" : "off";
        }
        if (!names.contains(word)) {
            String suggestion = Spelling.suggest(word, names).map(s -> s + " ").orElse("");
            throw new SettingException(
                    Kind.BAD_VALUE,
                    '"' + text.strip() + "\" is not among the choices",
                    suggestion + "The choices are " + String.join(", ", names) + ".");
        }
        return type.getEnumConstants()[names.indexOf(word)];
    }

    private static SettingException outOfRange(String text, String min, String max) {
        return new SettingException(
                Kind.BAD_VALUE, '"' + text + "\" is out of range", "The range is " + min + " to " + max + ".");
    }

    private static <E extends Enum<E>> List<String> names(Class<E> type) {
        return Arrays.stream(type.getEnumConstants()).map(Notation::name).toList();
    }

    private static String name(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private static String plain(double value) {
        return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
    }
}
