package dev.miniwal.testkit.spi.step;

import dev.miniwal.engine.settings.SettingException;
import dev.miniwal.engine.settings.Unit;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the words of one step from left to right. A comma is a word, and so is text in double quotes. */
final class Words {
    private static final Pattern WORD = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|[,=]|[^\\s,=]+");
    private static final Pattern NAME = Pattern.compile("[A-Za-z]\\w*");

    private final String text;
    private final List<MatchResult> words;
    private int next;

    Words(String text) {
        this.text = text;
        this.words = WORD.matcher(text).results().toList();
    }

    boolean atEnd() {
        return next == words.size();
    }

    String peek() {
        return atEnd() ? "" : words.get(next).group();
    }

    /** Passes over a phrase if all of it comes next. */
    boolean accept(String phrase) {
        int start = next;
        for (String word : phrase.split(" ", -1)) {
            if (!peek().equals(word)) {
                next = start;
                return false;
            }
            next++;
        }
        return true;
    }

    void expect(String phrase) {
        for (String word : phrase.split(" ", -1)) {
            if (!accept(word)) {
                throw expected('"' + word + '"');
            }
        }
    }

    /** The next word as some value. The reader returns null or throws if the word is not one. */
    <T> T take(String what, Function<String, @Nullable T> reader) {
        T value;
        try {
            value = atEnd() ? null : reader.apply(peek());
        } catch (IllegalArgumentException | ArithmeticException | SettingException wrong) {
            value = null;
        }
        if (value == null) {
            throw expected(what);
        }
        next++;
        return value;
    }

    String name(String what) {
        return take(what, word -> NAME.matcher(word).matches() ? word : null);
    }

    String path() {
        return take("a path", word -> word.matches("(?:[\\w./-]|\\$\\{\\w+})++") ? word : null);
    }

    /** A path with wildcards, as the simulated disk reads them. */
    String pattern() {
        return take("a path or a pattern", word -> word.matches("/|[\\w./*?-]*[\\w.*?-]") ? word : null);
    }

    long number(long least, long most) {
        return take("a number from " + least + " to " + most, word -> within(Long.parseLong(word), least, most));
    }

    long size() {
        return take("a size such as 64kB", word -> within(Unit.BYTES.parse(word), 0, 1L << 40));
    }

    Duration time() {
        Function<String, @Nullable Long> micros = word ->
                word.matches(".*\\p{L}") ? within(Unit.MICROSECONDS.parse(word), 0, TimeUnit.DAYS.toMicros(1)) : null;
        return Duration.ofNanos(1000 * take("a time such as 200ms, up to 1d", micros));
    }

    static @Nullable Long within(long value, long least, long most) {
        return value >= least && value <= most ? value : null;
    }

    String quoted() {
        return take(
                "text in double quotes",
                word -> word.matches("\".*\"")
                        ? word.substring(1, word.length() - 1).translateEscapes()
                        : null);
    }

    static String quote(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }

    <T> T oneOf(List<T> choices, Function<T, String> spelling) {
        for (T choice : choices) {
            if (accept(spelling.apply(choice))) {
                return choice;
            }
        }
        throw expected(listOf(choices.stream().map(spelling).toList()));
    }

    static String listOf(List<String> choices) {
        int last = choices.size() - 1;
        List<String> quoted = choices.stream().map(Words::quote).toList();
        return (last == 0 ? "" : String.join(", ", quoted.subList(0, last)) + " or ") + quoted.get(last);
    }

    static String lowerCase(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    /** All that is left, as it was written. */
    String rest(String what) {
        if (atEnd()) {
            throw expected(what);
        }
        String rest = text.substring(offset());
        next = words.size();
        return rest;
    }

    int offset() {
        return atEnd() ? text.length() : words.get(next).start();
    }

    SyntaxException expected(String what) {
        return new SyntaxException(
                offset(), "expected " + what + ", found " + (atEnd() ? "the end of the line" : '"' + peek() + '"'));
    }
}
